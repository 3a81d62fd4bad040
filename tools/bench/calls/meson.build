if not has_fortran
  subdir_done()
endif

calls_bench = executable(
  'calls-bench',
  'code_rows.cpp',
  'code_rows.f90',
  'device_rows.cpp',
  'device_rows.f90',
  'fixture.f90',
  'from_fortran.f90',
  'main.cpp',
  'memory_rows.cpp',
  'memory_rows.f90',
  dependencies: [gpushim_fortran_dep, cpp.find_library('stdc++')],
  link_language: 'fortran',
  override_options: ['optimization=2'],
)
calls_args = ['--kernels=' + meson.current_source_dir() / 'kernels.cu']
if is_variable('compilers_env')
  test(
    'calls-bench',
    python,
    args: files('../../../tests/bench/calls_test.py'),
    depends: [script_depends, calls_bench],
    env: script_env + {'TEST_BENCH': calls_bench.full_path(), 'TEST_LIBRARY': gpushim_lib.full_path()},
    protocol: 'tap',
    timeout: 300,
  )
endif

calls_depends = is_disabler(hostc) ? [] : [hostc]
if nvcc.found()
  image = custom_target(
    input: 'kernels.cu',
    output: 'kernels.fatbin',
    command: [nvcc, '-fatbin', '-arch=sm_90', '-gencode=arch=compute_75,code=compute_75', '@INPUT@', '-o', '@OUTPUT@'],
  )
  calls_args += '--image=' + image.full_path()
  calls_depends += image
endif
benchmark('calls', calls_bench, args: calls_args, depends: calls_depends, timeout: 600)
