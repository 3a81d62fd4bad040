#include "compile/image.hpp"

#include <elf.h>

namespace gpushim {
namespace {

Program describe(std::string& image) {
  if (image.starts_with("\x50\xED\x55\xBA")) return describe_fatbin(image);
  if (image.starts_with(kOffloadBundleMagic)) return describe_offload_bundle(image);
  if (image.starts_with("CCOB")) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image is a compressed offload bundle; build it with --no-offload-compress");
  }
  if (image.starts_with(ELFMAG)) {
    const auto machine = Reader(image, "the image").at<Elf64_Ehdr>(0).e_machine;
    if (machine == EM_CUDA) return describe_cubin(image);
    if (machine == EM_AMDGPU) return describe_code_object(image);
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image is an ELF file for machine ", machine, ", not GPU code");
  }
  if (image.starts_with("\xEF\xBB\xBF")) image.erase(0, 3);
  image.erase(image.find_last_not_of('\0') + 1);
  if (image.find('\0') != std::string::npos || image.find(".version") == std::string::npos) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the image (", readable_bytes(image.size()),
         ") is not PTX, a cubin, a fatbin, an AMD code object or a bundle",
         image.find("__global__") == std::string::npos ? "" : "; for source, use gpushim_module_compile");
  }
  return describe_ptx(image);
}

}  // namespace

Program read_image(std::string image) {
  Program program = describe(image);
  program.image = std::move(image);
  return program;
}

}  // namespace gpushim
