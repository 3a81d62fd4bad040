#include "compile/elf.hpp"

namespace gpushim {
namespace {

std::string_view string_at(std::string_view table, std::size_t offset, const char* what) {
  const std::size_t end = table.find('\0', offset);
  if (end == std::string_view::npos)
    fail(GPUSHIM_ERROR_INVALID_IMAGE, what, " is damaged: a name lies outside its table");
  return table.substr(offset, end - offset);
}

template <class Entry>
std::vector<Entry> read_table(const Reader& file, std::uint64_t offset, std::uint64_t count) {
  const std::string_view bytes = file.slice(offset, std::min<std::uint64_t>(count, UINT32_MAX) * sizeof(Entry));
  std::vector<Entry> entries(bytes.size() / sizeof(Entry));
  bytes.copy(reinterpret_cast<char*>(entries.data()), bytes.size());
  return entries;
}

}  // namespace

Elf::Elf(std::string_view bytes, const char* what) {
  const Reader file(bytes, what);
  const auto header = file.at<Elf64_Ehdr>(0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shentsize != sizeof(Elf64_Shdr) ||
      (header.e_phnum != 0 && header.e_phentsize != sizeof(Elf64_Phdr))) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, what, " is damaged, or is not a 64-bit ELF file");
  }
  for (const auto& segment : read_table<Elf64_Phdr>(file, header.e_phoff, header.e_phnum)) {
    file.slice(segment.p_offset, segment.p_filesz);
  }
  // Counts too large for the header stand in the first section.
  const auto first = file.at<Elf64_Shdr>(header.e_shoff);
  const auto table = read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum != 0 ? header.e_shnum : first.sh_size);
  const auto contents = [&](std::size_t index) {
    if (index >= table.size()) fail(GPUSHIM_ERROR_INVALID_IMAGE, what, " is damaged: it has no section ", index);
    const Elf64_Shdr& section = table[index];
    // Above SHT_LOPROC, NVIDIA has types of its own that take no room in the file, as SHT_NOBITS does.
    const bool stored = section.sh_type != SHT_NULL && section.sh_type != SHT_NOBITS && section.sh_type <= SHT_LOPROC;
    return stored ? file.slice(section.sh_offset, section.sh_size) : std::string_view();
  };
  const std::string_view names = contents(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link);
  for (std::size_t i = 0; i < table.size(); ++i) {
    sections_.push_back({string_at(names, table[i].sh_name, what), table[i].sh_type, contents(i)});
    if (table[i].sh_type != SHT_SYMTAB || !symbols_.empty()) continue;
    const std::string_view strings = contents(table[i].sh_link);
    for (const auto& entry : read_table<Elf64_Sym>(file, table[i].sh_offset, table[i].sh_size / sizeof(Elf64_Sym))) {
      symbols_.push_back({string_at(strings, entry.st_name, what), entry});
    }
  }
}

}  // namespace gpushim
