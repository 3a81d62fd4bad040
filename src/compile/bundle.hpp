// Bundles: one source compiled for several targets. docs/bundles.md describes the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/program.hpp"
#include "support/target.hpp"

namespace gpushim {

// A view of bytes that must outlive it.
class Bundle {
 public:
  struct Entry {
    std::string_view target;
    std::string_view origin;  // the compiler, for people to read
    std::string_view encoded;

    Program program() const { return decode_program(encoded); }
  };

  static bool is_one(std::string_view bytes);

  // Checks every byte. Throws GPUSHIM_ERROR_INVALID_IMAGE if the bundle is damaged or of a later version.
  explicit Bundle(std::string_view bytes);

  std::uint32_t version() const { return version_; }
  const std::vector<Entry>& entries() const { return entries_; }
  std::vector<std::string> targets() const;

  // Those that the device can run, best first.
  std::vector<Entry> entries_for(const Target& device) const;

 private:
  std::uint32_t version_ = 0;
  std::vector<Entry> entries_;
};

struct BundlePart {
  std::string origin;
  Program program;
};

// The order of the parts does not change the bytes.
std::string make_bundle(std::vector<BundlePart> parts);

}  // namespace gpushim
