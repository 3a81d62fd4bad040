public_includes = include_directories('..')

public_headers = files(
  'base.h',
  'batch.h',
  'buffer.h',
  'device.h',
  'field.h',
  'gpushim.h',
  'launch.h',
  'memory.h',
  'module.h',
  'profile.h',
  'stream.h',
)
install_headers(public_headers, subdir: 'gpushim')
install_headers('gpushim.hpp', subdir: 'gpushim')
install_subdir('cpp', install_dir: get_option('includedir') / 'gpushim')
