#include "output.hpp"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/error.hpp"
#include "support/files.hpp"

namespace gpushim::command {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& name, const std::string& reason) {
  fail(GPUSHIM_ERROR_FILE, "cannot write ", name, ": ", reason);
}

// As compilers write it, with ':' escaped too. What is refused would end the rule or start a recipe.
std::string escaped(const std::string& path) {
  if (path.find_first_of("\r\n\t;") != std::string::npos || path.ends_with('\\')) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "a depfile cannot name '", path,
         "', since it has a line break, a tab, a semicolon or a final backslash");
  }
  std::string out;
  std::size_t backslashes = 0;
  for (const char letter : path) {
    if (letter == ' ') out.append(backslashes, '\\');
    if (letter == ' ' || letter == '#' || letter == ':') out += '\\';
    if (letter == '$') out += '$';
    out += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return out;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path) {
  if (path.empty()) fail(GPUSHIM_ERROR_INVALID_VALUE, "the name of an output is empty");
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status)) refuse(name_, "it is a folder");
  const fs::path target = fs::canonical(path, ignored);
  in_place_ = fs::is_other(status) || (target.empty() && fs::is_symlink(path, ignored));
  path_ = in_place_ || target.empty() ? path : target.string();
  if (!in_place_ && access(folder_of(path_).c_str(), W_OK) != 0) refuse(name_, system_error_text());
}

void OutputFile::write(std::string_view contents) const {
  if (in_place_) {
    if (!(std::ofstream(path_, std::ios::binary) << contents << std::flush)) refuse(name_, system_error_text());
    return;
  }
  const mode_t mask = umask(0);
  umask(mask);
  std::string draft = folder_of(path_) + "/.gpushim-XXXXXX";
  const Descriptor file(mkstemp(draft.data()));
  if (file && write_all(file, contents) && fchmod(file.get(), DEFFILEMODE & ~mask) == 0 && fsync(file.get()) == 0 &&
      rename(draft.c_str(), path_.c_str()) == 0) {
    return;
  }
  const std::string reason = system_error_text();
  if (file) unlink(draft.c_str());
  refuse(name_, reason);
}

std::string depfile_text(const std::string& target, const std::vector<std::string>& inputs) {
  std::string out = escaped(target) + ":";
  for (const std::string& input : inputs) out += " \\\n  " + escaped(input);
  return out + "\n";
}

}  // namespace gpushim::command
