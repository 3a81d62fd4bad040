// The kernels of a cubin. Each has a section ".nv.info.SYMBOL" of attributes, one for each parameter.
#include <map>
#include <unordered_map>

#include "compile/elf.hpp"
#include "compile/image.hpp"

namespace gpushim {
namespace {

constexpr std::uint8_t kEntryFlag = 0x10;  // in st_other
constexpr std::uint8_t kSizedValue = 4;    // the other formats fit in the attribute's four bytes
constexpr std::uint8_t kParameter = 0x17;
constexpr std::uint8_t kLargeParameter = 0x45;
constexpr const char* kWhat = "the cubin";

std::vector<Parameter> read_parameters(std::string_view attributes) {
  std::map<std::uint16_t, Parameter> by_position;
  for (Reader in(attributes, kWhat); !in.done();) {
    const auto format = in.take<std::uint8_t>();
    const auto attribute = in.take<std::uint8_t>();
    const auto length = in.take<std::uint16_t>();
    if (format != kSizedValue) continue;
    const Reader value(in.take(length), kWhat);
    if (attribute != kParameter && attribute != kLargeParameter) continue;
    const auto bits = value.at<std::uint32_t>(8);
    by_position[value.at<std::uint16_t>(4)] = {value.at<std::uint16_t>(6),
                                               attribute == kParameter ? bits >> 18 : bits & 0xFFFF};
  }
  std::vector<Parameter> parameters;
  for (const auto& [position, parameter] : by_position) {
    if (position != parameters.size()) {
      fail(GPUSHIM_ERROR_INVALID_IMAGE, kWhat, " is damaged: a kernel lacks parameter ", parameters.size() + 1);
    }
    parameters.push_back(parameter);
  }
  return parameters;
}

}  // namespace

Program describe_cubin(std::string_view cubin) {
  const Elf elf(cubin, kWhat);
  constexpr std::string_view kPrefix = ".nv.info.";
  std::unordered_map<std::string_view, std::string_view> attributes;
  for (const Elf::Section& section : elf.sections()) {
    if (section.name.starts_with(kPrefix)) attributes[section.name.substr(kPrefix.size())] = section.contents;
  }
  Program program;
  for (const auto& [name, entry] : elf.symbols()) {
    if (entry.st_shndx == SHN_UNDEF) continue;
    if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && (entry.st_other & kEntryFlag) != 0) {
      program.kernels.push_back({std::string(name), {}, read_parameters(attributes[name])});
    } else if (ELF64_ST_TYPE(entry.st_info) == STT_OBJECT && name.find_first_of("$.") == std::string_view::npos) {
      program.globals.emplace_back(name);
    }
  }
  return program;
}

}  // namespace gpushim
