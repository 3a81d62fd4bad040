// A program that does not link the library opens and closes it, as the host of a plug-in does.
#include <dlfcn.h>
#include <gpushim/gpushim.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>
#include <vector>

namespace {

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CALL(function, ...) \
  ASSERT_EQ(reinterpret_cast<decltype(&function)>(dlsym(library, #function))(__VA_ARGS__), GPUSHIM_OK)

long threads_and_descriptors() {
  using std::filesystem::directory_iterator;
  return std::distance(directory_iterator("/proc/self/task"), {}) +
         std::distance(directory_iterator("/proc/self/fd"), {});
}

// The copies are large enough to start the workers, which outlive the close.
void open_use_and_close(void*& block, int round) {
  void* const library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  std::vector<int> values(1 << 20);
  const std::size_t bytes = values.size() * sizeof(int);
  if (block != nullptr) {
    CALL(gpushim_copy, values.data(), block, bytes, nullptr);
    EXPECT_EQ(values.back(), round - 1);
    CALL(gpushim_free, block, nullptr);
  }
  CALL(gpushim_malloc, bytes, nullptr, &block);
  CALL(gpushim_fill, block, &round, sizeof round, values.size(), nullptr);
  EXPECT_EQ(dlclose(library), 0);
}

TEST(Reopening, KeepsWhatWasMadeAndAddsNothing) {
  void* block = nullptr;
  open_use_and_close(block, 0);
  open_use_and_close(block, 1);
  const long settled = threads_and_descriptors();
  for (int round = 2; round < 20; ++round) open_use_and_close(block, round);
  EXPECT_EQ(threads_and_descriptors(), settled);
  // This thread ends, and the library cleans up after it, when it has been closed.
  std::thread([&] { open_use_and_close(block, 20); }).join();
}

}  // namespace
