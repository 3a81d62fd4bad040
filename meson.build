project(
  'gpushim',
  'c',
  'cpp',
  version: '0.2.1',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'buildtype=release',
    'b_ndebug=if-release',
    'warning_level=3',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
oldest = {'gcc': '16', 'clang': '22'}.get(cpp.get_id(), '0')
if cpp.version().version_compare('<' + oldest)
  error('gpushim needs GCC 16, or Clang 22 with its C++ library, and found', cpp.get_id(), cpp.version())
endif

# Debian 12's Meson knows neither these standards nor GCC 16's version of OpenMP.
add_project_arguments('--std=c23', language: 'c')
add_project_arguments('--std=c++23', language: 'cpp')
openmp_dep = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
has_openmp = cpp.has_header('omp.h', dependencies: openmp_dep)

# The public headers ask less of a program, which nvcc or a vendor's compiler may have to build.
oldest_cpp = '--std=c++17'

add_project_arguments('-Wshadow', '-Wno-missing-field-initializers', language: ['c', 'cpp'])

# custom_target(input: FILES, output: 'x.cpp', command: [embed, '@OUTPUT@', 'function_name', '@INPUT@'])
embed = find_program('tools/embed.py')

subdir('include/gpushim')
subdir('src')
has_fortran = add_languages('fortran', native: false, required: get_option('fortran'))
if has_fortran
  subdir('src/fortran')
endif
subdir('tools/hostc')
subdir('tools/gpushim')
subdir('packaging')

gtest_dep = [
  dependency('gmock', required: get_option('tests')),
  dependency('gtest', main: true, required: get_option('tests')),
]
# Only tests and benchmarks use it, to compare gpushim with the toolkit and to run it beside the toolkit's libraries.
nvcc = find_program('nvcc', required: false, version: '>=13')
toolkit_dep = dependency('', required: false)
if nvcc.found()
  toolkit_root = import('fs').parent(import('fs').parent(nvcc.full_path()))
  cudart = cpp.find_library('cudart_static', dirs: toolkit_root / 'lib64', required: false)
  if cudart.found()
    toolkit_dep = declare_dependency(compile_args: '-isystem' + toolkit_root / 'include', dependencies: [cudart, system_deps])
  endif
endif
if not meson.is_subproject()
  subdir('examples')
endif
if get_option('fuzzers')
  subdir('tests/fuzz')
elif gtest_dep[0].found() and gtest_dep[1].found() and not meson.is_subproject()
  subdir('tests')
endif
if get_option('benchmarks').allowed() and not meson.is_subproject()
  subdir('tools/bench/api')
  subdir('tools/bench/calls')
  subdir('tools/bench/commands')
  subdir('tools/bench/solver')
  subdir('tools/bench/host')
  subdir('tools/bench/footprint')
  subdir('tools/bench/threads')
  subdir('tools/bench/startup')
endif
