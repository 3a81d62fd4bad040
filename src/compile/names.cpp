#include "compile/names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace gpushim {
namespace {

// The demangler's time can grow exponentially with a symbol's length.
constexpr std::size_t kLongestMangled = 4096;

// Where each `mark` stands outside all brackets.
std::vector<std::size_t> outermost(std::string_view text, char mark) {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == mark && depth == 0) places.push_back(i);
    if (text[i] == '(' || text[i] == '<' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == '>' || text[i] == ']' || text[i] == '}') --depth;
  }
  return places;
}

std::uint8_t kinds_of(std::string type) {
  constexpr std::array kIntegers{"bool", "char",        "signedchar", "unsignedchar", "short",    "unsignedshort",
                                 "int",  "unsignedint", "long",       "unsignedlong", "longlong", "unsignedlonglong"};
  type = name_key(type);
  for (const std::string_view qualifier : {"restrict", "volatile", "const"}) {
    if (type.ends_with(qualifier)) type.erase(type.size() - qualifier.size());
  }
  if (type.ends_with('*')) return kPointer;
  if (type == "float" || type == "double") return kFloat;
  return std::ranges::contains(kIntegers, type) ? kInteger : kAnyKind;
}

}  // namespace

std::string readable_symbol(const std::string& symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestMangled) return symbol;
  constexpr int kNoMemory = -1;
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> whole(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status),
                                                     std::free);
  if (status == kNoMemory) throw std::bad_alloc();
  return whole ? whole.get() : symbol;
}

Demangled demangle(const std::string& symbol) {
  std::string name = readable_symbol(symbol);
  if (name == symbol) return {symbol, ""};
  // Namespaces that the source does not have: unnamed ones, and the one that NVIDIA puts static variables in.
  for (const char* hidden : {"(anonymous namespace)", "_INTERNAL_"}) {
    for (std::size_t at = name.find(hidden); at != std::string::npos; at = name.find(hidden, at)) {
      const std::size_t end = name.find("::", at);
      if (end == std::string::npos || (at > 0 && name[at] == '_')) break;
      name.erase(at, end + 2 - at);
    }
  }
  const auto lists = outermost(name, '(');
  if (lists.empty() || !name.ends_with(')')) return {name, ""};
  std::string parameters = name.substr(lists.back());
  name.erase(lists.back());
  if (const auto spaces = outermost(name, ' '); !spaces.empty()) name.erase(0, spaces.back() + 1);  // a return type
  return {name, parameters};
}

std::string source_name(const std::string& symbol) { return demangle(symbol).name; }

std::string signature(const std::string& symbol) {
  const Demangled parts = demangle(symbol);
  return parts.name + parts.parameters;
}

std::string last_template_argument(const std::string& symbol) {
  const std::string name = readable_symbol(symbol);
  const std::size_t open = name.find('<');
  const std::size_t close = name.rfind(">::");
  if (close == std::string::npos || close < open) return "";
  const std::string arguments = name.substr(open + 1, close - open - 1);
  const std::vector<std::size_t> commas = outermost(arguments, ',');
  return commas.empty() ? arguments : arguments.substr(commas.back() + 1);
}

void narrow_kinds(std::vector<Parameter>& parameters, const std::string& symbol) {
  std::string list = demangle(symbol).parameters;
  if (list.size() <= 2) return;
  list = list.substr(1, list.size() - 2) + ",";
  const std::vector<std::size_t> commas = outermost(list, ',');
  if (commas.size() != parameters.size()) return;
  for (std::size_t i = 0, start = 0; i < commas.size(); start = commas[i++] + 1) {
    const std::uint8_t kinds = kinds_of(list.substr(start, commas[i] - start));
    if ((parameters[i].kinds & kinds) != 0) parameters[i].kinds &= kinds;
  }
}

std::string name_key(std::string name) {
  std::erase(name, ' ');
  return name;
}

}  // namespace gpushim
