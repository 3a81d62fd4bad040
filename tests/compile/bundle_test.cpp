#include "compile/bundle.hpp"

#include <gmock/gmock.h>

#include <random>

#include "compile/targets.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

std::string bundle_of(const std::vector<std::string>& targets) {
  std::vector<BundlePart> parts;
  parts.reserve(targets.size());
  for (const std::string& target : targets) {
    parts.push_back({"a compiler", {target, "code for " + target, {{"k", {"k<1>"}, {{0, 4, kFloat}}}}, {"level"}}});
  }
  return make_bundle(parts);
}

std::vector<std::string> choices(const std::vector<std::string>& targets, const std::string& device) {
  const std::string bytes = bundle_of(targets);
  std::vector<std::string> names;
  for (const auto& entry : Bundle(bytes).entries_for({*backend_of(device), device})) names.emplace_back(entry.target);
  return names;
}

std::string resealed(std::string bytes) {
  bytes.resize(bytes.size() - Digest::kBytes);
  return text(bytes, Digest(bytes).bytes());
}

TEST(Bundle, UsesTheChecksumThatItsFormatNames) { EXPECT_EQ(Digest("").hex(), "99aa06d3014798d86001c324468d497f"); }

TEST(Bundle, GivesBackWhatWasPutIn) {
  const std::string bytes = bundle_of({"sm_90", "gfx90a"});
  EXPECT_EQ(bytes, bundle_of({"gfx90a", "sm_90"}));
  const Bundle bundle(bytes);
  EXPECT_THAT(bundle.targets(), ElementsAre("gfx90a", "sm_90"));
  EXPECT_EQ(bundle.entries()[1].origin, "a compiler");
  EXPECT_EQ(bundle.entries()[1].program(),
            (Program{"sm_90", "code for sm_90", {{"k", {"k<1>"}, {{0, 4, kFloat}}}}, {"level"}}));
}

TEST(Bundle, RefusesEveryCutAndEveryChangedByte) {
  const std::string good = bundle_of({"sm_90", "gfx90a"});
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::string changed = good;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    EXPECT_THROW(Bundle{changed}, Error) << at;
    EXPECT_THROW(Bundle{good.substr(0, at)}, Error) << at;
  }
  EXPECT_THROW(Bundle{good + '\0'}, Error);
}

TEST(Bundle, StaysWithinItsBytesWhateverTheySay) {
  const std::string good = bundle_of({"sm_90", "gfx90a:xnack-", "x86-64"});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = good;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    bytes = resealed(bytes);
    try {
      const Bundle bundle(bytes);
      for (const Bundle::Entry& entry : bundle.entries()) EXPECT_EQ(encode(entry.program()), entry.encoded);
      EXPECT_LE(bundle.entries_for({GPUSHIM_BACKEND_CUDA, "sm_90"}).size(), 1U);
    } catch (const Error& error) {
      EXPECT_EQ(error.status(), GPUSHIM_ERROR_INVALID_IMAGE);
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(Bundle, TellsALaterVersionFromDamage) {
  std::string bytes = bundle_of({"sm_90"});
  bytes[8] = 2;
  EXPECT_THAT([&] { Bundle{bytes}; }, ThrowsMessage<Error>(HasSubstr("damaged")));
  EXPECT_THAT([&] { Bundle{resealed(bytes)}; }, ThrowsMessage<Error>(HasSubstr("later release")));
}

TEST(Bundle, PrefersTheNearestCubinThenPtx) {
  const std::vector<std::string> all = {"sm_80",   "sm_86",  "sm_90",      "sm_90a",      "sm_100f",
                                        "sm_100a", "gfx90a", "compute_75", "compute_90a", "a-later-kind"};
  EXPECT_THAT(choices(all, "sm_70"), IsEmpty());
  EXPECT_THAT(choices(all, "sm_80"), ElementsAre("sm_80", "compute_75"));
  EXPECT_THAT(choices(all, "sm_89"), ElementsAre("sm_86", "sm_80", "compute_75"));
  EXPECT_THAT(choices(all, "sm_90"), ElementsAre("sm_90a", "sm_90", "compute_90a", "compute_75"));
  EXPECT_THAT(choices(all, "sm_103"), ElementsAre("sm_100f", "compute_75"));
  EXPECT_THAT(choices(all, "sm_120"), ElementsAre("compute_75"));
}

TEST(Bundle, MatchesTheFeaturesOfAnAmdGpu) {
  const std::vector<std::string> all = {"gfx90a", "gfx90a:xnack+", "gfx90a:xnack-", "gfx908", "sm_90"};
  EXPECT_THAT(choices(all, "gfx90a:sramecc+:xnack-"), ElementsAre("gfx90a:xnack-", "gfx90a"));
  EXPECT_THAT(choices(all, "gfx942:sramecc+:xnack-"), IsEmpty());
}

TEST(Bundle, PrefersTheHighestLevelThatTheCpuHas) {
  const std::vector<std::string> levels(host_levels().begin(), host_levels().end());
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    EXPECT_EQ(choices(levels, *level), std::vector(level, levels.rend()));
  }
}

}  // namespace
}  // namespace gpushim
