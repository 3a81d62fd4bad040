// Checksums and cache keys.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace gpushim {

// XXH3-128 with no seed, in its canonical byte order. It shows damage, and does not stand up to forgery.
class Digest {
 public:
  static constexpr std::size_t kBytes = 16;

  explicit Digest(std::string_view data);

  std::string_view bytes() const { return {bytes_.data(), kBytes}; }
  std::string hex() const;

 private:
  std::array<char, kBytes> bytes_{};
};

// Tells one build of a program or library from another without reading it all, and is the same on every node that
// sees the same file. Empty if the file cannot be read.
std::string fingerprint(const std::string& path);

// The same for the gpushim code that is running.
std::string own_fingerprint();

}  // namespace gpushim
