#include "compile/kind_probe.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "compile/letters.hpp"
#include "compile/names.hpp"
#include "support/text.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kLongestHead = 1024;
constexpr std::string_view kSymbolPrefix = "_ZN13gpushim_probeILi";

// The name in `__global__ void __launch_bounds__(64) name(`; empty if that is not what `head` starts with.
std::string_view declared_name(std::string_view head) {
  head = head.substr(0, kLongestHead);
  head = head.substr(0, head.find_first_of("{;#"));
  for (std::size_t open = head.find('('); open != std::string_view::npos; open = head.find('(', open + 1)) {
    const std::size_t end = head.find_last_not_of(" \t\r\n", open - 1) + 1;
    std::size_t begin = end;
    while (begin > 0 && in_identifier(head[begin - 1])) --begin;
    const std::string_view word = head.substr(begin, end - begin);
    if (!word.starts_with("__")) return word;
  }
  return {};
}

}  // namespace

KindProbe::KindProbe(std::string_view source) {
  const std::size_t first = source.find("extern \"C\"");
  std::map<std::string_view, int> declarations;
  for (std::size_t at = source.find("__global__", first), after = first; at != std::string_view::npos;
       after = at + 1, at = source.find("__global__", after)) {
    std::string_view before = source.substr(after, at - after);
    before.remove_prefix(before.find_last_of(";}") + 1);
    const std::string_view name = declared_name(source.substr(at));
    if (name.empty()) continue;
    // Neither a template nor, as a second declaration may be, an overload has one type to ask for.
    declarations[name] += before.contains("template") ? 2 : 1;
  }
  for (const auto& [name, count] : declarations) {
    if (count == 1) names_.emplace_back(name);
  }
}

std::string KindProbe::appendix() const {
  if (names_.empty()) return "";
  std::string code =
      "\n\ntemplate <int, class> struct gpushim_probe;\n"
      "template <int gpushim_n, class... gpushim_T> struct gpushim_probe<gpushim_n, void(gpushim_T...)> {\n"
      "  static __attribute__((used)) __device__ __noinline__ void gpushim_parameters(gpushim_T...) {}\n"
      "};\n"
      "namespace gpushim_absent {}\n"
      "using namespace gpushim_absent;\n";
  // `::name` finds the stand-in only if the kernel is not there, as when it is in a comment or under #if 0.
  for (std::size_t i = 0; i < names_.size(); ++i) {
    code += text("namespace gpushim_absent { __device__ void ", names_[i], "(); }\ntemplate struct gpushim_probe<", i,
                 ", decltype(::", names_[i], ")>;\n");
  }
  return code;
}

void KindProbe::apply(std::string_view ptx, Program& program) const {
  const std::string definition = text(".func ", kSymbolPrefix);
  std::vector<std::string_view> symbols;
  for (std::size_t at = ptx.find(definition); at != std::string_view::npos; at = ptx.find(definition, at + 1)) {
    const std::size_t begin = ptx.find('_', at);
    symbols.push_back(ptx.substr(begin, ptx.find_first_of("(\n", begin) - begin));
  }
  apply(symbols, program);
}

void KindProbe::apply(std::span<const std::string_view> symbols, Program& program) const {
  std::vector<std::string_view> probes(names_.size());
  for (const std::string_view symbol : symbols) {
    if (!symbol.starts_with(kSymbolPrefix)) continue;
    std::size_t index = names_.size();
    std::from_chars(symbol.data() + kSymbolPrefix.size(), symbol.data() + symbol.size(), index);
    if (index < names_.size()) probes[index] = symbol;
  }
  for (KernelInfo& kernel : program.kernels) {
    const auto name = std::ranges::lower_bound(names_, kernel.symbol);
    if (name == names_.end() || *name != kernel.symbol) continue;
    narrow_kinds(kernel.parameters, std::string(probes[name - names_.begin()]));
  }
}

}  // namespace gpushim
