#include "core/copy_kernels.hpp"

#include <algorithm>

#include "compile/compiler.hpp"
#include "compile/image.hpp"
#include "core/context.hpp"
#include "support/embedded.hpp"

namespace gpushim {

std::span<const EmbeddedFile> copy_kernel_files();

namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::size_t kMaxBlocks = 65535;

// AMD has no portable form like PTX, but its runtime always comes with a compiler.
Program program_for(const Target& target) {
  const auto files = copy_kernel_files();
  if (target.backend == GPUSHIM_BACKEND_CUDA) return read_image(std::string(files[0].contents));
  const Options options{.name = std::string(files[1].name), .macros = {"-DGPUSHIM_DEVICE_CODE"}};
  return compile(std::string(files[1].contents), options, target).program;
}

template <class Argument>
void run(backend::Kernel& kernel, const Argument& argument, std::size_t words, backend::NativeStream stream) {
  alignas(64) const Argument aligned = argument;
  const auto blocks = static_cast<std::uint32_t>(std::min(divide_up(words, kThreads), kMaxBlocks));
  kernel.launch({{blocks, 1, 1}, {kThreads, 1, 1}, 0, reinterpret_cast<const std::byte*>(&aligned)}, stream);
}

}  // namespace

const CopyKernels::Loaded& CopyKernels::loaded() {
  const std::scoped_lock lock(mutex_);
  if (loaded_) return *loaded_;
  Loaded fresh;
  fresh.module = context_.device().load(program_for(context_.device().target()));
  for (const KernelInfo& info : fresh.module->program().kernels) {
    (info.symbol == "gpushim_copy_section" ? fresh.copy : fresh.fill) = fresh.module->kernel(info);
  }
  return loaded_.emplace(std::move(fresh));
}

void CopyKernels::copy(const Section& section, std::size_t begin, std::size_t end, backend::NativeStream stream) {
  std::size_t bits = 16 | begin | end | section.row_bytes | section.to.address | section.from.address;
  for (int axis = 0; axis < section.rank; ++axis) {
    bits |= static_cast<std::size_t>(section.to.strides[axis] | section.from.strides[axis]);
  }
  const std::size_t word_bytes = bits % 4 == 0 ? bits & -bits : 1;
  run(*loaded().copy, SectionPart{section, begin, end, word_bytes}, (end - begin) / word_bytes, stream);
}

void CopyKernels::fill(const Fill& fill, backend::NativeStream stream) {
  run(*loaded().fill, fill, (fill.end - fill.begin) / 16 + 2, stream);
}

}  // namespace gpushim
