// Bundles, and the programs in them. The host compiler answers with such a program too.
#include "compile/bundle.hpp"

#include <algorithm>

#include "compile/targets.hpp"
#include "fuzz.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace gpushim::fuzz {
namespace {

constexpr std::size_t kSizeOffset = 16;

// With the size and checksum that let it reach the rest of the parser.
std::string resealed(std::string_view input) {
  std::string bytes(input.substr(0, input.size() - Digest::kBytes));
  std::string size;
  put<std::uint64_t>(size, input.size());
  bytes.replace(kSizeOffset, size.size(), size);
  return text(bytes, Digest(bytes).bytes());
}

std::optional<Bundle> open(std::string_view bytes) {
  return unless_refused(GPUSHIM_ERROR_INVALID_IMAGE, [&] { return Bundle(bytes); });
}

void check_choice(const Bundle& bundle, const Target& device) {
  const auto fit = [&](const Bundle::Entry& entry) { return fitness(entry.target, device); };
  const std::vector<Bundle::Entry> usable = bundle.entries_for(device);
  REQUIRE(std::ranges::is_sorted(usable, std::greater(), fit));
  REQUIRE(std::ssize(usable) == std::ranges::count_if(bundle.entries(), &std::optional<int>::has_value, fit));
}

void check_round_trip(const Bundle& bundle, std::string_view bytes) {
  std::vector<BundlePart> parts;
  for (const Bundle::Entry& entry : bundle.entries()) {
    const auto program = unless_refused(GPUSHIM_ERROR_INVALID_IMAGE, [&] { return entry.program(); });
    if (!program) return;
    REQUIRE(program->target == entry.target && encode(*program) == entry.encoded);
    parts.push_back({std::string(entry.origin), *program});
  }
  std::vector<std::string> targets = bundle.targets();
  const std::string again = make_bundle(parts);
  if (std::ranges::adjacent_find(targets, std::greater_equal()) == targets.end()) REQUIRE(again == bytes);
  std::ranges::sort(targets);
  REQUIRE(Bundle(again).targets() == targets);
}

}  // namespace

void check(std::string_view input) {
  const bool intact = open(input).has_value();
  if (input.size() < kSizeOffset + sizeof(std::uint64_t) + Digest::kBytes) return REQUIRE(!intact);
  const std::string bytes = resealed(input);
  REQUIRE(!intact || bytes == input);
  const auto bundle = open(bytes);
  if (!bundle) return;
  check_choice(*bundle, {GPUSHIM_BACKEND_CUDA, "sm_90"});
  check_choice(*bundle, {GPUSHIM_BACKEND_HIP, "gfx90a:sramecc+:xnack-"});
  check_choice(*bundle, {GPUSHIM_BACKEND_HOST, std::string(host_levels().back())});
  check_round_trip(*bundle, bytes);
}

}  // namespace gpushim::fuzz
