// gpushim inspect. It runs none of the bundle's code.
#include <algorithm>

#include "commands.hpp"
#include "compile/bundle.hpp"
#include "compile/image.hpp"
#include "compile/names.hpp"
#include "json.hpp"

namespace gpushim::command {
namespace {

// An image may not tell a pointer from an integer, and the mangled name often does.
std::vector<std::string> kinds_of(const KernelInfo& kernel) {
  constexpr std::pair<Kind, const char*> kNames[] = {
      {kInteger, "integer"}, {kFloat, "float"}, {kPointer, "pointer"}, {kStruct, "struct"}};
  std::vector<Parameter> parameters = kernel.parameters;
  narrow_kinds(parameters, kernel.symbol);
  std::vector<std::string> all;
  for (const Parameter& parameter : parameters) {
    std::vector<std::string> names;
    for (const auto& [kind, name] : kNames) {
      if ((parameter.kinds & kind) != 0) names.emplace_back(name);
    }
    all.push_back(join(names, " or "));
  }
  return all;
}

Json kernels_as_json(const Program& program) {
  Json kernels = Json::array();
  for (const KernelInfo& kernel : program.kernels) {
    const std::vector<std::string> kinds = kinds_of(kernel);
    Json parameters = Json::array();
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      parameters.push_back(
          {{"offset", kernel.parameters[i].offset}, {"bytes", kernel.parameters[i].size}, {"kind", kinds[i]}});
    }
    kernels.push_back({{"name", source_name(kernel.symbol)},
                       {"signature", signature(kernel.symbol)},
                       {"symbol", kernel.symbol},
                       {"expressions", kernel.expressions},
                       {"parameters", parameters}});
  }
  return kernels;
}

std::vector<std::string> variables_of(const Program& program) {
  std::vector<std::string> names(program.globals.size());
  std::ranges::transform(program.globals, names.begin(), source_name);
  std::ranges::sort(names);
  return names;
}

std::string contents_as_text(Program program) {
  std::ranges::sort(program.kernels, {}, &KernelInfo::symbol);
  std::string lines;
  for (const KernelInfo& kernel : program.kernels) {
    lines += text("  kernel ", signature(kernel.symbol), "\n");
    for (const std::string& expression : kernel.expressions) lines += text("    also named ", expression, "\n");
    const std::vector<std::string> kinds = kinds_of(kernel);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      lines += text("    parameter ", i + 1, ": ", kinds[i], ", ", counted(kernel.parameters[i].size, "byte"),
                    " at offset ", kernel.parameters[i].offset, "\n");
    }
  }
  for (const std::string& name : variables_of(program)) lines += text("  variable ", name, "\n");
  return lines;
}

void print_as_json(const Bundle& bundle, std::size_t bytes) {
  Json entries = Json::array();
  for (const Bundle::Entry& entry : bundle.entries()) {
    const Program program = entry.program();
    entries.push_back({{"target", program.target},
                       {"compiler", entry.origin},
                       {"bytes", program.image.size()},
                       {"kernels", kernels_as_json(program)},
                       {"variables", variables_of(program)}});
  }
  print_json({{"format", bundle.version()}, {"bytes", bytes}, {"entries", entries}});
}

// Targets whose kernels are alike share one listing.
void print_as_text(const Bundle& bundle, std::size_t bytes) {
  std::string lines = text("gpushim bundle, format ", bundle.version(), ", ", readable_bytes(bytes), "\n");
  std::vector<std::pair<std::string, std::vector<std::string>>> listings;
  for (const Bundle::Entry& entry : bundle.entries()) {
    const Program program = entry.program();
    lines += text("  ", entry.target, ": ", readable_bytes(program.image.size()), ", from ", entry.origin, "\n");
    const std::string contents = contents_as_text(program);
    auto alike = std::ranges::find_if(listings, [&](const auto& listing) { return listing.first == contents; });
    if (alike == listings.end()) alike = listings.insert(alike, {contents, {}});
    alike->second.push_back(program.target);
  }
  for (const auto& [contents, targets] : listings) lines += text("\n", join(targets), ":\n", contents);
  std::cout << lines;
}

}  // namespace

void inspect(const std::string& path, bool as_json) {
  const std::string bytes = read_image_file(path);
  try {
    (as_json ? print_as_json : print_as_text)(Bundle(bytes), bytes.size());
  } catch (const Error& error) {
    fail(error.status(), path, ": ", error.what());
  }
}

}  // namespace gpushim::command
