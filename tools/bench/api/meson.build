benchmark_dep = dependency('benchmark', required: get_option('benchmarks'))
if not benchmark_dep.found()
  subdir_done()
endif

# launch_bench.cpp comes first: it times the first load.
sources = files('launch_bench.cpp', 'bench.cpp', 'pool_bench.cpp')
if toolkit_dep.found()
  sources += files('batch_bench.cpp', 'transfer_bench.cpp')
  sources += custom_target(
    input: 'usual_way.cu',
    output: 'usual_way.o',
    command: [nvcc, '-c', '-O2', '-arch=sm_90', '-gencode=arch=compute_75,code=compute_75', '-Xcompiler=-fPIC', '@INPUT@', '-o', '@OUTPUT@'],
    depend_files: 'usual_way.hpp',
  )
endif
api_bench = executable('gpushim-bench', sources, dependencies: [benchmark_dep, gpushim_dep, system_deps, toolkit_dep])

benchmark('api', api_bench, timeout: 600)
if is_variable('on_fake')
  benchmark(
    'launch-overhead',
    api_bench,
    args: '--benchmark_filter=launch_overhead',
    depends: fake_drivers['idle'],
    env: on_fake + {'GPUSHIM_CUDA_DRIVER': fake_drivers['idle'].full_path()},
  )
endif
if is_variable('on_stand_in')
  benchmark(
    'launch-overhead-hip',
    api_bench,
    args: '--benchmark_filter=launch_overhead',
    depends: [stand_ins['idle'], fake_drivers['current']],
    env: on_stand_in + {'GPUSHIM_HIP_RUNTIME': stand_ins['idle'].full_path()},
  )
endif
