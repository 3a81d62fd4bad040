if not has_fortran
  subdir_done()
endif

if is_variable('heat') and has_openmp
  heat_loops = executable(
    'heat-loops',
    'heat_loops.f90',
    dependencies: openmp_dep,
    fortran_args: meson.get_compiler('fortran').get_supported_arguments('-march=native'),
  )
  benchmark('solver', find_program('solver.py'), args: [heat, heat_loops], depends: hostc, timeout: 600)
endif
