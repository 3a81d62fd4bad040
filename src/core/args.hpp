// What is inside a gpushim_kernel_args.
#pragma once

#include <cstring>

#include "gpushim/launch.h"
#include "support/program.hpp"

namespace gpushim {

enum class ArgType : std::uint8_t { integer, floating, pointer, structure, buffer };

constexpr Kind kind_of(ArgType type) {
  return type == ArgType::buffer ? kPointer : static_cast<Kind>(1U << static_cast<unsigned>(type));
}
static_assert(kind_of(ArgType::integer) == kInteger && kind_of(ArgType::floating) == kFloat &&
              kind_of(ArgType::pointer) == kPointer && kind_of(ArgType::structure) == kStruct);

// Each value starts a new word and is padded with zeros.
struct [[gnu::may_alias]] Pack {
  enum class State : std::uint32_t { good = 0x67707500, too_many, too_large, bad_struct };
  struct Tag {
    std::uint16_t bytes : 13;
    std::uint16_t type : 3;
  };
  static constexpr std::size_t kWords = GPUSHIM_MAX_ARG_BYTES / 8 + GPUSHIM_MAX_ARGS;

  // The state, the words used and the count in one word, so that adding an argument is one load and one store. Any
  // other state means that the pack was never initialised.
  std::uint64_t head;
  Tag tags[GPUSHIM_MAX_ARGS];
  std::uint64_t words[kWords + 1];

  State state() const { return static_cast<State>(head >> 32U); }
  std::size_t count() const { return head & 0xFFFFU; }
  void clear() { head = static_cast<std::uint64_t>(State::good) << 32U; }

  void spoil(State why) {
    if (state() == State::good) head = static_cast<std::uint64_t>(why) << 32U | count();
  }

  void add(ArgType type, const void* value, std::size_t bytes) {
    const std::size_t index = count();
    const std::size_t used = head >> 16U & 0xFFFFU;
    const std::size_t needed = (bytes + 7) / 8;
    if (state() != State::good || index >= GPUSHIM_MAX_ARGS) [[unlikely]]
      return spoil(State::too_many);
    if (bytes > GPUSHIM_MAX_ARG_BYTES || used + needed > kWords) [[unlikely]]
      return spoil(State::too_large);
    head += needed << 16U | 1U;
    tags[index] = {static_cast<std::uint16_t>(bytes), static_cast<std::uint16_t>(type)};
    std::uint64_t* const first = words + used;
    // One store for a scalar, which the launch can then load without a stall.
    std::uint64_t last = 0;
    const std::size_t whole = (bytes - 1) / 8;
    std::memcpy(first, value, whole * 8);
    std::memcpy(&last, static_cast<const std::byte*>(value) + whole * 8, bytes - whole * 8);
    first[whole] = last;
  }
};
static_assert(sizeof(Pack) == sizeof(gpushim_kernel_args));

}  // namespace gpushim
