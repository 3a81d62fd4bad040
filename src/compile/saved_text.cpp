#include "compile/saved_text.hpp"

#include <algorithm>
#include <cstring>

#include "compile/letters.hpp"
#include "compile/limits.hpp"
#include "support/files.hpp"

namespace gpushim {
namespace {

using namespace std::string_view_literals;

// Goes to each `mark`, and removes as many letters from there on as `count` says for that place.
template <class Count>
void erase_at_each(std::string& text, char mark, const Count& count) {
  std::size_t kept = text.find(mark);
  if (kept == kNowhere) return;
  for (std::size_t at = kept; at < text.size();) {
    const std::size_t next = std::min(text.find(mark, at + 1), text.size());
    at += count(at);
    std::memmove(&text[kept], &text[at], next - at);
    kept += next - at;
    at = next;
  }
  text.resize(kept);
}

}  // namespace

Repair make_plain(std::string& text) {
  Repair repair = Repair::none;
  std::size_t start = 0;
  while (text.compare(start, kByteOrderMark.size(), kByteOrderMark) == 0) start += kByteOrderMark.size();
  if (start > 0) repair = Repair::for_nvrtc;
  text.erase(0, start);

  erase_at_each(text, '\r', [&](std::size_t at) {
    if (text[at + 1] == '\n') return 1;
    text[at] = '\n';
    repair = Repair::for_nvrtc;
    return 0;
  });

  const std::size_t end = text.find_first_of("\0\x1A"sv, text.find_last_not_of("\0\x1A\n \t"sv) + 1);
  // Nothing but NULs is what a crash leaves of a file, and must not pass for an empty one.
  if (end != kNowhere && !text.starts_with('\0')) text.resize(end);
  return end != kNowhere || text.contains('\0') ? Repair::for_all : repair;
}

Repair make_plain_source(std::string& text) {
  Repair repair = make_plain(text);
  const std::size_t last = text.find_last_not_of(" \t");
  if (last != kNowhere && text[last] == '\\') {
    text += '\n';
    repair = Repair::for_all;
  }
  const std::size_t size = text.size();
  erase_at_each(text, '\\', [&](std::size_t at) -> std::size_t {
    const std::size_t after = text.find_first_not_of(" \t", at + 1);
    if (after == kNowhere || text[after] != '\n') return 0;
    text[after - 1] = '\\';
    return after - 1 - at;
  });
  const bool continues = text.ends_with("\\\n");
  if (continues || text.size() != size) repair = std::max(repair, Repair::for_nvrtc);
  if (continues) text += '\n';
  return repair;
}

std::string why_not_text(std::string_view plain) {
  const std::size_t at = plain.find('\0');
  if (at == kNowhere) return "";
  return text("has a NUL byte in line ", std::count(plain.begin(), plain.begin() + at, '\n') + 1,
              ", so it is UTF-16 or not text; save it as UTF-8");
}

std::string clean_source(std::string source, const std::string& name) {
  if (source.size() > kMaxSourceBytes) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, name, " is larger than the limit of ", readable_bytes(kMaxSourceBytes));
  }
  make_plain_source(source);
  if (const std::string why = why_not_text(source); !why.empty()) fail(GPUSHIM_ERROR_INVALID_VALUE, name, " ", why);
  return source;
}

std::string read_header(const std::string& path) {
  std::string contents = read_file(path, kMaxHeaderBytes);
  make_plain_source(contents);
  const std::string why = why_not_text(contents);
  return why.empty() ? contents : text("#error \"this header ", why, "\"\n");
}

std::string line_one_of(std::string_view path) {
  std::string line = "#line 1 \"";
  for (const char letter : path) {
    if (letter == '"' || letter == '\\' || letter == '?') line += '\\';  // two question marks may start a trigraph
    line += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return line + "\"\n";
}

}  // namespace gpushim
