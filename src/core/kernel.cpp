#include "core/kernel.hpp"

#include "compile/names.hpp"
#include "core/checks.hpp"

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
    : module(code),
      name(shown_name(info)),
      parameters(checked_parameters(info)),
      context(owner),
      code_(module.kernel(info)),
      limits_(owner.limits),
      max_threads_(static_cast<std::uint32_t>(code_->attribute(GPUSHIM_KERNEL_MAX_THREADS_PER_BLOCK))),
      count_(static_cast<std::uint32_t>(parameters.size())) {
  limits_.shared_bytes -=
      std::min<std::size_t>(code_->attribute(GPUSHIM_KERNEL_STATIC_SHARED_BYTES), limits_.shared_bytes);
  for (std::size_t i = 0; i < count_; ++i)
    tags_[i] = Tag<std::uint32_t>::of(parameters[i].size, parameters[i].kinds & kAnyKind);
}

void Kernel::check_unusual(const gpushim_shape& shape, const Pack* pack) const {
  check_shape(shape);
  Arguments arguments;
  read_arguments(pack, arguments);
}

void Kernel::check_shape(const gpushim_shape& shape) const {
  const auto& [grid, block, shared_bytes] = shape;
  const auto refuse = [&](const auto&... why) { fail(GPUSHIM_ERROR_INVALID_LAUNCH, "kernel ", name, ": ", why...); };
  constexpr const char* kCure = "; unused dimensions are 1, as GPUSHIM_DIM3(x) sets them";
  if (is_empty(block)) refuse("the block ", block, " is empty", kCure);
  if (only_x_given(grid)) refuse("the grid ", grid, " lacks y and z", kCure);
  if (!within(block, limits_.block)) refuse("the block ", block, " is beyond the limit of ", limits_.block);
  if (volume(block) > max_threads_) {
    refuse("the block ", block, " has ", volume(block), " threads, and the kernel's limit is ", max_threads_);
  }
  if (!within(grid, limits_.grid)) refuse("the grid ", grid, " is beyond the limit of ", limits_.grid);
  if (shared_bytes > limits_.shared_bytes)
    refuse(shared_bytes, " bytes of dynamic shared memory are beyond its limit of ", limits_.shared_bytes);
}

void* Kernel::buffer_argument_or_refusal(std::size_t index, std::uint64_t handle) const {
  if ((parameters[index].kinds & kPointer) == 0) refuse_argument(index, ArgTag::of(sizeof handle, kPointer));
  try {
    const Buffer::Memory memory = Pin<Buffer>(reinterpret_cast<gpushim_buffer>(handle))->memory();
    if (memory.context != &context) refuse_other_device("the buffer", *memory.context, "the kernel", context);
    return memory.bytes.data();
  } catch (const Error& error) {
    fail(error.status(), "argument ", index + 1, " of kernel ", name, ": ", error.what());
  }
}

void Kernel::refuse_pack(const Pack* pack) const {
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

void Kernel::refuse_argument(std::size_t index, ArgTag tag) const {
  fail(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument ", index + 1, " of kernel ", name, " is ",
       describe(tag.bytes(), kind_of(tag.type())), ", and the kernel takes ",
       describe(parameters[index].size, parameters[index].kinds), "; nothing is converted");
}

void Kernel::launch_with_checks(const backend::Launch& launch, Stream& stream, const Pack* pack) {
  std::vector<std::pair<std::size_t, const void*>> pointers;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (kind_of(pack->tags[i].type()) != kPointer) continue;
    const void* pointer = nullptr;
    std::memcpy(static_cast<void*>(&pointer), launch.values[i], sizeof pointer);
    if (pointer != nullptr) pointers.emplace_back(i, pointer);
  }
  launch_checked(*this, launch, stream, pointers);
}

std::int64_t Kernel::attribute(gpushim_kernel_attribute attribute) {
  if (attribute == GPUSHIM_KERNEL_PARAMETERS) return std::ssize(parameters);
  if (attribute == GPUSHIM_KERNEL_MAX_DYNAMIC_SHARED_BYTES) return static_cast<std::int64_t>(limits_.shared_bytes);
  return code_->attribute(attribute);
}

std::uint32_t Kernel::suggest_block(std::size_t shared_bytes) {
  check_shape({{1, 1, 1}, {1, 1, 1}, shared_bytes});
  return code_->suggest_block(shared_bytes);
}

void* Kernel::native() { return code_->native(); }

}  // namespace gpushim
