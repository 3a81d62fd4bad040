host_sources = files(
  'device.cpp',
  'grid.cpp',
  'image.cpp',
  'module.cpp',
  'services.cpp',
  'thread_state.cpp',
  'variants.cpp',
)
