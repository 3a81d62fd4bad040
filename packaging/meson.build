installed = {}
foreach name, option : {'LIBRARY': 'libdir', 'INCLUDE': 'includedir', 'COMMAND': 'bindir', 'DATA': 'datadir'}
  installed += {name + '_DIR': get_option('prefix') / get_option(option)}
endforeach
cmake_dir = get_option('libdir') / 'cmake' / 'gpushim'

# In CMake's words. It builds the module from source for any compiler that is not named here.
fortran_compiler = 'none'
if has_fortran and meson.get_compiler('fortran').get_id() == 'gcc'
  fortran_compiler = 'GNU ' + meson.get_compiler('fortran').version().split('.')[0]
endif

foreach name : ['gpushimConfig.cmake', 'gpushimConfigVersion.cmake']
  configure_file(
    input: 'cmake' / name + '.in',
    output: name,
    configuration: installed + {
      'CMAKE_DIR': get_option('prefix') / cmake_dir,
      'FORTRAN_COMPILER': fortran_compiler,
      'MAJOR': meson.project_version().split('.')[0],
      'VERSION': meson.project_version(),
    },
    install_dir: cmake_dir,
  )
endforeach
install_data('cmake/gpushimBundle.cmake', install_dir: cmake_dir)
