#include "support/program.hpp"

#include "support/bytes.hpp"
#include "support/pages.hpp"

namespace gpushim {
namespace {

void put_strings(std::string& out, const std::vector<std::string>& strings) {
  put<std::uint64_t>(out, strings.size());
  for (const std::string& string : strings) put_string(out, string);
}

std::vector<std::string> take_strings(Reader& in) {
  std::vector<std::string> strings;
  for (auto left = in.take<std::uint64_t>(); left > 0; --left) strings.emplace_back(in.take_string());
  return strings;
}

}  // namespace

std::string encode(const Program& program) {
  std::string out;
  put_string(out, program.target);
  put<std::uint64_t>(out, program.kernels.size());
  for (const KernelInfo& kernel : program.kernels) {
    put_string(out, kernel.symbol);
    put_strings(out, kernel.expressions);
    put<std::uint64_t>(out, kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters) {
      put(out, parameter.offset);
      put(out, parameter.size);
      put(out, parameter.kinds);
    }
  }
  put_strings(out, program.globals);
  put_string(out, program.image);
  return out;
}

Program decode_program(std::string_view bytes) {
  Reader in(bytes, "the compiled program");
  Program program;
  program.target = in.take_string();
  for (auto kernels = in.take<std::uint64_t>(); kernels > 0; --kernels) {
    KernelInfo& kernel = program.kernels.emplace_back();
    kernel.symbol = in.take_string();
    kernel.expressions = take_strings(in);
    for (auto parameters = in.take<std::uint64_t>(); parameters > 0; --parameters) {
      kernel.parameters.push_back({in.take<std::uint32_t>(), in.take<std::uint32_t>(), in.take<std::uint8_t>()});
    }
  }
  program.globals = take_strings(in);
  const std::string_view image = in.take_string();
  reserve_pages(program.image, image.size());
  program.image = image;
  if (!in.done()) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the compiled program is damaged: it has bytes after its end");
  return program;
}

}  // namespace gpushim
