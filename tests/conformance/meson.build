conformance = executable(
  'conformance',
  'batch_test.cpp',
  'buffer_test.cpp',
  'device_test.cpp',
  'launch_test.cpp',
  'module_test.cpp',
  'pool_test.cpp',
  'saved_files_test.cpp',
  'stream_test.cpp',
  'transfer_test.cpp',
  dependencies: harness_dep,
  override_options: test_options,
)
test('conformance', conformance, protocol: 'gtest', timeout: 900)

# The suites whose kernels the fake driver can run.
fake_filter = '--gtest_filter=On/Batches.*gpu0:On/Buffers.*gpu0:On/Devices.*gpu0:On/Fields.*gpu0:On/Pool.*gpu0:On/Streams.*gpu0:On/Transfers.*gpu0'
test(
  'conformance-fake',
  conformance,
  args: fake_filter,
  depends: fake_drivers['current'],
  env: on_fake,
  protocol: 'gtest',
  timeout: 300,
)

language = executable(
  'language',
  'language.cpp',
  'language_atomics.cpp',
  'language_basics.cpp',
  'language_library.cpp',
  'language_long.cpp',
  'language_maths.cpp',
  'language_numbers.cpp',
  'language_random.cpp',
  'language_sync.cpp',
  'language_warp.cpp',
  'random_kernels.cpp',
  custom_target(
    input: 'random_answers.txt',
    output: 'random_answer_files.cpp',
    command: [embed, '@OUTPUT@', 'random_answer_files', '@INPUT@'],
  ),
  dependencies: harness_dep,
  include_directories: private_includes,
  override_options: test_options,
)
test('language', language, protocol: 'gtest', timeout: 1200)
