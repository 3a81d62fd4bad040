type_tests = custom_target(
  input: 'type_tests.f90.in',
  output: 'type_tests.f90',
  command: [find_program('../../src/fortran/repeat.py'), '@OUTPUT@', '@INPUT@'],
)
fortran_test_sources = files(
  'checks.f90',
  'buffer_tests.f90',
  'code_tests.f90',
  'launch_tests.f90',
  'query_tests.f90',
  'transfer_tests.f90',
  'main.f90',
)
fortran_tests = executable(
  'fortran-tests',
  fortran_test_sources,
  type_tests,
  dependencies: [gpushim_fortran_dep, openmp_dep],
  fortran_args: meson.get_compiler('fortran').get_supported_arguments('-Wno-compare-reals', '-Wno-surprising'),
  override_options: test_options,
)
test(
  'fortran',
  fortran_tests,
  args: meson.current_source_dir(),
  depends: script_depends,
  env: compilers_env,
  protocol: 'tap',
  timeout: 300,
)
# The fake driver cannot run these kernels, so this tries the rest.
test(
  'fortran-fake',
  fortran_tests,
  args: [meson.current_source_dir(), 'no-kernels'],
  depends: script_depends,
  env: on_fake,
  protocol: 'tap',
  timeout: 300,
)

fortran_env = script_env + {
  'PYTHONPATH': [script_env['PYTHONPATH'], meson.current_source_dir() / '../packaging'],
  'TEST_PREFIX': get_option('prefix'),
  'TEST_BUILD': meson.project_build_root(),
  'TEST_FORTRAN_MODULES': meson.project_build_root() / 'src/fortran/modules',
  'TEST_FORTRAN_SOURCE': fortran_source.full_path(),
  'TEST_TYPE_TESTS': type_tests.full_path(),
  'TEST_LIBRARY': gpushim_lib.full_path(),
  'TEST_SOLVER': is_variable('heat') ? heat.full_path() : '',
}
# These run gfortran themselves, with no sanitizer.
plain_gfortran = meson.get_compiler('fortran').get_id() == 'gcc' and get_option('b_sanitize') == 'none'
foreach name : plain_gfortran ? ['abi', 'installed', 'solver'] : ['solver']
  test(
    'fortran-' + name,
    python,
    args: files(name + '_test.py'),
    depends: [script_depends, gpushim_lib, fortran_modules, type_tests, get_variable('heat', [])],
    env: fortran_env,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
