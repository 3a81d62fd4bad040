# A native file can name another llvm-config.
hostc = disabler()
llvm_config = find_program('llvm-config', required: false, version: '>=22')
if not llvm_config.found()
  llvm_config = find_program('llvm-config-22', required: false)
endif
if not get_option('hostc').require(llvm_config.found(), error_message: 'needs LLVM 22 or later').allowed()
  subdir_done()
endif

llvm = {}
foreach question : ['includedir', 'libdir', 'has-rtti']
  llvm += {question: run_command(llvm_config, '--' + question, check: true).stdout().strip()}
endforeach
llvm_libraries = []
foreach name : ['lldELF', 'lldCommon', 'clang-cpp', 'LLVM']
  llvm_libraries += cpp.find_library(name, dirs: llvm['libdir'], required: get_option('hostc'))
endforeach
# lld is a static library, and compresses with these.
llvm_libraries += [dependency('zlib', required: get_option('hostc')), dependency('libzstd', required: get_option('hostc'))]
foreach library : llvm_libraries
  if not library.found()
    subdir_done()
  endif
endforeach

prelude = custom_target(
  input: files(
    'prelude/atomics.h',
    'prelude/builtins.h',
    '../../src/compile/intrinsics/integers.h',
    '../../src/compile/intrinsics/library.h',
    'prelude/maths.h',
    'prelude/prelude.h',
    'prelude/primitives.h',
    'prelude/refused.h',
    '../../src/compile/intrinsics/rounding.h',
    'prelude/runtime.h',
    'prelude/special_functions.h',
    'prelude/vector_types.h',
    '../../src/compile/intrinsics/warp.h',
  ),
  output: 'prelude_files.cpp',
  command: [embed, '@OUTPUT@', 'prelude_files', '@INPUT@'],
)

hostc_sources = files(
  'cpu.cpp',
  'finish/cut_into_pieces.cpp',
  'finish/describe_module.cpp',
  'finish/guard_division.cpp',
  'finish/loop_over_blocks.cpp',
  'finish/unlock_scratch_atomics.cpp',
  'frontend.cpp',
  'gang/carried_values.cpp',
  'gang/divergence.cpp',
  'gang/fix_block_size.cpp',
  'gang/gang.cpp',
  'gang/interleave_grid_strides.cpp',
  'gang/let_lanes_meet.cpp',
  'gang/lower_thread_ids.cpp',
  'gang/needs_lockstep.cpp',
  'gang/place_private_arrays.cpp',
  'gang/place_shared_variables.cpp',
  'gang/rebase_inductions.cpp',
  'gang/split_at_barriers.cpp',
  'gang/yield_in_spin_loops.cpp',
  'ir.cpp',
  'limits.cpp',
  'link.cpp',
  'main.cpp',
  'maths.cpp',
  'options.cpp',
  'pipeline.cpp',
  'prelude_parts.cpp',
  'prepare/bound_unrolling.cpp',
  'prepare/call_services.cpp',
  'prepare/expand_memory_calls.cpp',
  'prepare/fuse_multiply_add.cpp',
  'prepare/mark_for_inlining.cpp',
  'prepare/match_gpu_arithmetic.cpp',
  'prepare/number_functions.cpp',
  'prepare/pass_thread_context.cpp',
  'prepare/refuse_excess.cpp',
  'prepare/refuse_unsupported.cpp',
  'prepare/retarget.cpp',
  'primitives.cpp',
  'run_pass.cpp',
  'variant.cpp',
  'widen/combine_atomic.cpp',
  'widen/estimate_cost.cpp',
  'widen/find_strides.cpp',
  'widen/lanes.cpp',
  'widen/serialize.cpp',
  'widen/widen_arithmetic.cpp',
  'widen/widen_block.cpp',
  'widen/widen_memory_access.cpp',
  'widen/widen_region.cpp',
  'widen/widen_warp_operation.cpp',
)

hostc = executable(
  'gpushim-hostc',
  hostc_sources,
  prelude,
  cpp_args: private_args + ['-isystem', llvm['includedir']] + (llvm['has-rtti'] == 'YES' ? [] : ['-fno-rtti']),
  cpp_pch: 'pch/llvm_headers.hpp',
  dependencies: [support_dep, standard_headers_dep, llvm_libraries],
  include_directories: 'pch',
  install: true,
  install_dir: get_option('libexecdir'),
  install_rpath: llvm['libdir'],
  # Nearly all of a compile is spent inside LLVM, and this code is slow to optimise. A sanitizer's containers would
  # not agree with those of LLVM's libraries.
  override_options: ['optimization=0', 'b_sanitize=none'],
)
