command_deps = [
  dependency('CLI11', include_type: 'system', required: get_option('command')),
  dependency('nlohmann_json', include_type: 'system', required: get_option('command')),
]
have_command = command_deps[0].found() and command_deps[1].found()
if not have_command
  gpushim_command = disabler()
  subdir_done()
endif

# Optimising the argument parser's templates would only slow the build.
arguments_lib = static_library(
  'arguments',
  'main.cpp',
  cpp_args: private_args,
  dependencies: command_deps,
  override_options: ['optimization=0'],
)

gpushim_command = executable(
  'gpushim',
  'cache.cpp',
  'embedding.cpp',
  'info.cpp',
  'inspect.cpp',
  'output.cpp',
  'pack.cpp',
  cpp_args: private_args,
  dependencies: [core_dep, command_deps],
  install: true,
  # So that a project which packs with this command builds the host compiler first.
  link_depends: is_disabler(hostc) ? [] : [hostc],
  link_args: '-Wl,--gc-sections',
  objects: arguments_lib.extract_all_objects(recursive: false),
  override_options: ['optimization=1'],
)
install_man('gpushim.1')
meson.override_find_program('gpushim', gpushim_command)
