// Names the libraries that are opened at run time, for packaging tools, in systemd's "dlopen() metadata" format.
#include <elf.h>

namespace {

#define GPUSHIM_OPTIONAL_LIBRARIES                                                                \
  R"([{"feature":"cuda","description":"Runs kernels on NVIDIA GPUs","priority":"suggested",)"     \
  R"("soname":["libcuda.so.1"]},)"                                                                \
  R"({"feature":"nvrtc","description":"Compiles source for NVIDIA GPUs","priority":"suggested",)" \
  R"("soname":["libnvrtc.so.14","libnvrtc.so.13","libnvrtc.so.12","libnvrtc.so.11.2"]},)"         \
  R"({"feature":"hip","description":"Runs kernels on AMD GPUs","priority":"suggested",)"          \
  R"("soname":["libamdhip64.so.7","libamdhip64.so.6","libamdhip64.so.5"]},)"                      \
  R"({"feature":"hiprtc","description":"Compiles source for AMD GPUs","priority":"suggested",)"   \
  R"("soname":["libhiprtc.so.7","libhiprtc.so.6","libamdhip64.so.5"]}])"

constexpr Elf64_Word kDlopenMetadata = 0x407c0c0a;

struct Note {
  Elf64_Nhdr header{sizeof owner, sizeof json, kDlopenMetadata};
  char owner[4] = "FDO";
  char json[sizeof GPUSHIM_OPTIONAL_LIBRARIES] = GPUSHIM_OPTIONAL_LIBRARIES;
};

[[gnu::used, gnu::section(".note.dlopen"), gnu::aligned(4)]] constexpr Note kNote;

}  // namespace
