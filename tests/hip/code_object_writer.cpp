#include "hip/code_object_writer.hpp"

#include <elf.h>

#define MSGPACK_NO_BOOST
#include <msgpack/pack.hpp>

#include "hip/stand_in/stand_in.hpp"
#include "support/bytes.hpp"

namespace test {
namespace {

struct Bytes {
  std::string text;

  void write(const char* data, std::size_t size) { text.append(data, size); }
  void pad(std::size_t step) { text.resize(gpushim::align_up(text.size(), step)); }

  template <class T>
  void add(const T& value) {
    write(reinterpret_cast<const char*>(&value), sizeof value);
  }

  Elf64_Word add_name(const std::string& name) {
    const auto offset = static_cast<Elf64_Word>(text.size());
    write(name.c_str(), name.size() + 1);
    return offset;
  }
};

std::string metadata(const gpushim::Program& program) {
  Bytes bytes;
  msgpack::packer out(bytes);
  const auto word = [&](const std::string& text) -> auto& {
    const auto size = static_cast<std::uint32_t>(text.size());
    return out.pack_str(size).pack_str_body(text.data(), size);
  };
  const auto argument = [&](std::size_t offset, std::size_t size, const char* kind) {
    out.pack_map(3);
    word(".offset").pack_uint64(offset);
    word(".size").pack_uint64(size);
    word(".value_kind");
    word(kind);
  };
  out.pack_map(1);
  word("amdhsa.kernels").pack_array(static_cast<std::uint32_t>(program.kernels.size()));
  for (const gpushim::KernelInfo& kernel : program.kernels) {
    out.pack_map(2);
    word(".args").pack_array(static_cast<std::uint32_t>(kernel.parameters.size() + 1));
    std::size_t end = 0;
    for (const auto& [offset, size, kinds] : kernel.parameters) {
      // PTX does not always tell a pointer from an integer, as AMD's compiler would.
      const bool may_point = size == 8 && (kinds & gpushim::kPointer) != 0;
      argument(offset, size, !may_point ? "by_value" : kinds == gpushim::kPointer ? "global_buffer" : "unknown");
      end = offset + size;
    }
    argument(gpushim::align_up(end, 8), 4, "hidden_block_count_x");
    word(".name");
    word(kernel.symbol);
  }
  return bytes.text;
}

std::string note(const std::string& contents) {
  constexpr Elf64_Word kMetadata = 32;
  Bytes bytes;
  bytes.add(Elf64_Nhdr{sizeof "AMDGPU", static_cast<Elf64_Word>(contents.size()), kMetadata});
  bytes.add_name("AMDGPU");
  bytes.pad(4);
  bytes.text += contents;
  bytes.pad(4);
  return bytes.text;
}

}  // namespace

std::string write_code_object(const gpushim::Program& program, const std::vector<std::string>& functions) {
  Bytes names;
  Bytes symbols;
  symbols.add(Elf64_Sym{names.add_name("")});
  for (const auto& [list, type] : {std::pair(&program.globals, STT_OBJECT), {&functions, STT_FUNC}}) {
    const auto info = static_cast<unsigned char>(ELF64_ST_INFO(STB_GLOBAL, type));
    for (const std::string& name : *list) symbols.add(Elf64_Sym{names.add_name(name), info, 0, SHN_ABS});
  }
  Bytes body;
  Bytes table;
  table.add(Elf64_Shdr{});
  const auto add_section = [&](const char* name, Elf64_Word type, const std::string& contents) {
    const Elf64_Word name_offset = names.add_name(name);
    table.add(Elf64_Shdr{name_offset, type, 0, 0, sizeof(Elf64_Ehdr) + body.text.size(), contents.size(), 4});
    body.text += contents;
    body.pad(8);
  };
  add_section(".note", SHT_NOTE, note(metadata(program)));
  add_section(stand_in::kPtxSection, SHT_PROGBITS, program.image);
  add_section(".symtab", SHT_SYMTAB, symbols.text);
  add_section(".strtab", SHT_STRTAB, names.text);
  Bytes file;
  file.add(Elf64_Ehdr{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_DYN,
                      .e_machine = EM_AMDGPU,
                      .e_shoff = sizeof(Elf64_Ehdr) + body.text.size(),
                      .e_shentsize = sizeof(Elf64_Shdr),
                      .e_shnum = 5,
                      .e_shstrndx = 4});
  return file.text + body.text + table.text;
}

}  // namespace test
