test('abi', find_program('../../tools/abi.py'), args: ['check', gpushim_lib], suite: 'packaging')

# Consumers are built with no sanitizer, and could not load a library that has one.
if have_command and get_option('b_sanitize') == 'none'
  foreach name, cases : {'installed': 'Installed', 'from-source': 'FromSource'}
    test(
      name,
      python,
      args: [files('packaging_test.py'), cases],
      depends: [script_depends, gpushim_lib, get_variable('fortran_modules', [])],
      env: script_env + {
        'TEST_BUILD': meson.project_build_root(),
        'TEST_BUILD_TYPE': get_option('buildtype'),
        'TEST_PREFIX': get_option('prefix'),
      },
      is_parallel: name == 'installed',
      protocol: 'tap',
      suite: 'packaging',
      timeout: 1800,
    )
  endforeach
endif
