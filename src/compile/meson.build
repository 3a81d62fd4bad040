# Headers that a compiler makes needless get no file of their own; standard_headers.cpp lists them.
standard_header_files = custom_target(
  input: files(
    'headers/algorithm',
    'headers/assert.h',
    'headers/cmath',
    'headers/cstddef',
    'headers/cstdint',
    'headers/cstdio',
    'headers/cuComplex.h',
    'headers/cuda_runtime.h',
    'headers/float.h',
    'headers/limits',
    'headers/limits.h',
    'headers/math.h',
    'headers/math_constants.h',
    'headers/stddef.h',
    'headers/stdint.h',
    'headers/type_traits',
    'headers/utility',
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

# These go through long texts, and are built for speed.
compile_sources = files('directives.cpp', 'image.cpp', 'ptx.cpp')
# Joined in this order. The host compiler has the files in intrinsics/ built in too.
compile_sources += custom_target(
  input: files(
    'hip_prelude/macros.h',
    'hip_prelude/wavefront.h',
    'intrinsics/integers.h',
    'intrinsics/library.h',
    'intrinsics/rounding.h',
    'intrinsics/warp.h',
    'hip_prelude/library.h',
  ),
  output: 'hip_prelude_files.cpp',
  command: [embed, '@OUTPUT@', 'hip_prelude_files', '@INPUT@'],
)

# Header-only. Its package has no pkg-config file, and names its CMake one differently from release to release.
msgpack_dep = declare_dependency()
if not cpp.has_header('msgpack/unpack.hpp')
  msgpack_dep = dependency('msgpack-cxx')
endif

# Their time goes to compilers, drivers and the kernel, so they are built for size.
compile_lib = static_library(
  'compile',
  'bundle.cpp',
  'cache.cpp',
  'cache_entry.cpp',
  'cache_folder.cpp',
  'code_object.cpp',
  'compiler.cpp',
  'cubin.cpp',
  'elf.cpp',
  'fatbin.cpp',
  'flag_files.cpp',
  'header_copies.cpp',
  'hiprtc.cpp',
  'hiprtc_library.cpp',
  'hostc.cpp',
  'includes.cpp',
  'kind_probe.cpp',
  'names.cpp',
  'nvrtc.cpp',
  'nvrtc_library.cpp',
  'options.cpp',
  'rtc.cpp',
  'saved_text.cpp',
  'targets.cpp',
  'toolkit_notes.cpp',
  cpp_args: private_args,
  dependencies: [support_dep.partial_dependency(includes: true), msgpack_dep],
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['optimization=s'],
)
