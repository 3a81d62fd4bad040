#include "core/copy_kernels.hpp"

#include <algorithm>

#include "compile/compiler.hpp"
#include "compile/image.hpp"
#include "core/context.hpp"
#include "core/section.hpp"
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

// Calls `submit` with a launch for that many words.
template <class Argument, class Submit>
void run(backend::Kernel& kernel, const char* name, const Argument& argument, std::size_t words, const Submit& submit) {
  static constexpr Parameter kParameter{0, sizeof(Argument), kStruct};
  const void* const value = &argument;
  const auto blocks = static_cast<std::uint32_t>(std::min(divide_up(words, kThreads), kMaxBlocks));
  submit(Launchable{&kernel, {&kParameter, 1}, name}, backend::Launch{{blocks, 1, 1}, {kThreads, 1, 1}, 0, &value});
}

auto onto(backend::NativeStream stream) {
  return [stream](const Launchable& kernel, const backend::Launch& launch) { kernel.launch(launch, stream); };
}

auto onto(Stream& stream) {
  return [&stream](const Launchable& kernel, const backend::Launch& launch) {
    stream.recording() ? stream.launch(kernel, launch) : kernel.launch(launch, stream.native());
  };
}

SectionPart part_of(const Section& section, std::size_t begin, std::size_t end) {
  std::size_t bits = 16 | begin | end | section.row_bytes | section.to.address | section.from.address;
  for (int axis = 0; axis < section.rank; ++axis) {
    bits |= static_cast<std::size_t>(section.to.strides[axis] | section.from.strides[axis]);
  }
  return {section, begin, end, bits % 4 == 0 ? bits & -bits : 1};
}

std::size_t words_of(const SectionPart& part) { return (part.end - part.begin) / part.word_bytes; }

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
  const SectionPart part = part_of(section, begin, end);
  run(*loaded().copy, "for copies", part, words_of(part), onto(stream));
}

void CopyKernels::copy(const Section& section, Stream& stream) {
  const SectionPart part = part_of(section, 0, total_bytes(section));
  run(*loaded().copy, "for copies", part, words_of(part), onto(stream));
}

void CopyKernels::fill(const Fill& fill, Stream& stream) {
  run(*loaded().fill, "for fills", fill, (fill.end - fill.begin) / 16 + 2, onto(stream));
}

bool CopyKernels::suits(const Section& contiguous) {
  return words_of(part_of(contiguous, 0, contiguous.row_bytes)) <= kMiB;
}

}  // namespace gpushim
