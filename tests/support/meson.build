harness_lib = static_library(
  'harness',
  'child.cpp',
  'harness.cpp',
  custom_target(
    input: 'kernels.cuh',
    output: 'common_kernel_files.cpp',
    command: [embed, '@OUTPUT@', 'common_kernel_files', '@INPUT@'],
  ),
  dependencies: [gpushim_dep, gtest_dep],
  include_directories: [test_includes, private_includes],
  override_options: test_options,
)
harness_dep = declare_dependency(
  link_with: harness_lib,
  dependencies: [gpushim_dep, gtest_dep],
  include_directories: test_includes,
)

skip = find_program('skip.sh')
