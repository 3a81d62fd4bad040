#include "faults/allocator.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace test::allocator {
namespace {

struct Code {
  std::uintptr_t begin = 0;
  std::uintptr_t bytes = 0;
};

constinit std::array<Code, 64> linked_code{};
constinit std::atomic<bool> watching = false;
constinit std::atomic<long> left = -1;

[[gnu::constructor]] void note_linked_code() {
  Code* next = linked_code.data();
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* place) {
    for (int i = 0; i < library->dlpi_phnum; ++i) {
      const auto& segment = library->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      *(*static_cast<Code**>(place))++ = {library->dlpi_addr + segment.p_vaddr, segment.p_memsz};
    }
    return 0;
  };
  dl_iterate_phdr(note, static_cast<void*>(&next));
}

bool is_linked(std::uintptr_t address) {
  for (const Code* code = linked_code.data(); code->bytes != 0; ++code) {
    if (address - code->begin < code->bytes) return true;
  }
  return false;
}

bool all_callers_are_linked() {
  const auto look = [](_Unwind_Context* frame, void* /*unused*/) {
    const std::uintptr_t address = _Unwind_GetIP(frame);
    return address == 0 || is_linked(address) ? _URC_NO_REASON : _URC_NORMAL_STOP;
  };
  return _Unwind_Backtrace(look, nullptr) == _URC_END_OF_STACK;
}

// Looking at the caller first spares a compiler's many allocations the walk up the stack.
bool must_fail(const void* caller) {
  if (!watching || left < 0 || !is_linked(reinterpret_cast<std::uintptr_t>(caller)) || !all_callers_are_linked()) {
    return false;
  }
  if (left-- != 0) return false;
  errno = ENOMEM;
  return true;
}

}  // namespace

void fail_at(long number) { left = number; }
bool has_failed() { return left < 0; }
Watch::Watch() { watching = true; }
Watch::~Watch() { watching = false; }

}  // namespace test::allocator

#define MUST_FAIL() test::allocator::must_fail(__builtin_return_address(0))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

// A sanitizer needs malloc for itself, so only C++'s allocations fail. It finds what that leaks.
namespace {

template <class... Args>
void* allocate_with(const char* symbol, Args... args) {
  static auto* const next = reinterpret_cast<void* (*)(Args...)>(dlsym(RTLD_NEXT, symbol));
  return next(args...);
}

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads): the sanitizer's own operator delete matches
void* operator new(std::size_t bytes) { return MUST_FAIL() ? throw std::bad_alloc() : allocate_with("_Znwm", bytes); }

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return MUST_FAIL() ? throw std::bad_alloc() : allocate_with("_ZnwmSt11align_val_t", bytes, alignment);
}
// NOLINTEND(misc-new-delete-overloads)

#else

extern "C" {

void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t bytes) noexcept { return MUST_FAIL() ? nullptr : __libc_malloc(bytes); }
void* calloc(std::size_t count, std::size_t each) noexcept {
  return MUST_FAIL() ? nullptr : __libc_calloc(count, each);
}
void* realloc(void* old, std::size_t bytes) noexcept { return MUST_FAIL() ? nullptr : __libc_realloc(old, bytes); }

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return MUST_FAIL() ? nullptr : __libc_memalign(alignment, bytes);
}

void* mmap64(void* address, std::size_t bytes, int protection, int flags, int file, off64_t offset) noexcept {
  if (MUST_FAIL()) return MAP_FAILED;
  return reinterpret_cast<decltype(&mmap64)>(dlsym(RTLD_NEXT, "mmap64"))(address, bytes, protection, flags, file,
                                                                         offset);
}
}

#endif
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
