#include "link.hpp"

#include <lld/Common/Driver.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>
#include <limits>

#include "support/error.hpp"
#include "support/process.hpp"

LLD_HAS_DRIVER(elf)

namespace gpushim::hostc {
namespace {

// lld writes either to a new file beside its output or to standard output.
class CaptureOutput {
 public:
  explicit CaptureOutput(const Descriptor& file) : saved_(dup(STDOUT_FILENO)) { dup2(file.get(), STDOUT_FILENO); }
  ~CaptureOutput() {
    llvm::outs().flush();
    dup2(saved_.get(), STDOUT_FILENO);
  }

 private:
  Descriptor saved_;
};

template <class Record>
Record record_at(const std::string& image, size_t offset) {
  Record record;
  std::memcpy(&record, &image.at(offset), sizeof record);
  return record;
}

// lld records a library as needed only if it can read it, but records any name as auxiliary.
void make_auxiliaries_needed(std::string& image) {
  using namespace llvm::ELF;
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  for (size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = record_at<Elf64_Phdr>(image, header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_DYNAMIC) continue;
    for (size_t at = segment.p_offset; at < segment.p_offset + segment.p_filesz; at += sizeof(Elf64_Dyn)) {
      auto entry = record_at<Elf64_Dyn>(image, at);
      if (entry.d_tag == DT_AUXILIARY) entry.d_tag = DT_NEEDED;
      std::memcpy(&image[at], &entry, sizeof entry);
    }
  }
}

}  // namespace

std::string link_image(const std::string& object, const std::vector<std::string>& libraries) {
  const Descriptor input = memory_file(object);
  const Descriptor output = memory_file();
  const std::string path = text("/proc/self/fd/", input.get());
  std::vector<const char*> arguments = {"ld.lld", "--shared", "--threads=1", "--eh-frame-hdr",
                                        "-znow",  "-o",       "-",           path.c_str()};
  for (const std::string& library : libraries) arguments.insert(arguments.end(), {"--auxiliary", library.c_str()});
  {
    const CaptureOutput capture(output);
    if (lld::lldMain(arguments, llvm::errs(), llvm::errs(), {{lld::Gnu, &lld::elf::link}}).retCode != 0) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, "the kernels did not link");
    }
  }
  lseek(output.get(), 0, SEEK_SET);
  std::string image = read_all(output, "the image", std::numeric_limits<uint32_t>::max());
  make_auxiliaries_needed(image);
  return image;
}

}  // namespace gpushim::hostc
