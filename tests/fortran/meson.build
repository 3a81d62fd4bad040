fortran_test_sources = files(
  'checks.f90',
  'buffer_tests.f90',
  'launch_tests.f90',
  'transfer_tests.f90',
  'main.f90',
)
fortran_tests = executable(
  'fortran-tests',
  fortran_test_sources,
  dependencies: gpushim_fortran_dep,
  fortran_args: meson.get_compiler('fortran').get_supported_arguments('-Wno-compare-reals'),
  override_options: test_options,
)
test('fortran', fortran_tests, args: meson.current_source_dir(), protocol: 'tap', timeout: 300)
