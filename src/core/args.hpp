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
  enum class State : std::uint64_t { good = 0x6770'7573'6869'6D00, too_many, too_large, bad_struct };
  struct Tag {
    std::uint16_t bytes : 13;
    std::uint16_t type : 3;
  };
  static constexpr std::size_t kWords = GPUSHIM_MAX_ARG_BYTES / 8 + GPUSHIM_MAX_ARGS;

  State state;  // any other value means that the pack was never initialised
  std::uint32_t count;
  std::uint32_t used_words;
  Tag tags[GPUSHIM_MAX_ARGS];
  std::uint64_t words[kWords];

  void clear() {
    state = State::good;
    count = used_words = 0;
  }

  void add(ArgType type, const void* value, std::size_t bytes) {
    if (state != State::good) [[unlikely]]
      return;
    if (count >= GPUSHIM_MAX_ARGS || bytes > GPUSHIM_MAX_ARG_BYTES || used_words + (bytes + 7) / 8 > kWords)
        [[unlikely]] {
      state = count >= GPUSHIM_MAX_ARGS ? State::too_many : State::too_large;
      return;
    }
    std::uint64_t* const first = words + used_words;
    used_words += static_cast<std::uint32_t>((bytes + 7) / 8);
    tags[count++] = {static_cast<std::uint16_t>(bytes), static_cast<std::uint16_t>(type)};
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
