# Only the headers are used.
project('xxhash', version: '0.8.3')
meson.override_dependency('libxxhash', declare_dependency(include_directories: include_directories('.', is_system: true)))
