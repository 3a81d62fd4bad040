#include "prelude_parts.hpp"

#include <algorithm>

#include "compile/standard_headers.hpp"
#include "support/text.hpp"

namespace gpushim::hostc {
namespace {

struct Part {
  const char* guard;                    // as prelude.h tests it
  std::vector<std::string_view> marks;  // each name that the part declares holds one of these
};

// Whether names may come from elsewhere than this text: from pasted tokens or from the user's own headers.
bool may_hide_names(std::string_view code) {
  if (code.contains("##")) return true;
  const std::vector<EmbeddedFile> standard = standard_headers();
  for (size_t at = code.find("include"); at != std::string_view::npos; at = code.find("include", at + 1)) {
    const auto is_included = [&](const EmbeddedFile& header) {
      return code.substr(at).starts_with(text("include <", header.name, ">"));
    };
    if (std::ranges::none_of(standard, is_included)) return true;
  }
  return false;
}

}  // namespace

std::string include_prelude(std::string_view source, const Options& options) {
  const std::vector<Part> parts = {
      {"ATOMICS", {"atomic"}},
      {"ROUNDING", {"_rn", "_rz", "_ru", "_rd"}},
      {"SPECIAL_FUNCTIONS", {"sinpi", "cospi", "bessel", "erf", "normcdf"}},
      {"WARP", {"__shfl", "__ballot", "__any", "__all", "__activemask", "__uni", "__match", "__reduce", "__syncwarp"}},
  };
  const std::string code = text(source, " ", join(options.macros), " ", join(options.kernels));
  // A folder of the user's may hold a header with a standard name.
  const bool all = may_hide_names(code) || join(options.clang_flags).contains("-include") ||
                   (code.contains("include") && join(options.clang_flags).contains("-I"));
  std::string lines;
  for (const Part& part : parts) {
    if (all || std::ranges::any_of(part.marks, [&](std::string_view mark) { return code.contains(mark); })) continue;
    lines += text("#define __GPUSHIM_WITHOUT_", part.guard, "\n");
  }
  return lines + "#include \"gpushim-prelude/prelude.h\"\n";
}

std::vector<std::pair<std::string, std::string>> refused_headers() {
  std::vector<std::pair<std::string, std::string>> headers = {
      {"cooperative_groups.h", "cooperative groups and their grid-wide sync"},
      {"cuda_bf16.h", "16-bit floating point"},
      {"cuda_fp16.h", "16-bit floating point"},
      {"mma.h", "tensor cores"},
  };
  for (auto& [name, what] : headers) what = text("#error the host back end does not support ", what, "\n");
  return headers;
}

}  // namespace gpushim::hostc
