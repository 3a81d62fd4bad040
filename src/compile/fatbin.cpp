// The kernels of a fatbin: a header, then entries that each hold PTX or a cubin, perhaps compressed.
#include <unordered_map>
#include <unordered_set>

#include "compile/image.hpp"

namespace gpushim {
namespace {

constexpr const char* kWhat = "the fatbin";

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct Entry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t other[5];
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t expanded_bytes;
};

constexpr std::uint16_t kPtx = 1;
constexpr std::uint16_t kCubin = 2;
constexpr std::uint64_t kLz4 = 0x2000;

// An LZ4 block. Drivers before 12.4 cannot tell a kernel's parameters, and this is the compression that they take.
std::string expand(std::string_view block, std::size_t size) {
  const auto damaged = [] { fail(GPUSHIM_ERROR_INVALID_IMAGE, kWhat, " is damaged: an entry does not decompress"); };
  Reader in(block, kWhat);
  const auto length = [&](std::size_t start) {
    for (bool more = start == 15; more;) {
      const auto step = in.take<std::uint8_t>();
      start += step;
      more = step == 255;
    }
    return start;
  };
  if (size > kMaxImageBytes) damaged();
  std::string out;
  while (!in.done()) {
    const auto token = in.take<std::uint8_t>();
    out += in.take(length(token >> 4U));
    if (in.done()) break;
    const auto distance = in.take<std::uint16_t>();
    std::size_t count = length(token & 15U) + 4;
    if (distance == 0 || distance > out.size() || out.size() + count > size) damaged();
    for (; count > 0; --count) out += out[out.size() - distance];
  }
  if (out.size() != size) damaged();
  return out;
}

// Entries in another compression are left to the driver, which is then new enough to describe them.
Program describe_entry(const Entry& entry, std::string_view contents) {
  std::string expanded;
  if (entry.compressed_bytes != 0) {
    contents = Reader(contents, kWhat).slice(0, entry.compressed_bytes);
    if ((entry.flags & kLz4) == 0) return {};
    contents = expanded = expand(contents, entry.expanded_bytes);
  }
  if (entry.kind == kPtx) return describe_ptx(contents.substr(0, contents.find('\0')));
  return entry.kind == kCubin ? describe_cubin(contents) : Program();
}

}  // namespace

Program describe_fatbin(std::string_view fatbin) {
  const Reader file(fatbin, kWhat);
  const auto header = file.at<Header>(0);
  Reader entries(file.slice(header.header_bytes, header.bytes), kWhat);
  Program all;
  std::unordered_map<std::string, std::size_t> kernel_index;
  std::unordered_set<std::string> globals;
  while (!entries.done()) {
    const auto entry = entries.at<Entry>(entries.position());
    if (entry.header_bytes < sizeof(Entry))
      fail(GPUSHIM_ERROR_INVALID_IMAGE, kWhat, " is damaged: an entry is too short");
    entries.take(entry.header_bytes);
    Program part = describe_entry(entry, entries.take(entry.bytes));
    for (KernelInfo& kernel : part.kernels) {
      const auto [place, is_new] = kernel_index.emplace(kernel.symbol, all.kernels.size());
      if (is_new) all.kernels.emplace_back();
      if (is_new || entry.kind == kPtx) all.kernels[place->second] = std::move(kernel);  // PTX tells the kinds
    }
    for (const std::string& global : part.globals) {
      if (globals.insert(global).second) all.globals.push_back(global);
    }
  }
  return all;
}

}  // namespace gpushim
