// The stored value is a series of records, each a string that holds: the path, the version and the digest of a file,
// then for each header that it names a byte that tells quotes from brackets, and the name.
#include "compile/toolkit_notes.hpp"

#include <ctime>

#include "compile/cache.hpp"
#include "compile/limits.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

constexpr const char* kWhat = "the cache's notes on headers";

// Longer than the tick of any file system's clock.
constexpr std::time_t kSettledSeconds = 2;

std::string read_record(const std::string& path, const std::string& version) {
  std::string contents = read_file(path, kMaxHeaderBytes);
  std::string record;
  put_string(record, path);
  put_string(record, version);
  record += Digest(contents).bytes();
  join_spliced_lines(contents);
  for (const Operand& operand : included_by(contents)) {
    // These headers wrap __has_include in macros, and test only for each other.
    if (operand.form != Operand::header) continue;
    put<std::uint8_t>(record, operand.quoted ? 1 : 0);
    put_string(record, operand.name);
  }
  return record;
}

// Of the file that the record is about.
std::string_view noted_version(std::string_view record) {
  Reader in(record, kWhat);
  in.take_string();
  return in.take_string();
}

}  // namespace

std::string version_of(const struct statx& status) {
  std::string version;
  put(version, status.stx_ino);
  put(version, status.stx_size);
  for (const statx_timestamp& time : {status.stx_mtime, status.stx_ctime}) {
    put(version, time.tv_sec);
    put(version, time.tv_nsec);
  }
  return version;
}

ToolkitNotes::ToolkitNotes(std::string key)
    : key_("headers " + std::move(key)), stored_(find_cached(key_).value_or("")) {
  for (Reader in(stored_, kWhat); !in.done();) {
    const std::string_view record = in.take_string();
    by_path_[Reader(record, kWhat).take_string()] = record;
  }
}

ToolkitNotes::Note ToolkitNotes::about(const std::string& path, const struct statx& status) {
  const std::string version = version_of(status);
  const auto found = by_path_.find(path);
  const bool known = found != by_path_.end() && noted_version(found->second) == version;
  const std::string_view record = known ? found->second : fresh_.emplace_back(read_record(path, version));
  if (known || std::time(nullptr) - status.stx_ctime.tv_sec > kSettledSeconds) {
    to_keep_.push_back(record);
    changed_ = changed_ || !known;
  }

  Reader in(record, kWhat);
  in.take_string();
  in.take_string();
  Note note{in.take(Digest::kBytes)};
  while (!in.done()) {
    const bool quoted = in.take<std::uint8_t>() != 0;
    note.includes.push_back({Operand::header, in.take_string(), quoted});
  }
  return note;
}

void ToolkitNotes::store() const {
  if (!changed_) return;
  std::string value;
  for (const std::string_view record : to_keep_) put_string(value, record);
  replace_cached(key_, std::move(value));
}

}  // namespace gpushim
