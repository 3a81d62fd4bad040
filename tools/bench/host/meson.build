if not get_option('benchmarks').require(has_openmp, error_message: 'needs OpenMP').allowed()
  subdir_done()
endif

host_bench = executable(
  'host-bench',
  'main.cpp',
  'pocl.cpp',
  'problems.cpp',
  custom_target(
    input: files('kernels.cu', 'opencl.h'),
    output: 'bench_sources.cpp',
    command: [embed, '@OUTPUT@', 'bench_sources', '@INPUT@'],
  ),
  # The loops get this machine's vectors, as the kernels do.
  cpp_args: cpp.get_supported_arguments('-march=native', '-ffp-contract=fast', '-fno-math-errno'),
  dependencies: [gpushim_dep, openmp_dep, dependency('dl')],
  include_directories: private_includes,
)
benchmark('host', host_bench, args: '--pocl=' + get_option('test_vendors') / 'pocl', depends: hostc, timeout: 900)
