// What is inside a gpushim_kernel_args.
#pragma once

#include <cstring>
#include <utility>

#include "gpushim/launch.h"
#include "support/program.hpp"

namespace gpushim {

// A buffer stands for a pointer, and has no Kind of its own.
enum class ArgType : std::uint8_t {
  buffer,
  integer = kInteger,
  floating = kFloat,
  pointer = kPointer,
  structure = kStruct
};

constexpr Kind kind_of(ArgType type) { return type == ArgType::buffer ? kPointer : static_cast<Kind>(type); }

// An argument's size and type, or a parameter's size and kinds, in a form that one comparison checks.
template <class Bits>
struct Tag {
  static constexpr unsigned kKinds = 15;
  static_assert(kKinds == kAnyKind);

  static constexpr Tag of(std::size_t bytes, unsigned kinds) { return {static_cast<Bits>((bytes - 1) << 4U | kinds)}; }
  std::size_t bytes() const { return (bits >> 4U) + 1; }
  std::size_t words() const { return (bits >> 7U) + 1; }
  ArgType type() const { return static_cast<ArgType>(bits & kKinds); }
  bool takes(Tag<std::uint16_t> argument) const { return (argument.bits | (bits & kKinds)) == bits; }

  Bits bits;
};
using ArgTag = Tag<std::uint16_t>;

// Each value starts a new word and is padded with zeros.
struct [[gnu::may_alias]] Pack {
  enum class State : std::uint32_t { good = 0x67707500, too_many, too_large, bad_struct };
  static constexpr std::uint64_t kEmpty = static_cast<std::uint64_t>(State::good) << 32U;

  // At most this many words are used beyond one for each argument, so a number always has room.
  static constexpr std::size_t kExtraWords = GPUSHIM_MAX_ARG_BYTES / 8;

  // The state, the words used and the count in one word, so that adding an argument is one load and one store. Any
  // other state means that the pack was never initialised.
  std::uint64_t head;
  ArgTag tags[GPUSHIM_MAX_ARGS];
  std::uint64_t words[GPUSHIM_MAX_ARGS + kExtraWords + 1];

  State state() const { return static_cast<State>(head >> 32U); }
  std::size_t count() const { return head & 0xFFU; }
  std::size_t used() const { return static_cast<std::uint32_t>(head) >> 16U; }
  bool holds(std::size_t arguments) const { return (head & ~0xFFFF0000UL) == (kEmpty | arguments); }
  void clear() { head = kEmpty; }

  [[gnu::cold, gnu::noinline]] void spoil(State why) {
    if (state() == State::good) head = static_cast<std::uint64_t>(why) << 32U | count();
  }

  void add(ArgType type, const void* value, std::size_t bytes) {
    const std::size_t index = count();
    const std::size_t start = used();
    const std::size_t whole = (bytes - 1) / 8;
    if (state() != State::good || index >= GPUSHIM_MAX_ARGS) return spoil(State::too_many);
    if (whole > 0 && (bytes > GPUSHIM_MAX_ARG_BYTES || start + whole > index + kExtraWords))
      return spoil(State::too_large);
    head += (whole + 1) << 16U | 1U;
    tags[index] = ArgTag::of(bytes, std::to_underlying(type));
    // One store for a scalar, which the launch can then load without a stall.
    std::uint64_t last = 0;
    std::memcpy(words + start, value, whole * 8);
    std::memcpy(&last, static_cast<const std::byte*>(value) + whole * 8, bytes - whole * 8);
    words[start + whole] = last;
  }
};
static_assert(sizeof(Pack) == sizeof(gpushim_kernel_args));

}  // namespace gpushim
