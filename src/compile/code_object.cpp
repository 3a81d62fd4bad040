// The kernels of an AMD code object, which a MessagePack note describes, and of the bundles that hipcc wraps them in.
#define MSGPACK_NO_BOOST
#include <msgpack/unpack.hpp>
#include <optional>
#include <span>

#include "compile/elf.hpp"
#include "compile/image.hpp"

namespace gpushim {
namespace {

constexpr const char* kWhat = "the code object";
constexpr std::uint32_t kMetadataNote = 32;
constexpr std::size_t kDeepestMetadata = 32;

[[noreturn]] void refuse_metadata(std::string_view why) {
  fail(GPUSHIM_ERROR_INVALID_IMAGE, kWhat, " is damaged: its metadata ", why);
}

const msgpack::object* find(const msgpack::object& map, std::string_view key, msgpack::type::object_type type) {
  if (map.type != msgpack::type::MAP) return nullptr;
  for (const auto& [name, value] : std::span(map.via.map.ptr, map.via.map.size)) {
    if (name.type == msgpack::type::STR && value.type == type &&
        key == std::string_view(name.via.str.ptr, name.via.str.size)) {
      return &value;
    }
  }
  return nullptr;
}

std::span<const msgpack::object> list_at(const msgpack::object& map, std::string_view key) {
  const msgpack::object* list = find(map, key, msgpack::type::ARRAY);
  return list != nullptr ? std::span(list->via.array.ptr, list->via.array.size) : std::span<msgpack::object>();
}

std::string_view text_at(const msgpack::object& map, std::string_view key) {
  const msgpack::object* value = find(map, key, msgpack::type::STR);
  if (value == nullptr) refuse_metadata(text("lacks a ", key));
  return {value->via.str.ptr, value->via.str.size};
}

std::uint32_t number_at(const msgpack::object& map, std::string_view key) {
  const msgpack::object* value = find(map, key, msgpack::type::POSITIVE_INTEGER);
  if (value == nullptr || value->via.u64 > UINT32_MAX) refuse_metadata(text("lacks a ", key));
  return static_cast<std::uint32_t>(value->via.u64);
}

KernelInfo read_kernel(const msgpack::object& metadata) {
  KernelInfo kernel{.symbol = std::string(text_at(metadata, ".name"))};
  for (const msgpack::object& argument : list_at(metadata, ".args")) {
    const std::string_view kind = text_at(argument, ".value_kind");
    if (kind.starts_with("hidden_")) continue;  // the runtime fills these in
    std::uint8_t kinds = kAnyKind;
    if (kind == "by_value") kinds = kInteger | kFloat | kStruct;
    if (kind == "global_buffer") kinds = kPointer | kStruct;  // a struct of just a pointer is passed as that
    kernel.parameters.push_back({number_at(argument, ".offset"), number_at(argument, ".size"), kinds});
  }
  return kernel;
}

void read_kernels(std::string_view packed, Program& program) {
  // No list can have more entries than the note has bytes, so a damaged length allocates little.
  const std::size_t most = packed.size();
  msgpack::object_handle metadata;
  try {
    metadata = msgpack::unpack(packed.data(), packed.size(), nullptr, nullptr,
                               msgpack::unpack_limit(most, most, most, most, most, kDeepestMetadata));
  } catch (const msgpack::unpack_error& error) {
    refuse_metadata(text("is not MessagePack (", error.what(), ")"));
  }
  if (find(metadata.get(), "amdhsa.kernels", msgpack::type::ARRAY) == nullptr) refuse_metadata("lists no kernels");
  for (const msgpack::object& kernel : list_at(metadata.get(), "amdhsa.kernels")) {
    program.kernels.push_back(read_kernel(kernel));
  }
}

}  // namespace

Program describe_code_object(std::string_view code) {
  const Elf elf(code, kWhat);
  Program program;
  bool described = false;
  for (const Elf::Section& section : elf.sections()) {
    for (Reader notes(section.contents, kWhat); section.type == SHT_NOTE && !notes.done();) {
      const auto note = notes.take<Elf64_Nhdr>();
      const std::string_view owner = notes.take(align_up(note.n_namesz, 4));
      const std::string_view contents = notes.take(align_up(note.n_descsz, 4)).substr(0, note.n_descsz);
      if (note.n_type != kMetadataNote || !owner.starts_with("AMDGPU")) continue;
      read_kernels(contents, program);
      described = true;
    }
  }
  if (!described) fail(GPUSHIM_ERROR_INVALID_IMAGE, kWhat, " has no metadata: it is damaged, or older than version 3");
  for (const auto& [name, entry] : elf.symbols()) {
    // Names with a dot or two leading underscores are the compiler's.
    if (ELF64_ST_TYPE(entry.st_info) == STT_OBJECT && ELF64_ST_BIND(entry.st_info) != STB_LOCAL &&
        entry.st_shndx != SHN_UNDEF && !name.contains('.') && !name.starts_with("__")) {
      program.globals.emplace_back(name);
    }
  }
  return program;
}

// Its code objects are all of one source, so the first speaks for them. The runtime picks the one that fits the GPU.
Program describe_offload_bundle(std::string_view bundle) {
  Reader in(bundle, "the offload bundle");
  in.take(kOffloadBundleMagic.size());
  std::optional<Program> first;
  for (auto entries = in.take<std::uint64_t>(); entries > 0; --entries) {
    const auto offset = in.take<std::uint64_t>();
    const std::string_view code = in.slice(offset, in.take<std::uint64_t>());
    if (!in.take_string().contains("amdgcn")) continue;
    Program program = describe_code_object(code);
    if (!first) first = std::move(program);
  }
  if (!first) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the offload bundle has no code for an AMD GPU");
  return *first;
}

}  // namespace gpushim
