// What keeps a source that is too deep or too large from crashing the compiler, or from compiling for ever.
#pragma once

#include <functional>

namespace gpushim::hostc {

// Runs `work` on a large stack, and returns its result. If that, memory or CPU time runs out, the process says so and
// exits with status 1.
int run_within_limits(const std::function<int()>& work);

}  // namespace gpushim::hostc
