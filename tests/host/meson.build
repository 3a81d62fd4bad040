thread_probe = []
if has_openmp
  thread_probe = [executable('thread_probe', 'thread_probe.cpp', dependencies: [support_dep, openmp_dep])]
endif

host_tests = executable(
  'host_tests',
  'client_test.cpp',
  'cores_test.cpp',
  'killed_test.cpp',
  'launch_test.cpp',
  'refusals_test.cpp',
  'workers_test.cpp',
  cpp_args: '-DTHREAD_PROBE="@0@"'.format(has_openmp ? thread_probe[0].full_path() : ''),
  dependencies: [harness_dep, support_dep],
  override_options: test_options,
)
# With the cache off, every compile starts the compiler.
test(
  'host',
  host_tests,
  depends: thread_probe,
  env: {'GPUSHIM_THREADS': '4', 'GPUSHIM_CACHE_SIZE': '0'},
  protocol: 'gtest',
  timeout: 600,
)
