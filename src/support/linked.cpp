#include "support/linked.hpp"

#include <elf.h>
#include <fcntl.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>

#include "support/files.hpp"

namespace gpushim {
namespace {

// Fewer than `count` if the file ends first.
template <class T>
std::vector<T> read_at(const Descriptor& file, std::uint64_t offset, std::uint64_t count) {
  std::vector<T> items(std::min<std::uint64_t>(count, PATH_MAX));
  const ssize_t got = pread(file.get(), items.data(), items.size() * sizeof(T), static_cast<off_t>(offset));
  items.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)) / sizeof(T));
  return items;
}

std::vector<std::string> split_run_path(std::string_view list, const std::string& origin) {
  constexpr std::string_view kOrigin = "$ORIGIN";
  std::vector<std::string> folders;
  for (std::size_t from = 0; from < list.size();) {
    const std::size_t end = std::min(list.find(':', from), list.size());
    std::string& folder = folders.emplace_back(list.substr(from, end - from));
    if (folder.starts_with(kOrigin)) folder.replace(0, kOrigin.size(), origin);
    from = end + 1;
  }
  return folders;
}

}  // namespace

Linked read_linked(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const auto header = read_at<Elf64_Ehdr>(file, 0, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG "\2", SELFMAG + 1) != 0) return {};
  const auto segments = read_at<Elf64_Phdr>(file, header[0].e_phoff, header[0].e_phnum);
  const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &Elf64_Phdr::p_type);
  if (dynamic == segments.end()) return {};
  const auto tags = read_at<Elf64_Dyn>(file, dynamic->p_offset, dynamic->p_filesz / sizeof(Elf64_Dyn));
  const auto strings = std::ranges::find(tags, DT_STRTAB, &Elf64_Dyn::d_tag);
  if (strings == tags.end()) return {};
  const auto holder = std::ranges::find_if(segments, [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && strings->d_un.d_ptr - segment.p_vaddr < segment.p_filesz;
  });
  if (holder == segments.end()) return {};

  Linked linked;
  for (const Elf64_Dyn& tag : tags) {
    if (tag.d_tag != DT_NEEDED && tag.d_tag != DT_RUNPATH && tag.d_tag != DT_RPATH) continue;
    const std::uint64_t offset = strings->d_un.d_ptr - holder->p_vaddr + holder->p_offset + tag.d_un.d_val;
    const auto letters = read_at<char>(file, offset, tag.d_tag == DT_NEEDED ? NAME_MAX : PATH_MAX);
    const std::string value(letters.begin(), std::ranges::find(letters, '\0'));
    if (tag.d_tag == DT_NEEDED) {
      linked.libraries.push_back(value);
    } else {
      linked.run_path = split_run_path(value, folder_of(path));
    }
  }
  return linked;
}

}  // namespace gpushim
