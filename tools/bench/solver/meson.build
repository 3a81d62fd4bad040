if not has_fortran
  subdir_done()
endif

fortran_openmp_dep = dependency('openmp', language: 'fortran', required: get_option('benchmarks'))
if is_variable('heat') and fortran_openmp_dep.found()
  heat_loops = executable(
    'heat-loops',
    'heat_loops.f90',
    dependencies: fortran_openmp_dep,
    fortran_args: meson.get_compiler('fortran').get_supported_arguments('-march=native'),
  )
  benchmark('solver', find_program('solver.py'), args: [heat, heat_loops], depends: hostc, timeout: 600)
endif
