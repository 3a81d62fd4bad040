# One file of standard Fortran. It is compiled here, and installed for other compilers.
fortran_source_dir = get_option('datadir') / 'gpushim'
fortran_source = custom_target(
  input: [
    public_headers,
    'support.f90',
    'devices.f90',
    'streams.f90',
    'sections.f90.in',
    'memory.f90.in',
    'modules.f90.in',
    'buffer_steps.f90',
    'buffers.f90.in',
    'fields.f90',
    'arguments.f90.in',
    'launches.f90',
    'module.f90',
  ],
  output: 'gpushim.f90',
  command: [find_program('assemble.py'), '@OUTPUT@', '@INPUT@'],
  depend_files: ['c_header.py', 'repeat.py'],
  install: true,
  install_dir: fortran_source_dir,
)

# Static, because a module's ABI is its compiler's. The ABI that lasts is that of libgpushim.so.
gpushim_fortran_lib = static_library(
  'gpushim-fortran',
  fortran_source,
  dependencies: gpushim_dep,
  fortran_args: meson.get_compiler('fortran').get_supported_arguments(
    '-frecursive',
    '-fno-plt',
    '--param=max-inline-insns-auto=40',
    '-fno-semantic-interposition',
    '-mstringop-strategy=libcall', # memcpy returns an argument list faster than `rep movs` does
  ),
  install: true,
  override_options: ['optimization=2'],
  pic: true,
)
gpushim_fortran_dep = declare_dependency(
  link_with: gpushim_fortran_lib,
  dependencies: gpushim_dep,
  include_directories: gpushim_fortran_lib.private_dir_include(),
)
meson.override_dependency('gpushim-fortran', gpushim_fortran_dep)

fortran_module_dir = 'gpushim' / 'fortran'
subdir('modules')

import('pkgconfig').generate(
  name: 'gpushim-fortran',
  description: 'The Fortran module of gpushim, for ' + meson.get_compiler('fortran').get_id(),
  extra_cflags: '-I${libdir}' / fortran_module_dir,
  libraries: ['-L${libdir}', '-lgpushim-fortran'],
  requires: 'gpushim',
  variables: ['source=' + '${prefix}' / fortran_source_dir / 'gpushim.f90'],
)
