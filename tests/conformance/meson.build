conformance = executable(
  'conformance',
  'device_test.cpp',
  dependencies: harness_dep,
  override_options: test_options,
)
test('conformance', conformance, protocol: 'gtest', timeout: 900)
