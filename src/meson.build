private_includes = [public_includes, include_directories('.')]
private_args = ['-DGPUSHIM_VERSION="@0@"'.format(meson.project_version()), '-ffunction-sections', '-fno-plt']
# Merging a few scalar stores into a vector makes the loads after them stall, which doubles the cost of a launch.
private_args += '-fno-tree-slp-vectorize'
# The library and the command find gpushim-hostc by the way from their own folder to its.
private_args += [
  '-DGPUSHIM_LIBRARY_DIR="@0@"'.format(get_option('prefix') / get_option('libdir')),
  '-DGPUSHIM_COMMAND_DIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
  '-DGPUSHIM_HOSTC_DIR="@0@"'.format(get_option('prefix') / get_option('libexecdir')),
]

subdir('support')
subdir('compile')
subdir('backends')
subdir('core')

# All but the ABI, for the library, the command and the unit tests.
core_lib = static_library(
  'core',
  compile_sources,
  backend_sources,
  core_sources,
  cpp_args: private_args,
  dependencies: [support_dep, standard_headers_dep],
  gnu_symbol_visibility: 'inlineshidden',
  objects: compile_lib.extract_all_objects(recursive: false),
)
core_dep = declare_dependency(link_with: core_lib, dependencies: [support_dep, standard_headers_dep])

# Never unloaded: its threads and exit handlers outlive a dlclose.
gpushim_lib = shared_library(
  'gpushim',
  'api/base.cpp',
  'api/batch.cpp',
  'api/buffer.cpp',
  'api/device.cpp',
  'api/dlopen_note.cpp',
  'api/field.cpp',
  'api/launch.cpp',
  'api/memory.cpp',
  'api/module.cpp',
  'api/profile.cpp',
  'api/stream.cpp',
  cpp_args: private_args,
  dependencies: core_dep,
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'gpushim.map',
    '-Wl,--gc-sections',
    '-Wl,-z,nodelete',
  ],
  link_depends: 'gpushim.map',
  # For the entry points only: abidiff reads their types, and a backtrace shows their arguments.
  override_options: ['debug=true'],
  version: meson.project_version(),
)
gpushim_dep = declare_dependency(link_with: gpushim_lib, include_directories: public_includes)
meson.override_dependency('gpushim', gpushim_dep)

import('pkgconfig').generate(
  name: 'gpushim',
  description: 'Runs CUDA C++ kernels on whatever the node has',
  libraries: ['-L${libdir}', '-lgpushim'],
  variables: ['command=' + '${prefix}' / get_option('bindir') / 'gpushim'],
)
