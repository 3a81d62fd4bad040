system_deps = [dependency('threads'), dependency('dl')]

xxhash_dep = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
hash_avx2_lib = static_library(
  'hash_avx2',
  'hash_avx2.cpp',
  cpp_args: host_machine.cpu_family() == 'x86_64' ? '-mavx2' : [],
  dependencies: xxhash_dep,
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: private_includes,
)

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
  'pages.cpp',
  'process.cpp',
  'program.cpp',
  'rocm.cpp',
  'settings.cpp',
  'text.cpp',
  'workers.cpp',
  cpp_args: private_args,
  dependencies: [system_deps, xxhash_dep],
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: private_includes,
  objects: hash_avx2_lib.extract_all_objects(recursive: false),
  override_options: ['optimization=2'], # 3 only makes it larger
)
support_dep = declare_dependency(
  link_with: support_lib,
  dependencies: system_deps,
  include_directories: private_includes,
)
