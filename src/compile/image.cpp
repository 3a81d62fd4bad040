#include "compile/image.hpp"

#include <elf.h>

#include <algorithm>

#include "compile/bundle.hpp"
#include "compile/letters.hpp"
#include "compile/saved_text.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

constexpr std::string_view kFatbinMagic = "\x50\xED\x55\xBA";
constexpr std::string_view kCompressedBundleMagic = "CCOB";
constexpr std::string_view kNoImage = "is not PTX, a cubin, a fatbin, an AMD code object or a bundle";

Program describe_elf(std::string_view image) {
  const auto machine = Reader(image, "the image").at<Elf64_Ehdr>(0).e_machine;
  if (machine == EM_CUDA) return describe_cubin(image);
  if (machine == EM_AMDGPU) return describe_code_object(image);
  fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image is an ELF file for machine ", machine, ", not GPU code");
}

bool is_utf16_ptx(std::string_view image) { return image.contains(std::string_view(".\0v\0e\0r\0s\0i\0o\0n", 15)); }

[[noreturn]] void refuse(const std::string& name, std::string_view image) {
  if (is_utf16_ptx(image)) fail(GPUSHIM_ERROR_INVALID_IMAGE, name, " is PTX in UTF-16; save it as UTF-8");
  fail(GPUSHIM_ERROR_INVALID_IMAGE, name, " ", kNoImage,
       image.contains("__global__") ? "; for source, use gpushim_module_compile" : "");
}

Program describe_text(std::string& image) {
  const std::size_t bytes = image.size();
  make_plain(image);
  if (!image.contains(".version")) refuse(text("the image (", readable_bytes(bytes), ")"), image);
  if (const std::string why = why_not_text(image); !why.empty()) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the PTX ", why);
  Program program = describe_ptx(image);
  // What is left of these is in comments and file names, where the driver refuses them too.
  for (char& letter : image) letter = is_ascii(letter) ? letter : '?';
  return program;
}

Program describe(std::string& image) {
  if (image.starts_with(kFatbinMagic)) return describe_fatbin(image);
  if (image.starts_with(kOffloadBundleMagic)) return describe_offload_bundle(image);
  if (image.starts_with(kCompressedBundleMagic)) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image is a compressed offload bundle; build it with --no-offload-compress");
  }
  return image.starts_with(ELFMAG) ? describe_elf(image) : describe_text(image);
}

bool may_start_image(std::string_view start) {
  for (const std::string_view magic : {kFatbinMagic, kOffloadBundleMagic, kCompressedBundleMagic, {ELFMAG}}) {
    if (start.starts_with(magic)) return true;
  }
  if (Bundle::is_one(start)) return true;
  // PTX starts with a comment or a directive.
  const std::size_t first = start.find_first_not_of(text(kByteOrderMark, " \t\r\n\f\v"));
  return first == std::string_view::npos || start[first] == '/' || start[first] == '.';
}

}  // namespace

std::string read_image_file(const std::string& path) {
  return read_file(path, kMaxImageBytes, [&](std::string_view start) {
    if (!may_start_image(start)) refuse(path, start);
  });
}

Program read_image(std::string image) {
  Program program = describe(image);
  program.image = std::move(image);
  return program;
}

}  // namespace gpushim
