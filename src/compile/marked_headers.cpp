#include "compile/marked_headers.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <deque>

#include "compile/directives.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

constexpr std::string_view kMark = "\xEF\xBB\xBF";

struct File {
  std::string path;
  std::string contents;
  std::pair<dev_t, ino_t> identity;
};

// The user's file that a directive in `includer` names.
std::optional<File> resolve(std::string_view name, const File& includer, const Options& options) {
  std::vector<std::string> folders = options.folders;
  folders.insert(folders.begin(), folder_of(includer.path));
  for (const std::string& folder : folders) {
    const std::string path = name.starts_with('/') ? std::string(name) : text(folder, "/", name);
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      return File{path, "", {status.st_dev, status.st_ino}};
  }
  return std::nullopt;
}

std::string line_directive(std::string_view path) {
  std::string line = "#line 1 \"";
  for (const char letter : path) {
    if (letter == '"' || letter == '\\') line += '\\';
    line += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return line + "\"\n";
}

}  // namespace

std::map<std::string, std::string> headers_without_marks(const std::string& source, const Options& options) {
  std::deque<File> files = {{options.file_name(), source, {}}};
  std::map<std::string, std::string> headers;
  std::string marked;
  std::string ambiguous;
  for (std::size_t done = 0; done < files.size();) {
    const File& includer = files[done++];
    std::string joined = includer.contents;
    join_spliced_lines(joined);
    for (const Operand& operand : included_by(joined)) {
      auto file = operand.form == Operand::header ? resolve(operand.name, includer, options) : std::nullopt;
      if (!file) continue;
      // Each spelling leads to one copy, so that #pragma once still works.
      const auto index = std::ranges::find(files, file->identity, &File::identity) - files.begin();
      const std::string copy = text("gpushim-header-", index);
      const std::string forward = text("#include \"", copy, "\"\n");
      if (headers.emplace(operand.name, forward).first->second != forward) ambiguous = operand.name;
      if (index < std::ssize(files)) continue;
      file->contents = read_file(file->path, kMaxSourceBytes);
      if (file->contents.starts_with(kMark)) {
        file->contents.erase(0, kMark.size());
        marked = file->path;
      }
      headers[copy] = line_directive(file->path) + file->contents;
      files.push_back(std::move(*file));
    }
  }
  if (marked.empty()) return {};
  if (ambiguous.empty()) return headers;
  fail(GPUSHIM_ERROR_COMPILE_FAILED, marked, " starts with a byte-order mark, which NVRTC cannot read while \"",
       ambiguous, "\" names two different headers; save it without the mark");
}

}  // namespace gpushim
