project('heat', 'c', 'fortran', meson_version: '>=1.0')

bundle = custom_target(input: 'heat.cu', output: ['heat.c', 'heat_bundle.f90'], depfile: 'heat.d',
  command: [find_program('gpushim'), 'pack', '@INPUT@', '-o', '@OUTPUT0@', '--header=@OUTPUT1@', '--depfile=@DEPFILE@'])

executable('heat', 'heat.f90', bundle, dependencies: dependency('gpushim-fortran'), link_language: 'fortran')
