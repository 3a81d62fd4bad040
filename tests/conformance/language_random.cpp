// Generated kernels against the answers that an NVIDIA H200 gave.
//
// GPUSHIM_TEST_SEEDS='FIRST LAST' chooses the seeds. After a change to the generator, run this test on a GPU with
// GPUSHIM_TEST_RECORD=FILE, and make that file the new random_answers.txt.
#include <cstdlib>
#include <fstream>
#include <span>
#include <sstream>

#include "language.hpp"
#include "random_kernels.hpp"
#include "support/embedded.hpp"

namespace gpushim {
std::span<const EmbeddedFile> random_answer_files();
}

namespace test {
namespace {

class RandomKernels : public DeviceTest {};

// FNV-1a, by elements.
template <class Range>
std::string digest(const Range& values) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const auto value : values) hash = (hash ^ static_cast<std::uint64_t>(value)) * 0x100000001b3;
  return (std::ostringstream() << std::hex << (hash ^ hash >> 32) % (1ULL << 32)).str();
}

// A line of the file: the seed, and digests of the source and of each kernel's output.
std::string answer(std::uint32_t seed, const RandomModule& random, const Options& options) {
  const Module module(random.source, options);
  std::string line = std::to_string(seed) + " " + digest(random.source);
  for (int kernel = 0; kernel < RandomModule::kKernels; ++kernel) {
    const Array<unsigned> out(random.words);
    const Shape shape{{random.grid.x, random.grid.y}, {random.block.x, random.block.y, random.block.z}};
    OK(launch(module["k" + std::to_string(kernel)], shape, out, seed));
    line.append(" ").append(digest(out.read()));
  }
  return line;
}

std::string recorded_answer(std::uint32_t seed) {
  std::istringstream answers{std::string(gpushim::random_answer_files().front().contents)};
  for (std::string line; std::getline(answers, line);) {
    if (std::stoul(line) == seed) return line;
  }
  return "none";
}

TEST_P(RandomKernels, GiveTheRecordedAnswers) {
  std::uint32_t first = 0;
  std::uint32_t last = 2;  // each takes the host compiler seconds
  if (const char* seeds = std::getenv("GPUSHIM_TEST_SEEDS")) std::istringstream(seeds) >> first >> last;
  const char* record = on_gpu() ? std::getenv("GPUSHIM_TEST_RECORD") : nullptr;
  std::ofstream recorded(record != nullptr ? record : "");
  for (std::uint32_t seed = first; seed <= last; ++seed) {
    const RandomModule random = random_module(seed);
    if (record != nullptr) {
      ASSERT_TRUE(recorded << answer(seed, random, {}) << '\n' << std::flush);
      continue;
    }
    const std::string expected = recorded_answer(seed);
    for (const Options& form : forms({}, random.block)) {
      EXPECT_EQ(answer(seed, random, form), expected) << testing::PrintToString(form) << random.source;
    }
  }
}

ON_EVERY_DEVICE(RandomKernels);

}  // namespace
}  // namespace test
