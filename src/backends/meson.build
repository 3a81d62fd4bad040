subdir('host')

backend_sources = host_sources + files(
  'cuda/cuda.cpp',
  'gpu/device.cpp',
  'gpu/driver.cpp',
  'gpu/graph.cpp',
  'gpu/module.cpp',
  'hip/hip.cpp', 'hip/launch.cpp',
)
