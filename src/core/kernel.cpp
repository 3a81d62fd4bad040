#include "core/kernel.hpp"

#include "compile/names.hpp"
#include "core/buffer.hpp"
#include "core/checks.hpp"
#include "core/context.hpp"

namespace gpushim {
namespace {

// The image's parameters, with the kinds that a C++ kernel's symbol adds.
std::vector<Parameter> checked_parameters(const KernelInfo& info) {
  std::vector<Parameter> parameters = info.parameters;
  std::size_t end = 0;
  for (const Parameter& parameter : parameters) {
    if (parameter.offset < end) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the parameters of ", info.symbol, " overlap");
    end = std::size_t{parameter.offset} + parameter.size;
  }
  if (parameters.size() > GPUSHIM_MAX_ARGS || end > backend::kMaxParameterBytes) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "kernel ", source_name(info.symbol), " has ", parameters.size(),
         " parameters in ", end, " bytes; the limits are ", +GPUSHIM_MAX_ARGS, " and ", +GPUSHIM_MAX_ARG_BYTES);
  }
  narrow_kinds(parameters, info.symbol);
  return parameters;
}

// "an 8-byte integer or pointer".
std::string describe(std::size_t bytes, std::uint8_t kinds) {
  std::vector<std::string> names;
  for (const auto& [kind, name] :
       {std::pair(kInteger, "integer"), {kFloat, "float"}, {kPointer, "pointer"}, {kStruct, "struct"}}) {
    if ((kinds & kind) != 0) names.emplace_back(name);
  }
  return text(bytes == 8 ? "an " : "a ", bytes, "-byte ", kinds == kAnyKind ? "value" : join(names, " or "));
}

bool within(gpushim_dim3 size, gpushim_dim3 limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}
std::uint64_t volume(gpushim_dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }
bool is_empty(gpushim_dim3 size) { return size.x == 0 || size.y == 0 || size.z == 0; }
bool only_x_given(gpushim_dim3 size) { return size.x != 0 && size.y == 0 && size.z == 0; }

}  // namespace

Kernel::Kernel(Context& owner, backend::Module& code, const KernelInfo& info)
    : context(owner),
      module(code),
      name(info.expressions.empty() ? source_name(info.symbol) : info.expressions.front()),
      parameters(checked_parameters(info)),
      code_(module.kernel(info)),
      max_threads_(static_cast<std::uint64_t>(code_->attribute(GPUSHIM_KERNEL_MAX_THREADS_PER_BLOCK))),
      max_shared_bytes_(
          owner.limits.shared_bytes -
          std::min<std::size_t>(code_->attribute(GPUSHIM_KERNEL_STATIC_SHARED_BYTES), owner.limits.shared_bytes)) {}

inline void Kernel::check_shape(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes) const {
  if (!within(block, context.limits.block) || volume(block) - 1 >= max_threads_ || !within(grid, context.limits.grid) ||
      only_x_given(grid) || shared_bytes > max_shared_bytes_) [[unlikely]] {
    refuse_shape(grid, block, shared_bytes);
  }
}

[[gnu::noinline]] void Kernel::refuse_shape(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes) const {
  const auto refuse = [&](const auto&... why) { fail(GPUSHIM_ERROR_INVALID_LAUNCH, "kernel ", name, ": ", why...); };
  constexpr const char* kCure = "; unused dimensions are 1, as GPUSHIM_DIM3(x) sets them";
  if (is_empty(block)) refuse("the block ", block, " is empty", kCure);
  if (only_x_given(grid)) refuse("the grid ", grid, " lacks y and z", kCure);
  if (!within(block, context.limits.block))
    refuse("the block ", block, " is beyond the limit of ", context.limits.block);
  if (volume(block) > max_threads_) {
    refuse("the block ", block, " has ", volume(block), " threads, and the kernel's limit is ", max_threads_);
  }
  if (!within(grid, context.limits.grid)) refuse("the grid ", grid, " is beyond the limit of ", context.limits.grid);
  fail(GPUSHIM_ERROR_INVALID_LAUNCH, "kernel ", name, ": ", shared_bytes,
       " bytes of dynamic shared memory are beyond its limit of ", max_shared_bytes_);
}

void Kernel::read_arguments(const Pack* pack, Arguments& arguments) const {
  if (pack == nullptr ? !parameters.empty() : pack->state() != Pack::State::good || pack->count() != parameters.size())
      [[unlikely]] {
    refuse_pack(pack);
  }
  for (std::size_t i = 0, word = 0; const Parameter& parameter : parameters) {
    const Pack::Tag tag = pack->tags[i];
    const auto type = static_cast<ArgType>(tag.type);
    if (tag.bytes != parameter.size || (kind_of(type) & parameter.kinds) == 0) [[unlikely]]
      refuse_argument(i, tag);
    arguments.values[i] = &pack->words[word];
    if (type == ArgType::buffer) {
      arguments.addresses[i] = buffer_argument(i, pack->words[word]);
      arguments.values[i] = static_cast<const void*>(&arguments.addresses[i]);
    }
    word += (tag.bytes + 7U) / 8;
    ++i;
  }
}

void* Kernel::buffer_argument(std::size_t index, std::uint64_t handle) const {
  try {
    const Buffer::Memory memory = Pin<Buffer>(reinterpret_cast<gpushim_buffer>(handle))->memory();
    if (memory.context != &context) refuse_other_device("the buffer", *memory.context, "the kernel", context);
    return memory.bytes.data();
  } catch (const Error& error) {
    fail(error.status(), "argument ", index + 1, " of kernel ", name, ": ", error.what());
  }
}

[[gnu::noinline]] void Kernel::refuse_pack(const Pack* pack) const {
  const auto refuse = [&](const auto&... why) { fail(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "kernel ", name, ": ", why...); };
  switch (pack == nullptr ? Pack::State::good : pack->state()) {
    case Pack::State::good: break;
    case Pack::State::too_many: refuse("more than ", +GPUSHIM_MAX_ARGS, " arguments were packed"); break;
    case Pack::State::too_large: refuse("more than ", +GPUSHIM_MAX_ARG_BYTES, " bytes of arguments were packed"); break;
    case Pack::State::bad_struct:
      refuse("argument ", pack->count() + 1,
             " is a struct that is NULL or empty, or whose alignment is no power of two");
      break;
    default: refuse("the arguments were not started with gpushim_args_init");
  }
  const std::size_t given = pack == nullptr ? 0 : pack->count();
  fail(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "kernel ", name, " takes ", counted(parameters.size(), "argument"), ", and ",
       given, given == 1 ? " was" : " were", " given");
}

[[gnu::noinline]] void Kernel::refuse_argument(std::size_t index, Pack::Tag tag) const {
  fail(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument ", index + 1, " of kernel ", name, " is ",
       describe(tag.bytes, kind_of(static_cast<ArgType>(tag.type))), ", and the kernel takes ",
       describe(parameters[index].size, parameters[index].kinds), "; nothing is converted");
}

[[gnu::hot, gnu::flatten]] void Kernel::launch(gpushim_dim3 grid, gpushim_dim3 block, std::size_t shared_bytes,
                                               Stream* stream, const Pack* pack) {
  Stream& on = stream_on(context, stream, "the kernel");
  check_shape(grid, block, shared_bytes);
  Arguments arguments;
  read_arguments(pack, arguments);
  if (is_empty(grid)) return;
  const backend::Launch launch{grid, block, static_cast<std::uint32_t>(shared_bytes), arguments.values.data()};
  if (context.checking) [[unlikely]]
    return launch_with_checks(launch, on, pack);
  on.launch(launchable(), launch);
}

[[gnu::noinline]] void Kernel::launch_with_checks(const backend::Launch& launch, Stream& stream, const Pack* pack) {
  std::vector<std::pair<std::size_t, const void*>> pointers;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (kind_of(static_cast<ArgType>(pack->tags[i].type)) != kPointer) continue;
    const void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), launch.values[i], sizeof pointer);
    if (pointer != nullptr) pointers.emplace_back(i, pointer);
  }
  launch_checked(*this, launch, stream, pointers);
}

std::int64_t Kernel::attribute(gpushim_kernel_attribute attribute) {
  if (attribute == GPUSHIM_KERNEL_PARAMETERS) return std::ssize(parameters);
  if (attribute == GPUSHIM_KERNEL_MAX_DYNAMIC_SHARED_BYTES) return static_cast<std::int64_t>(max_shared_bytes_);
  return code_->attribute(attribute);
}

std::uint32_t Kernel::suggest_block(std::size_t shared_bytes) {
  check_shape({1, 1, 1}, {1, 1, 1}, shared_bytes);
  return code_->suggest_block(shared_bytes);
}

void* Kernel::native() { return code_->native(); }

}  // namespace gpushim
