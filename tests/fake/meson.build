fake_settings = {
  'dependencies': core_dep,
  'gnu_symbol_visibility': 'inlineshidden',
  'include_directories': test_includes,
  'override_options': ['optimization=1'],
}
fake_common = static_library('fake_common', 'kernels.cpp', 'memory.cpp', 'streams.cpp', kwargs: fake_settings)

fake_drivers = {}
foreach name, flags : {
  'current': [],
  'old': ['-DFAKE_OLD'],
  'incomplete': ['-DFAKE_LACKS_A_FUNCTION'],
  'idle': ['-DFAKE_DOES_NOTHING'],
}
  fake_drivers += {
    name: shared_module('cuda_' + name, 'fake.cpp', 'modules.cpp', cpp_args: flags, link_whole: fake_common, kwargs: fake_settings),
  }
endforeach
fakes_folder = meson.current_build_dir()
all_fake_drivers = []
foreach name, driver : fake_drivers
  all_fake_drivers += driver
endforeach
