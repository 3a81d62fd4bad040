#include "core/profile_report.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>

#include "support/bytes.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

namespace gpushim::profile {
namespace {

// With three decimals and a point, whatever the program's locale.
std::string decimal(double value) {
  const auto thousandths = static_cast<std::uint64_t>(std::llround(std::max(value, 0.0) * 1000));
  return text(thousandths / 1000, ".", std::to_string(1000 + thousandths % 1000).substr(1));
}

std::string quoted(std::string_view name) {
  std::string out = "\"";
  for (const unsigned char letter : name) {
    if (letter >= ' ' && letter != '"' && letter != '\\') {
      out += static_cast<char>(letter);
    } else {
      out += text("\\u00", letter >> 4U) + "0123456789abcdef"[letter & 15U];
    }
  }
  return out + '"';
}

std::string columns(std::initializer_list<std::string> cells, std::string_view name) {
  std::string line;
  for (const std::string& cell : cells) line += std::string(12 - std::min<std::size_t>(cell.size(), 11), ' ') + cell;
  return text(line, "  ", name, "\n");
}

}  // namespace

void Report::open_trace(std::string path) {
  if (const auto rank = world_rank()) {
    const std::size_t dot = path.find_last_of("./");
    path.insert(dot != std::string::npos && path[dot] == '.' ? dot : path.size(), text(".", *rank));
  }
  file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file_) fail(GPUSHIM_ERROR_FILE, "cannot write ", path, " for GPUSHIM_PROFILE: ", system_error_text());
  path_ = std::move(path);
  rank_ = world_rank().value_or(0);
  unwritten_ =
      text(R"([{"ph":"M","name":"process_name","pid":)", rank_ + 1, R"(,"args":{"name":"rank )", rank_, "\"}}");
}

void Report::add(const Span& span) {
  Total& total = totals_[span.category][span.name];
  ++total.calls;
  total.bytes += span.bytes;
  total.duration += span.duration;
  if (file_) trace(span);
}

void Report::trace(const Span& span) {
  const auto [track, is_new] = tracks_.try_emplace(span.track, tracks_.size() + 1);
  const std::string start = text(",\n{\"pid\":", rank_ + 1, ",\"tid\":", track->second);
  if (is_new) unwritten_ += text(start, R"(,"ph":"M","name":"thread_name","args":{"name":)", quoted(span.track), "}}");
  unwritten_ += text(start, R"(,"ph":"X","cat":")", span.category, R"(","name":)", quoted(span.name),
                     ",\"ts\":", decimal(span.start), ",\"dur\":", decimal(span.duration),
                     span.bytes != 0 ? text(R"(,"args":{"bytes":)", span.bytes, "}}") : "}");
  if (unwritten_.size() > 64 * kKiB) write_out();
}

void Report::write_out() {
  for (std::string_view rest = unwritten_; !rest.empty() && file_;) {
    if (const ssize_t written = write(file_.get(), rest.data(), rest.size()); written >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      log(GPUSHIM_LOG_WARNING, "the trace ", path_, " is incomplete: ", system_error_text());
      file_ = Descriptor();
    }
  }
  unwritten_.clear();
}

std::string Report::finish() {
  unwritten_ += "]\n";
  write_out();
  std::string table;
  for (const char* category : {"kernel", "copy", "compile", "range"}) {
    const bool copies = std::string_view(category) == "copy";
    std::vector<const std::pair<const std::string, Total>*> rows;
    for (const auto& row : totals_[category]) rows.push_back(&row);
    std::ranges::sort(rows, std::greater(), [](const auto* row) { return row->second.duration; });
    if (!rows.empty())
      table += columns({"calls", "total ms", copies ? "bytes" : "mean us", copies ? "GB/s" : ""}, category);
    for (const auto* row : rows) {
      const auto& [calls, bytes, duration] = row->second;
      table += columns({text(calls), decimal(duration / 1e3),
                        copies ? readable_bytes(bytes) : decimal(duration / static_cast<double>(calls)),
                        copies ? decimal(static_cast<double>(bytes) / std::max(duration, 1e-3) / 1e3) : ""},
                       row->first);
    }
  }
  return table + (file_ ? text("  trace: ", path_, "\n") : "");
}

}  // namespace gpushim::profile
