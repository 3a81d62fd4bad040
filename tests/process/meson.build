nvtx_tool = []
if toolkit_dep.found()
  nvtx_tool = shared_module('nvtx_tool', 'nvtx_tool.cpp', dependencies: toolkit_dep.partial_dependency(compile_args: true))
endif

process_tests = executable(
  'process',
  'check_mode_test.cpp',
  'process_test.cpp',
  'profile_test.cpp',
  cpp_args: '-DNVTX_TOOL="@0@"'.format(meson.current_build_dir() / 'libnvtx_tool.so'),
  dependencies: [harness_dep, dependency('nlohmann_json')],
  link_depends: nvtx_tool,
  override_options: test_options,
)
test('process', process_tests, protocol: 'gtest', timeout: 300)
test('process-fake', process_tests, depends: fake_drivers['current'], env: on_fake, protocol: 'gtest', timeout: 300)
