test_includes = include_directories('.')
# GoogleTest's templates take most of the build's time when they are optimised.
test_options = ['optimization=0']
# Where tools/run installs vendor libraries for the tests.
vendors = get_option('test_vendors')

subdir('support')
subdir('conformance')
