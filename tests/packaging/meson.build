test('abi', find_program('../../tools/abi.py'), args: ['check', gpushim_lib], suite: 'packaging')

# Consumers are built with no sanitizer, and could not load a library that has one.
installable = have_command and get_option('b_sanitize') == 'none'
installed_depends = [script_depends, gpushim_lib, get_variable('fortran_modules', [])]
installed_env = script_env + {'TEST_BUILD': meson.project_build_root(), 'TEST_PREFIX': get_option('prefix')}

foreach name, cases : installable ? {'installed': 'Installed', 'from-source': 'FromSource'} : {}
  test(
    name,
    python,
    args: [files('packaging_test.py'), cases],
    depends: installed_depends,
    env: installed_env + {'TEST_BUILD_TYPE': get_option('buildtype')},
    is_parallel: name == 'installed',
    protocol: 'tap',
    suite: 'packaging',
    timeout: 1800,
  )
endforeach
