// Source text: making it plain, and searching it for directives and kernels.
#include <algorithm>

#include "compile/directives.hpp"
#include "compile/kind_probe.hpp"
#include "compile/saved_text.hpp"
#include "fuzz.hpp"

namespace gpushim::fuzz {
namespace {

std::string plain(std::string source) {
  make_plain_source(source);
  return source;
}

void check_plain(std::string_view saved) {
  std::string source(saved);
  const Repair repair = make_plain_source(source);
  REQUIRE(!source.contains('\r') && !source.starts_with(kByteOrderMark));
  if (repair == Repair::none) {
    std::string without_cr(saved);
    std::erase(without_cr, '\r');
    REQUIRE(source == without_cr);
  }
  if (!why_not_text(source).empty()) return REQUIRE(repair == Repair::for_all);
  REQUIRE(plain(source) == source);
  REQUIRE(plain(text(kByteOrderMark, with_line_ends(source, "\r\n"), "\x1A")) == source);
  REQUIRE(plain(with_line_ends(source, "\r")) == source);
}

// Nothing that comes before a directive may hide it.
void check_directives(std::string_view before) {
  std::string source = text(before, "\n\n#define PLANTED <one.h>\n#include \"two.h\"\n");
  join_spliced_lines(source);
  const std::vector<Operand> operands = included_by(source);
  REQUIRE(std::ranges::count(operands, "two.h", &Operand::name) > 0);
  for (const Operand& operand : operands) {
    if (operand.form != Operand::header) continue;
    const auto place = static_cast<std::size_t>(operand.name.data() - source.data());
    REQUIRE(source.at(place - 1) == (operand.quoted ? '"' : '<'));
    REQUIRE(source.at(place + operand.name.size()) == (operand.quoted ? '"' : '>'));
  }
  const Definition last = definitions_in(source).back();
  REQUIRE(last.macro == "PLANTED" && last.value.name == "one.h");
}

}  // namespace

void check(std::string_view input) {
  check_plain(input);
  check_directives(input);
  // These see the input's own end, where a read too far shows.
  for (const Definition& definition : definitions_in(input)) words_of(definition.value.name);
  included_by(input);
  clock_macro(input);
  const KindProbe probe(input);
  Program program{.kernels = {{"k", {}, {Parameter()}}}};
  if (!probe.appendix().empty()) probe.apply(input, program);
}

}  // namespace gpushim::fuzz
