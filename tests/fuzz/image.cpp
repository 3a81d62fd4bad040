// PTX, cubins, fatbins, AMD code objects and offload bundles.
#include "compile/image.hpp"

#include <algorithm>

#include "compile/letters.hpp"
#include "compile/saved_text.hpp"
#include "fuzz.hpp"

namespace gpushim::fuzz {
namespace {

void check_ptx(const Program& program) {
  const std::string& ptx = program.image;
  REQUIRE(std::ranges::all_of(ptx, [](char letter) { return is_ascii(letter) && letter != '\0' && letter != '\r'; }));
  for (const KernelInfo& kernel : program.kernels) {
    std::uint64_t end = 0;
    for (const Parameter& parameter : kernel.parameters) {
      REQUIRE(parameter.offset >= end && parameter.size > 0);
      end = std::uint64_t{parameter.offset} + parameter.size;
    }
  }
  REQUIRE(read_image(text(kByteOrderMark, with_line_ends(ptx, "\r\n"), "\x1A")) == program);
}

}  // namespace

void check(std::string_view input) {
  const auto program = unless_refused(GPUSHIM_ERROR_INVALID_IMAGE, [&] { return read_image(std::string(input)); });
  if (!program) return;
  REQUIRE(decode_program(encode(*program)) == *program);
  if (!std::string_view("\x50_\x7F").contains(input[0])) return check_ptx(*program);
  REQUIRE(program->image == input);
}

}  // namespace gpushim::fuzz
