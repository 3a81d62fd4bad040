system_deps = [dependency('threads'), dependency('dl')]

support_lib = static_library(
  'support',
  'cgroup.cpp',
  'cores.cpp',
  'files.cpp',
  'hash.cpp',
  'library.cpp',
  'linked.cpp',
  'loader_path.cpp',
  'log.cpp',
  'mutex.cpp',
  'process.cpp',
  'program.cpp',
  'rocm.cpp',
  'settings.cpp',
  'text.cpp',
  'workers.cpp',
  cpp_args: private_args,
  dependencies: [system_deps, dependency('libxxhash').partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: private_includes,
)
support_dep = declare_dependency(
  link_with: support_lib,
  dependencies: system_deps,
  include_directories: private_includes,
)
