driver_tests = executable(
  'driver',
  'batch_test.cpp',
  'devices_test.cpp',
  'failures_test.cpp',
  'loading_test.cpp',
  cpp_args: ['-DFAKES_FOLDER="@0@"'.format(fakes_folder), '-DVENDORS_FOLDER="@0@"'.format(vendors)],
  dependencies: [harness_dep, system_deps],
  export_dynamic: true,
  override_options: test_options,
)
test('driver', driver_tests, depends: all_fake_drivers, protocol: 'gtest', timeout: 300)
