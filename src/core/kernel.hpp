// A kernel, and the checks on its launches.
#pragma once

#include "backends/backend.hpp"
#include "core/args.hpp"
#include "core/buffer.hpp"
#include "core/context.hpp"

namespace gpushim {

class Kernel {
 public:
  static constexpr HandleType kHandleType = HandleType::kernel;
  using Handle = gpushim_kernel;

  Kernel(Context& owner, backend::Module& code, const KernelInfo& info);

  // Checks everything, and starts the kernel. The stream and the pack may be null.
  void launch(const gpushim_shape& shape, Stream* stream, const Pack* pack, ThreadState& thread = this_thread());

  // A launch's arguments, checked: where each value lies, which is in the pack unless it is a buffer's address.
  struct Arguments {
    std::array<const void*, GPUSHIM_MAX_ARGS> values;
    std::array<void*, GPUSHIM_MAX_ARGS> addresses;
  };
  void read_arguments(const Pack* pack, Arguments& arguments, ThreadState& thread = this_thread()) const;

  Launchable launchable() const { return {code_.get(), parameters, name.c_str()}; }

  std::int64_t attribute(gpushim_kernel_attribute attribute);
  std::uint32_t suggest_block(std::size_t shared_bytes);
  void* native();

  backend::Module& module;
  const std::string name;
  const std::vector<Parameter> parameters;
  Context& context;

 private:
  bool is_runnable(const gpushim_shape& shape) const;
  void* buffer_argument(std::size_t index, std::uint64_t handle, ThreadState& thread) const;

  // These throw if the shape or the pack is wrong. An empty grid is not.
  [[gnu::cold]] void check_unusual(const gpushim_shape& shape, const Pack* pack) const;
  [[gnu::cold]] void check_shape(const gpushim_shape& shape) const;

  [[noreturn, gnu::cold]] void refuse_pack(const Pack* pack) const;
  [[noreturn, gnu::cold]] void refuse_argument(std::size_t index, ArgTag tag) const;
  void* buffer_argument_or_refusal(std::size_t index, std::uint64_t handle) const;
  [[gnu::cold]] void launch_with_checks(const backend::Launch& launch, Stream& stream, const Pack* pack);

  // All that a launch reads lies together: the driver evicts it from the nearest cache each time.
  std::unique_ptr<backend::Kernel> code_;
  Limits limits_;
  std::uint32_t max_threads_;
  std::uint32_t count_;
  std::array<Tag<std::uint32_t>, GPUSHIM_MAX_ARGS> tags_{};
};

// The way of a launch is here, so that the entry point holds all of it in one short run of code.

inline bool Kernel::is_runnable(const gpushim_shape& shape) const {
  const auto& [grid, block, shared_bytes] = shape;
  const auto fits = [](const gpushim_dim3& size, const gpushim_dim3& limit) {
    return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
  };
  return fits(grid, limits_.grid) && fits(block, limits_.block) &&
         std::uint64_t{block.x} * block.y * block.z <= max_threads_ && shared_bytes <= limits_.shared_bytes;
}

inline void* Kernel::buffer_argument(std::size_t index, std::uint64_t handle, ThreadState& thread) const {
  {
    const Pin<Buffer> buffer(reinterpret_cast<gpushim_buffer>(handle), MayBeReleased(), thread);
    void* const address = buffer.get() != nullptr ? buffer->address_if_plain(context) : nullptr;
    if (address != nullptr && (tags_[index].bits & kPointer) != 0) [[likely]]
      return address;
  }
  return buffer_argument_or_refusal(index, handle);
}

inline void Kernel::read_arguments(const Pack* pack, Arguments& arguments, ThreadState& thread) const {
  if (pack == nullptr ? count_ != 0 : !pack->holds(count_)) refuse_pack(pack);
  for (std::size_t i = 0, word = 0, count = count_; i < count; ++i) {
    const ArgTag tag = pack->tags[i];
    if (!tags_[i].takes(tag)) refuse_argument(i, tag);
    arguments.values[i] = &pack->words[word];
    if (tag.type() == ArgType::buffer) {
      arguments.addresses[i] = buffer_argument(i, pack->words[word], thread);
      arguments.values[i] = static_cast<const void*>(&arguments.addresses[i]);
    }
    word += tag.words();
  }
}

inline void Kernel::launch(const gpushim_shape& shape, Stream* stream, const Pack* pack, ThreadState& thread) {
  Stream& on = stream_on(context, stream, "the kernel");
  if (!is_runnable(shape)) return check_unusual(shape, pack);
  Arguments arguments;
  const backend::Launch launch{shape.grid, shape.block, static_cast<std::uint32_t>(shape.shared_bytes),
                               arguments.values.data()};
  read_arguments(pack, arguments, thread);
  if (context.checking) return launch_with_checks(launch, on, pack);
  on.launch(launchable(), launch);
}

}  // namespace gpushim
