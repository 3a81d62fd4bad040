// The library's threads.
#pragma once

#include <functional>

#include "support/function_ref.hpp"

namespace gpushim {

// Calls task(0) on this thread, and task(i) for 0 < i < min(max_threads, thread_count()) on each worker that is free
// before task(0) returns. Any number of them may come, so the task must claim its work from a shared counter. An index
// always means the same worker, whose cache may still hold the last call's data.
//
// Returns when all calls have, and then rethrows the first exception. Many threads may call it at once.
void run_parallel(unsigned max_threads, FunctionRef<void(unsigned index)> task);

// Starts a detached thread that takes none of the application's signals and may run on all of the rank's cores.
// False if the system refuses. `body` must not throw.
bool start_thread(const char* name, std::function<void()> body);

}  // namespace gpushim
