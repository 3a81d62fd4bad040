in_turn = executable(
  'in-turn',
  'allocator.cpp',
  'in_turn_test.cpp',
  'tour.cpp',
  cpp_args: '-DBUNDLE="@0@"'.format(meson.current_source_dir() / '../compile/version-1/kernels.bundle'),
  dependencies: [harness_dep, system_deps],
  export_dynamic: true,
  include_directories: private_includes,
  override_options: test_options,
)
test('faults-whole-api', find_program('whole_api.sh'), args: [files('tour.cpp'), public_headers])

over_fake = {'TEST_FAKE_DRIVER': fake_drivers['current'].full_path()}
test('faults-host', in_turn, args: '--gtest_filter=*Allocations*', depends: script_depends, env: compilers_env + {'GPUSHIM_BACKEND': 'host'}, protocol: 'gtest', timeout: 1800)
test('faults-cuda', in_turn, depends: script_depends, env: on_fake + over_fake, protocol: 'gtest', timeout: 1800)
if is_variable('stand_ins')
  test(
    'faults-hip',
    in_turn,
    depends: [script_depends, stand_ins['6']],
    env: on_stand_in + over_fake + {'GPUSHIM_HIP_RUNTIME': stand_ins['6'].full_path()},
    protocol: 'gtest',
    timeout: 1800,
  )
endif
