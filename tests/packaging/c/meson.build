project('scale', 'c', meson_version: '>=1.0')

gpushim = dependency('gpushim')
bundle = custom_target(input: 'scale.cu', output: ['scale.c', 'scale_bundle.h'], depfile: 'scale.d',
  command: [find_program('gpushim'), 'pack', '@INPUT@', '-o', '@OUTPUT0@', '--header=@OUTPUT1@', '--depfile=@DEPFILE@', '--target=host'])

executable('scale', 'main.c', bundle, dependencies: gpushim)
