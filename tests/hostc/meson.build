if is_disabler(hostc)
  test('hostc', skip, args: 'gpushim-hostc is not built')
  subdir_done()
endif

hostc_tests = executable(
  'hostc_tests',
  'command_test.cpp',
  'passes_test.cpp',
  'strides_test.cpp',
  cpp_args: '-DHOSTC="@0@"'.format(hostc.full_path()),
  dependencies: [harness_dep, support_dep],
  override_options: test_options,
)
test(
  'hostc',
  hostc_tests,
  depends: hostc,
  env: {'GPUSHIM_BACKEND': 'host', 'GPUSHIM_CACHE_SIZE': '0'},
  protocol: 'gtest',
  timeout: 600,
)
