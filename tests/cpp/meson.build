cpp_tests = executable(
  'cpp-tests',
  'cpp_test.cpp',
  dependencies: harness_dep,
  cpp_args: oldest_cpp,
  override_options: test_options,
)
test(
  'cpp',
  cpp_tests,
  depends: script_depends,
  env: compilers_env + {'GPUSHIM_TEST_KERNELS': meson.current_source_dir() / '../fortran'},
  protocol: 'gtest',
  timeout: 300,
)
test('bindings-reach', python, args: files('reach_test.py'), env: script_env, protocol: 'tap')
