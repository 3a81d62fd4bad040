# Headers that a compiler makes needless get no file of their own; standard_headers.cpp lists them.
standard_header_files = custom_target(
  input: files(
    'headers/assert.h',
    'headers/cmath',
    'headers/cstddef',
    'headers/cstdint',
    'headers/cstdio',
    'headers/cuComplex.h',
    'headers/cuda_runtime.h',
    'headers/float.h',
    'headers/limits.h',
    'headers/math.h',
    'headers/stddef.h',
    'headers/stdint.h',
  ),
  output: 'standard_header_files.cpp',
  command: [embed, '@OUTPUT@', 'standard_header_files', '@INPUT@'],
)
standard_headers_lib = static_library(
  'standard_headers',
  'standard_headers.cpp',
  standard_header_files,
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: private_includes,
)
standard_headers_dep = declare_dependency(link_with: standard_headers_lib, include_directories: private_includes)

compile_sources = files(
  'bundle.cpp',
  'cache.cpp',
  'cache_folder.cpp',
  'compiler.cpp',
  'cubin.cpp',
  'directives.cpp',
  'elf.cpp',
  'fatbin.cpp',
  'hostc.cpp',
  'image.cpp',
  'includes.cpp',
  'kind_probe.cpp',
  'names.cpp',
  'nvrtc.cpp',
  'nvrtc_library.cpp',
  'options.cpp',
  'ptx.cpp',
  'targets.cpp',
)
