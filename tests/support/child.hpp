// Tests of what happens once in a process: loading, faults, fork and exit. Their programs never call the library
// themselves, so each child starts afresh.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace test {

using Environment = std::map<std::string, std::string>;

// Runs `body` in a forked child, which then exits normally, and gives what the child wrote to stderr. A failure, a
// skip or a crash there is one here.
std::string in_child(const Environment& environment, const std::function<void()>& body);

// For /proc/self/fd and /proc/self/task.
long count_entries(const char* folder);

// A driver function, or one of the fake driver's own.
void* driver_symbol(const char* name);

template <class... Args>
int call_driver(const char* name, Args... args) {
  return reinterpret_cast<int (*)(Args...)>(driver_symbol(name))(args...);
}

}  // namespace test
