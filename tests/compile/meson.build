# What tests/support/tap.py reads. With no host compiler in this build, GPUSHIM_HOSTC may name another's.
script_env = {
  'PYTHONPATH': meson.project_source_root() / 'tests/support',
  'PYTHONDONTWRITEBYTECODE': '1',
  'TEST_FAKE_DRIVER': fake_drivers['current'].full_path(),
  'TEST_NVRTC_12': nvrtc_paths['12'],
  'TEST_NVRTC_13': nvrtc_paths['13'],
  'TEST_ROCM_5': rocm_paths['5'],
  'TEST_ROCM_6': rocm_paths['6'],
}
script_depends = [fake_drivers['current']]
compilers_env = vendors == '' ? {} : {'GPUSHIM_NVRTC': nvrtc_paths['13']}
if not is_disabler(hostc)
  script_env += {'GPUSHIM_HOSTC': hostc.full_path()}
  compilers_env += {'GPUSHIM_HOSTC': hostc.full_path()}
  script_depends += hostc
endif
if have_command
  script_env += {'TEST_COMMAND': gpushim_command.full_path()}
  script_depends += gpushim_command
endif
python = find_program('python3')

test(
  'compile',
  executable(
    'compile-test',
    'bundle_test.cpp',
    'includes_test.cpp',
    'limits_test.cpp',
    'version_1_test.cpp',
    cpp_args: '-DVERSION_1_BUNDLE="@0@"'.format(meson.current_source_dir() / 'version-1/kernels.bundle'),
    dependencies: [harness_dep, core_dep],
    override_options: test_options,
  ),
  depends: script_depends,
  env: compilers_env,
  protocol: 'gtest',
  timeout: 300,
)

client = executable('client', 'client.cpp', dependencies: gpushim_dep, override_options: test_options)
foreach name : have_command ? ['cache', 'command', 'saved_files'] : ['cache']
  test(
    name,
    python,
    args: files(name + '_test.py'),
    depends: [script_depends, client],
    env: script_env + {'TEST_CLIENT': client.full_path()},
    protocol: 'tap',
    timeout: 600,
  )
endforeach
if have_command
  benchmark(
    'scaling',
    python,
    args: files('scaling.py'),
    depends: [script_depends, client],
    env: script_env + {'TEST_CLIENT': client.full_path()},
    timeout: 600,
  )
endif
