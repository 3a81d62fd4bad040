# The real headers of each major version: Debian's, and for the others those that tools/run unpacks.
hip_headers = {}
foreach major : ['5', '6', '7']
  flags = ['-D__HIP_PLATFORM_AMD__', '-Wno-deprecated-declarations']
  if major != '5'
    flags += '-isystem' + vendors / 'hip-headers-' + major / 'triton/backends/amd/include'
  endif
  if cpp.has_header('hip/hip_version.h', args: flags) and cpp.get_define('HIP_VERSION_MAJOR', args: flags, prefix: '#include <hip/hip_version.h>') == major
    hip_headers += {major: flags}
  endif
endforeach
if hip_headers.keys().length() < 3 or vendors == ''
  test('hip', skip, args: 'needs the headers of HIP 5, as Debian 12 has them, and of 6 and 7, which tools/run test installs')
  subdir_done()
endif

code_object_writer = static_library('code_object_writer', 'code_object_writer.cpp', kwargs: fake_settings)
stand_in_compiler = static_library('stand_in_compiler', 'stand_in/compiler.cpp', cpp_args: hip_headers['5'], kwargs: fake_settings)
stand_ins = {}
foreach name, major : {'5': '5', '6': '6', '7': '7', 'idle': '6'}
  stand_ins += {
    name: shared_module(
      'amdhip64_' + name,
      'stand_in/runtime.cpp',
      cpp_args: hip_headers[major] + ['-DSTAND_IN_IS_IDLE=@0@'.format(name == 'idle')],
      link_args: '-Wl,--gc-sections',
      link_whole: stand_in_compiler,
      link_with: code_object_writer,
      kwargs: fake_settings,
    ),
  }
endforeach
on_stand_in = {
  'GPUSHIM_BACKEND': 'hip',
  'GPUSHIM_NVRTC': nvrtc_paths['13'],
  'STAND_IN_DRIVER': fake_drivers['current'].full_path(),
}

foreach major, flags : hip_headers
  declarations = executable(
    'declarations-hip-' + major,
    'declarations_test.cpp',
    cpp_args: flags,
    dependencies: gtest_dep,
    include_directories: [test_includes, private_includes],
    override_options: test_options,
  )
  test('declarations-hip-' + major, declarations, protocol: 'gtest')
  test(
    'conformance-hip-' + major,
    conformance,
    args: fake_filter,
    depends: [stand_ins[major], fake_drivers['current']],
    env: on_stand_in + {'GPUSHIM_HIP_RUNTIME': stand_ins[major].full_path()},
    protocol: 'gtest',
    timeout: 300,
  )
endforeach

runtime_tests = executable(
  'hip',
  'runtime_test.cpp',
  cpp_args: [
    '-DSTAND_INS_FOLDER="@0@"'.format(meson.current_build_dir()),
    '-DFAKE_DRIVER="@0@"'.format(fake_drivers['current'].full_path()),
    '-DCOMMAND="@0@"'.format(gpushim_command.full_path()),
  ],
  dependencies: [harness_dep, support_dep],
  link_with: code_object_writer,
  override_options: test_options,
)
test(
  'hip',
  runtime_tests,
  depends: [gpushim_command, stand_ins['5'], stand_ins['6'], stand_ins['7'], fake_drivers['current']],
  env: {'GPUSHIM_NVRTC': nvrtc_paths['13']},
  protocol: 'gtest',
  timeout: 300,
)

wavefront_tests = executable(
  'wavefront',
  'wavefront_test.cpp',
  dependencies: [gtest_dep, system_deps],
  include_directories: private_includes,
  override_options: test_options,
)
test('hip-wavefront', wavefront_tests, protocol: 'gtest')

rocm_tests = executable(
  'rocm',
  'rocm_test.cpp',
  cpp_args: '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root() / 'src'),
  dependencies: [harness_dep, core_dep],
  override_options: test_options,
)
every_kernel = shared_module('every_kernel', 'every_kernel.cpp', link_args: '-Wl,--gc-sections', kwargs: fake_settings)

# conda-forge's ROCm needs its own, newer C++ library, and the process can have only one.
foreach name, rocm : {
  '5.2': {'runtime': rocm_paths['5'], 'preload': []},
  '6.3': {'runtime': rocm_paths['6'], 'preload': [vendors / 'rocm-6/lib/libstdc++.so.6']},
}
  if not import('fs').exists(rocm['runtime'])
    test('rocm-' + name, skip, args: 'no ROCm @0@; tools/run test installs it'.format(name))
    continue
  endif
  on_rocm = {'GPUSHIM_HIP_RUNTIME': rocm['runtime'], 'LD_PRELOAD': ' '.join(rocm['preload'])}
  test('rocm-' + name, rocm_tests, env: on_rocm, protocol: 'gtest', timeout: 300)
  foreach program : [conformance, language]
    test(
      'rocm-@0@-compiles-@1@'.format(name, program.name()),
      program,
      depends: every_kernel,
      env: on_rocm + {
        'EVERY_KERNEL_TARGETS': 'gfx90a gfx1030',
        'GPUSHIM_BACKEND': 'host',
        'GPUSHIM_NVRTC': nvrtc_paths['13'],
        'LD_PRELOAD': ' '.join(rocm['preload'] + every_kernel.full_path()),
      },
      timeout: 1800,
    )
  endforeach
endforeach
