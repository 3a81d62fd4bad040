// A tour of the whole API, in topics, for tests that make one thing fail in each run of it.
#pragma once

#include <span>

#include "support/function_ref.hpp"
#include "support/harness.hpp"

namespace test {

using Call = gpushim::FunctionRef<gpushim_status()>;

class Tour {
 public:
  virtual ~Tour() = default;

  // A call that fails must say why, and must work when it is made again.
  void step(Call call) {
    const gpushim_status status = with_faults(call);
    if (status == GPUSHIM_OK) return;
    ++failures_;
    check_report(status, gpushim_last_error());
    OK(call());
  }

  int failures() const { return failures_; }

 private:
  virtual gpushim_status with_faults(Call call) = 0;
  virtual void check_report(gpushim_status status, const std::string& message) = 0;

  int failures_ = 0;
};

// Each checks its results and releases all that it made.
struct Topic {
  const char* name;
  void (*visit)(Tour&);
};

std::span<const Topic> topics();

}  // namespace test
