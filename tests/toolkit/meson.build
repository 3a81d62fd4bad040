if not toolkit_dep.found()
  test('toolkit', skip, args: 'no CUDA toolkit of version 13 or later')
  subdir_done()
endif

images = []
foreach name, flags : {
  'ptx.ptx': ['-ptx', '-arch=compute_75'],
  'cubin.cubin': ['-cubin', '-arch=sm_90'],
  'plain.fatbin': ['-fatbin', '-gencode=arch=compute_75,code=[sm_75,compute_75]', '-arch=sm_90', '--compress-mode=none'],
  'lz4.fatbin': ['-fatbin', '-arch=compute_75', '--compress-mode=speed'],
  'zstd.fatbin': ['-fatbin', '-arch=compute_75', '--compress-mode=size'],
}
  images += custom_target(input: 'images.cu', output: name, command: [nvcc, flags, '@INPUT@', '-o', '@OUTPUT@'])
endforeach

toolkit_tests = executable(
  'toolkit',
  'images_test.cpp',
  'interop_test.cpp',
  custom_target(input: images, output: 'images.cpp', command: [embed, '@OUTPUT@', 'images', '@INPUT@']),
  dependencies: [harness_dep, toolkit_dep, cpp.find_library('cublas', dirs: toolkit_root / 'lib64')],
  include_directories: private_includes,
  override_options: test_options,
)
test('toolkit', toolkit_tests, protocol: 'gtest', timeout: 300)
test(
  'toolkit-fake',
  toolkit_tests,
  args: '--gtest_filter=*Images*',
  depends: fake_drivers['current'],
  env: on_fake,
  protocol: 'gtest',
)
