nvtx_tool = []
if toolkit_dep.found()
  nvtx_tool = shared_module('nvtx_tool', 'nvtx_tool.cpp', dependencies: toolkit_dep.partial_dependency(compile_args: true))
endif

process_tests = executable(
  'process',
  'check_mode_test.cpp',
  'process_test.cpp',
  'profile_test.cpp',
  'races_test.cpp',
  cpp_args: '-DNVTX_TOOL="@0@"'.format(meson.current_build_dir() / 'libnvtx_tool.so'),
  dependencies: [harness_dep, dependency('nlohmann_json')],
  link_depends: nvtx_tool,
  override_options: test_options,
)
test('process', process_tests, protocol: 'gtest', timeout: 300)
test('process-fake', process_tests, depends: fake_drivers['current'], env: on_fake, protocol: 'gtest', timeout: 300)

reopen = executable(
  'reopen',
  'reopen_test.cpp',
  cpp_args: '-DLIBRARY="@0@"'.format(gpushim_lib.full_path()),
  dependencies: [gtest_dep, system_deps],
  include_directories: public_includes,
  override_options: test_options,
)
test('reopen', reopen, depends: gpushim_lib, protocol: 'gtest')

soak = executable('soak', 'soak_test.cpp', dependencies: harness_dep, override_options: test_options)
test('soak', soak, protocol: 'gtest', timeout: 1800)
test('soak-fake', soak, args: '--gtest_filter=*gpu0', depends: fake_drivers['current'], env: on_fake + {'GPUSHIM_TEST_LAUNCHES': '20000'}, protocol: 'gtest', timeout: 300)
