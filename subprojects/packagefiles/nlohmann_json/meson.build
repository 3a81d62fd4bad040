# Only the headers are used.
project('nlohmann_json', version: '3.12.0')
meson.override_dependency('nlohmann_json', declare_dependency(include_directories: include_directories('include', is_system: true)))
