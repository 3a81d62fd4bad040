threads_bench = executable('threads-bench', 'main.cpp', dependencies: gpushim_dep)
benchmark('threads', threads_bench, args: [files('kernels.cu'), '1', '2', '4', '8', '16'], depends: hostc, timeout: 300)
