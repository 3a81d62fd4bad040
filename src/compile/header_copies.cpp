#include "compile/header_copies.hpp"

#include <sys/stat.h>

#include <deque>
#include <optional>

#include "compile/directives.hpp"
#include "compile/includes.hpp"
#include "compile/letters.hpp"
#include "support/process.hpp"

namespace gpushim {
namespace {

struct File {
  std::string path;
  std::size_t next_folder = 0;  // where its #include_next starts to search
  std::string copy;             // its name in memory
};

// The scanner also finds what only looks like a directive. In a string, that must stay as it is.
bool is_directive(std::string_view before_name) {
  std::string_view line = before_name.substr(before_name.rfind('\n') + 1);
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.starts_with('#') || line.find('"') == line.size() - 1 || !line.contains('"');
}

class Copier {
 public:
  Copier(const Options& options, std::map<std::string, std::string>& copies)
      : folders_(options.folders), source_folder_(folder_of(options.file_name())), copies_(copies) {}

  std::string rewritten(std::string_view code, const File& includer) {
    std::map<std::size_t, Operand> by_place;
    for (const Operand& operand : included_by(code)) {
      if (operand.form != Operand::header || operand.use == Operand::data) continue;
      by_place.emplace(operand.name.data() - code.data(), operand);
    }
    std::string out;
    std::size_t done = 0;
    for (const auto& [place, operand] : by_place) {
      const File* file = place > done && is_directive(code.substr(0, place)) ? find(operand, includer) : nullptr;
      if (file == nullptr) continue;
      out += text(code.substr(done, place - 1 - done), "\"", file->copy, "\"");
      done = place + operand.name.size() + 1;
    }
    return out += code.substr(done);
  }

  // A name that comes from a macro cannot be rewritten, so it gets a header that leads on to the copy.
  void forward(const Includes::Computed& computed) {
    const File* file = find({Operand::header, computed.name, computed.quoted}, {computed.includer});
    if (file == nullptr) return;
    if (forwarded_.try_emplace(computed.name, file).first->second != file) {
      copies_.erase(computed.name);  // it stands for two files, which NVRTC must find for itself
      forwarded_[computed.name] = nullptr;
    } else {
      copies_[computed.name] = text("#include \"", file->copy, "\"\n");
    }
  }

  void copy_all() {
    for (std::size_t done = 0; done < files_.size();) {
      const File& file = files_[done++];
      copies_[file.copy] = line_one_of(file.path) + rewritten(read_header(file.path), file);
    }
  }

 private:
  const File* find(const Operand& operand, const File& includer) {
    if (operand.name.starts_with('/')) return file_at(std::string(operand.name), 0);
    const bool next = operand.use == Operand::next;
    const File* file = nullptr;
    if (operand.quoted && !next) file = file_at(text(folder_of(includer.path), "/", operand.name), 0);
    for (std::size_t i = next ? includer.next_folder : 0; file == nullptr && i < folders_.size(); ++i) {
      file = file_at(text(folders_[i], "/", operand.name), i + 1);
    }
    // NVRTC, like hiprtc, looks in the source's folder too.
    if (file == nullptr && operand.quoted && !next) file = file_at(text(source_folder_, "/", operand.name), 0);
    return file;
  }

  // Each spelling leads to one copy, so that #pragma once still works.
  const File* file_at(const std::string& path, std::size_t next_folder) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
    const File*& file = by_identity_[{status.st_dev, status.st_ino}];
    if (file != nullptr) return file;
    // A copy that is named in the header's folder finds the neighbours whose names could not be foreseen.
    const std::string folder = path.find_first_of("\"\r\n") == kNowhere ? folder_of(path) + "/" : "";
    return file = &files_.emplace_back(File{path, next_folder, text(folder, "gpushim-header-", files_.size())});
  }

  const std::vector<std::string>& folders_;
  std::string source_folder_;
  std::map<std::string, std::string>& copies_;
  std::deque<File> files_;
  std::map<std::pair<dev_t, ino_t>, const File*> by_identity_;
  std::map<std::string, const File*> forwarded_;
};

}  // namespace

NvrtcCopies::NvrtcCopies(const std::string& original, const Options& options) : source(original) {
  const Includes includes = scan_own_includes(original, options);
  if (includes.repair == Repair::none) return;
  Copier copier(options, headers);
  source = copier.rewritten(original, {options.file_name()});
  for (const Includes::Computed& computed : includes.computed) copier.forward(computed);
  copier.copy_all();
}

ClangCopies::ClangCopies(const std::string& source, const Options& options) {
  for (const std::string& path : scan_own_includes(source, options).for_all) {
    if (path.contains(';')) continue;  // Clang would split the flag there
    const Descriptor& copy = files_.emplace_back(memory_file(read_header(path)));
    flags_.insert(flags_.end(), {"-remap-file", text(path, ";", real_path("/proc/self/fd"), "/", copy.get())});
  }
}

}  // namespace gpushim
