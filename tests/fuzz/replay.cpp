// Takes libFuzzer's place in the usual build: runs a target on each file of a folder, and on each cut shorter.
#include <filesystem>

#include "fuzz.hpp"
#include "support/bytes.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  using namespace gpushim;
  constexpr std::size_t kCuts = 200;
  REQUIRE(argc == 2 && !std::filesystem::is_empty(argv[1]));
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    std::fprintf(stderr, "%s\n", file.path().c_str());
    const std::string input = read_file(file.path(), kMiB);
    for (std::size_t cut = 0; cut <= input.size(); cut += 1 + input.size() / kCuts) {
      fuzz::check(input.substr(0, input.size() - cut));
    }
  }
}
