# Meson does not install .mod files. The copies have a folder of their own, where the compiler never reads a stale one.
# gfortran needs only gpushim.mod, and other compilers need those that it uses too.
module_files = ['gpushim.mod']
module_paths = []
foreach part : [
  'arguments',
  'buffer_steps',
  'buffers',
  'c',
  'devices',
  'fields',
  'launches',
  'memory',
  'modules',
  'sections',
  'streams',
  'support',
]
  module_files += 'gpushim_@0@.mod'.format(part)
endforeach
foreach name : module_files
  module_paths += gpushim_fortran_lib.full_path() + '.p' / name
endforeach

fortran_modules = custom_target(
  'fortran-modules',
  input: gpushim_fortran_lib,
  output: module_files,
  command: ['cp', module_paths, '@OUTDIR@'],
  install: true,
  install_dir: get_option('libdir') / fortran_module_dir,
)
