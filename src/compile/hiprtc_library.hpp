// Finding and loading hiprtc.
#pragma once

#include <string>
#include <vector>

#include "compile/rtc.hpp"

namespace gpushim {

// The files that may hold hiprtc, best first, found without loading them. A `major` above 0 is that of the runtime
// which will load the code.
std::vector<std::string> hiprtc_candidates(int major, Attempts& attempts);

// amd_comgr_metadata_node_t
struct ComgrNode {
  std::uint64_t handle;
};

class Hiprtc : public RtcApi {
 public:
  // Loads each file once for the life of the process.
  static const Hiprtc& load(const std::string& path);

  // Throws unless it can compile for that, since hiprtc itself would crash.
  void require(const std::string& architecture) const;

  const std::string& description() const { return description_; }

  explicit Hiprtc(const std::string& path);

 private:
  std::string description_;

  // hiprtc leaves compiling to comgr, AMD's code object manager, which can be asked what it knows.
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) int(*member##_) parameters = nullptr;
#include "compile/comgr_functions.def"
#undef GPUSHIM_FUNCTION
};

}  // namespace gpushim
