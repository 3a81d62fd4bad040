subdir('host')

backend_sources = host_sources + files('cuda/cuda.cpp', 'gpu/device.cpp', 'gpu/module.cpp')
