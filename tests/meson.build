test_includes = include_directories('.')
# GoogleTest's templates take most of the build's time when they are optimised.
test_options = ['optimization=0']
# Where tools/run installs vendor libraries for the tests.
vendors = get_option('test_vendors')

# No test touches the user's own cache.
add_test_setup('default', is_default: true, env: {'GPUSHIM_CACHE_DIR': meson.current_build_dir() / 'kernel-cache'})

subdir('support')
subdir('fake')

# The environment that puts the fake driver and a real NVRTC in place of the machine's own.
nvrtc_paths = {
  '12': vendors / 'cuda-12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12',
  '13': vendors / 'cuda-13/nvidia/cu13/lib/libnvrtc.so.13',
}
debian_folder = '/usr/lib' / run_command(cpp.cmd_array(), '-print-multiarch', check: false).stdout().strip()
rocm_paths = {'5': debian_folder / 'libamdhip64.so.5', '6': vendors / 'rocm-6/lib/libamdhip64.so.6'}
on_fake = {'GPUSHIM_CUDA_DRIVER': fake_drivers['current'].full_path(), 'GPUSHIM_BACKEND': 'cuda'}
if vendors != ''
  on_fake += {'GPUSHIM_NVRTC': nvrtc_paths['13']}
endif

subdir('conformance')
subdir('driver')
subdir('process')
subdir('toolkit')
subdir('vendor')
subdir('host')
subdir('compile')
subdir('fuzz')
subdir('cpp')
subdir('hip')
subdir('faults')
if has_fortran
  subdir('fortran')
endif
subdir('packaging')
subdir('docs')
subdir('hostc')
