// A 64-bit ELF file in memory, as GPU code comes.
#pragma once

#include <elf.h>

#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace gpushim {

class Elf {
 public:
  struct Section {
    std::string_view name;
    std::uint32_t type;
    std::string_view contents;
  };
  struct Symbol {
    std::string_view name;
    Elf64_Sym entry;
  };

  // Throws unless every table, section and segment lies within the bytes. `what` names the file in messages.
  Elf(std::string_view bytes, const char* what);

  const std::vector<Section>& sections() const { return sections_; }
  const std::vector<Symbol>& symbols() const { return symbols_; }

 private:
  std::vector<Section> sections_;
  std::vector<Symbol> symbols_;
};

}  // namespace gpushim
