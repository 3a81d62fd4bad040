process_tests = executable(
  'process',
  'check_mode_test.cpp',
  'process_test.cpp',
  dependencies: harness_dep,
  override_options: test_options,
)
test('process', process_tests, protocol: 'gtest', timeout: 300)
test('process-fake', process_tests, depends: fake_drivers['current'], env: on_fake, protocol: 'gtest', timeout: 300)
