project('msgpack-cxx', version: '7.0.0')
meson.override_dependency('msgpack-cxx', declare_dependency(include_directories: include_directories('include', is_system: true)))
