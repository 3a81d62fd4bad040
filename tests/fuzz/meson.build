fuzz_targets = ['bundle', 'cache_entry', 'image', 'names', 'options', 'source']

# The usual build has no libFuzzer, and runs each target on the inputs that are kept here.
if not get_option('fuzzers')
  replay = static_library('replay', 'replay.cpp', dependencies: core_dep, override_options: test_options)
  foreach name : fuzz_targets
    program = executable(name, name + '.cpp', dependencies: core_dep, link_whole: replay, override_options: test_options)
    test('replay-' + name, program, args: meson.current_source_dir() / 'inputs' / name)
  endforeach
  subdir_done()
endif

sanitizers = ['-fsanitize=address,undefined,fuzzer', '-fno-sanitize-recover=all']
fuzz_settings = {
  'cpp_args': [private_args, sanitizers, '-D_GLIBCXX_ASSERTIONS', '-gline-tables-only'],
  'dependencies': [xxhash_dep, msgpack_dep],
  'include_directories': private_includes,
  'override_options': ['optimization=1'],
}
fuzzed = files(
  '../../src/compile/bundle.cpp',
  '../../src/compile/cache_entry.cpp',
  '../../src/compile/code_object.cpp',
  '../../src/compile/cubin.cpp',
  '../../src/compile/directives.cpp',
  '../../src/compile/elf.cpp',
  '../../src/compile/fatbin.cpp',
  '../../src/compile/flag_files.cpp',
  '../../src/compile/image.cpp',
  '../../src/compile/kind_probe.cpp',
  '../../src/compile/names.cpp',
  '../../src/compile/options.cpp',
  '../../src/compile/ptx.cpp',
  '../../src/compile/saved_text.cpp',
  '../../src/compile/targets.cpp',
  '../../src/support/files.cpp',
  '../../src/support/hash.cpp',
  '../../src/support/pages.cpp',
  '../../src/support/program.cpp',
  '../../src/support/text.cpp',
)
fuzzed_lib = static_library('fuzzed', fuzzed, 'libfuzzer.cpp', link_with: hash_avx2_lib, kwargs: fuzz_settings)
fuzzers = []
foreach name : fuzz_targets
  fuzzers += executable(name, name + '.cpp', link_args: sanitizers, link_with: fuzzed_lib, kwargs: fuzz_settings)
endforeach
alias_target('fuzzers', fuzzers)
