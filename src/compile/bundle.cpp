#include "compile/bundle.hpp"

#include <algorithm>

#include "compile/targets.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

constexpr std::string_view kMagic = "\x89GPUSHIM";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kHeaderBytes = kMagic.size() + 4 + 4 + 8;

}  // namespace

bool Bundle::is_one(std::string_view bytes) { return bytes.starts_with(kMagic); }

// Every version keeps the header and the final checksum, so that damage is never taken for a later version.
Bundle::Bundle(std::string_view bytes) {
  if (!is_one(bytes)) fail(GPUSHIM_ERROR_INVALID_IMAGE, "this is not a gpushim bundle");
  Reader header(bytes, "the bundle");
  header.take(kMagic.size());
  version_ = header.take<std::uint32_t>();
  const auto count = header.take<std::uint32_t>();
  const auto size = header.take<std::uint64_t>();
  if (size != bytes.size() || size < kHeaderBytes + Digest::kBytes) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the bundle is truncated or damaged: its header says ", size,
         " bytes, and it has ", bytes.size());
  }
  const std::string_view checked = bytes.substr(0, size - Digest::kBytes);
  if (!bytes.ends_with(Digest(checked).bytes())) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the bundle is damaged: its checksum does not match");
  }
  if (version_ != kVersion) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the bundle has format version ", version_, ", and gpushim ", GPUSHIM_VERSION,
         " reads version ", kVersion, "; it needs a later release");
  }
  Reader in(checked.substr(kHeaderBytes), "the bundle");
  while (entries_.size() < count) {
    const std::string_view origin = in.take_string();
    const std::string_view encoded = in.take_string();
    entries_.push_back({Reader(encoded, "the bundle").take_string(), origin, encoded});
  }
  if (!in.done()) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the bundle is damaged: it has bytes after its last entry");
}

std::vector<std::string> Bundle::targets() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.emplace_back(entry.target);
  return names;
}

std::vector<Bundle::Entry> Bundle::entries_for(const Target& device) const {
  const auto fit = [&](const Entry& entry) { return fitness(entry.target, device); };
  std::vector<Entry> usable = entries_;
  std::erase_if(usable, [&](const Entry& entry) { return !fit(entry); });
  std::ranges::sort(usable, std::greater(), fit);
  return usable;
}

std::string make_bundle(std::vector<BundlePart> parts) {
  std::ranges::sort(parts, {}, [](const BundlePart& part) { return std::string_view(part.program.target); });
  std::string entries;
  for (const BundlePart& part : parts) {
    put_string(entries, part.origin);
    put_string(entries, encode(part.program));
  }
  std::string out(kMagic);
  put(out, kVersion);
  put(out, static_cast<std::uint32_t>(parts.size()));
  put<std::uint64_t>(out, kHeaderBytes + entries.size() + Digest::kBytes);
  out += entries;
  out += Digest(out).bytes();
  return out;
}

}  // namespace gpushim
