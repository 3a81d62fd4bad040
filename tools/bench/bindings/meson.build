if not has_fortran
  subdir_done()
endif

if benchmark_dep.found()
  bindings_bench = executable(
    'bindings-bench',
    'bindings_bench.cpp',
    'from_fortran.f90',
    '../api/bench.cpp',
    dependencies: [benchmark_dep, gpushim_fortran_dep, cpp.find_library('stdc++')],
    link_language: 'fortran',
  )
  benchmark('bindings', bindings_bench, timeout: 600)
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
