#include "random_kernels.hpp"

#include <array>
#include <initializer_list>
#include <random>
#include <string_view>

namespace test {
namespace {

// a, b, c, wide, real and own[] belong to a thread, w is the same in a warp, and u in a block.
constexpr std::string_view kHead = R"((unsigned* out, unsigned u) {
  __shared__ unsigned tile[1024], lanes[1024], sums[8];
  const unsigned n = blockDim.x * blockDim.y * blockDim.z;
  const unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), lane = t % 32;
  const unsigned block = blockIdx.x + gridDim.x * blockIdx.y, m0 = ~0u;
  unsigned* const mine = out + 8 + block * n + t;
  u = u * 2654435761u + block * 40503u;
  unsigned w = (u + t / 32) * 2246822519u >> 7, a = t * 3266489917u + u, b = t + block, c = a >> 11;
  unsigned own[4] = {t, 1, u, 3};
  unsigned long long wide = a;
  float real = t;
  tile[t] = c;
  for (unsigned i = t; i < 8; i += n) sums[i] = i;
  __syncthreads();
)";

constexpr std::string_view kMacros = R"(
#define FINISH *mine = a + 31 * (b + 31 * (c + 31 * (w + 31 * u))) + own[a % 4] + unsigned(wide >> 13) + unsigned(real)
// A value from a lane that takes no part is undefined.
#define FROM(members, source, value) pick(__ballot_sync(members, 1), source, value)
__device__ unsigned pick(unsigned present, unsigned source, unsigned value) { return present >> source & 1 ? value : 7; }
)";

// Which threads are sure to reach a statement together.
enum Together : std::uint8_t { kThread, kLanes, kWarp, kBlock };

struct Place {
  Together together = kBlock;
  int depth = 0;
  int mask = 0;  // the variable m<mask> names the lanes that come
  bool may_return = true;
};

// Statements are patterns, in which each $ and a letter stands for something random.
class Writer {
 public:
  Writer(std::uint32_t seed, bool whole_warps)
      : random_(seed), returns_(below(2) == 0), all_lanes_(whole_warps && !returns_) {}

  std::string body() {
    statements({}, 5);
    tail({}, 2);
    return text_;
  }

 private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string piece(char letter, const Place& place) {
    switch (letter) {
      case 'k': return std::to_string(1 + below(31));
      case 's': return std::to_string(2 + below(3));
      case 'p': return std::to_string(2U << below(5));
      case 'v': return std::string(one_of({"a", "b", "c"}));
      case 'm': return "m" + std::to_string(place.mask);
      case 'M': return "m" + std::to_string(place.depth + 1);
      case 'i': return "i" + std::to_string(place.depth);
      case 'e':
        return expand(one_of({"$v", "t", "($v + $v * $k)", "($v ^ $v >> $k)", "($v * 2654435761u + u)", "($v % $k + w)",
                              "own[$v % 4]", "min($v, $v)", "($v / ($v % 7 + 1))", "unsigned(wide >> $k)",
                              "(threadIdx.x + $k * threadIdx.y)", "($v % 2 ? $v : lane)"}),
                      place);
      case 'T':
        return expand(one_of({"t < $k", "t < n - n / $s", "t == 0", "t % $s != 1", "lane < $k", "threadIdx.x >= $s",
                              "$e % $s == 0", "$v >> $k & 1", "threadIdx.y != 1 && $v % 8 != 0"}),
                      place);
      case 'W': return expand(one_of({"t < 32", "t / 32 % 2 == 0", "w >> $s & 1", "w % $s != 0"}), place);
      case 'B': return expand(one_of({"u >> $k & 1", "u % $s != 0", "block != 1", "n > 2 * $k"}), place);
      default: return "";
    }
  }

  std::string expand(std::string_view pattern, const Place& place) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      text += pattern[i] == '$' ? piece(pattern[++i], place) : std::string(1, pattern[i]);
    }
    return text;
  }

  void line(std::string_view pattern, const Place& place) {
    text_.append(2 * static_cast<std::size_t>(place.depth + 1), ' ').append(expand(pattern, place)) += '\n';
  }

  std::string_view thread_statement() {
    return one_of({"$v = $v * 5 + $e;", "$v ^= $e + $k;", "$v += $e * $e;", "own[$v % 4] += $e;",
                   "wide = wide * 6364136223846793005ull + $e;", "real = fmaf(real, 0.5f, $e % 4096);",
                   "atomicAdd(&sums[$v % 8], $e);", "atomicAdd(&out[$v % 8], $e);"});
  }

  std::string_view warp_statement(const Place& place) {
    if (all_lanes_ && place.together >= kWarp && below(2) == 0) {
      return one_of({"$v += __shfl_down_sync(m0, $e, $k);", "$v ^= __shfl_xor_sync(m0, $e, $k);",
                     "$v += __shfl_up_sync(m0, $e, $s, $p);", "w += __shfl_sync(m0, $e, $k);",
                     "wide += __shfl_xor_sync(m0, wide, $k, $p);", "real = __shfl_sync(m0, real, $v, $p);",
                     "for (int d = 16; d > 0; d /= 2) a += __shfl_down_sync(m0, a, d);"});
    }
    if (place.together >= kWarp && below(6) == 0) return "w = w * 3 + __ballot_sync(m0, $T);";
    return one_of({"{ const unsigned s = $e % 32; $v += FROM($m, s, __shfl_sync($m, $e, s)); }",
                   "{ const unsigned d = $k; $v += FROM($m, lane ^ d, __shfl_xor_sync($m, $e, d)); }",
                   "{ const unsigned d = $s; $v += FROM($m, lane < d ? lane : lane - d, __shfl_up_sync($m, $e, d)); }",
                   "$v += __ballot_sync($m, $T);", "$v += (__any_sync($m, $T) ? 5 : 0) + !__all_sync($m, $T);",
                   ("{ const unsigned s = $k ^ lane, present = __ballot_sync($m, 1); lanes[t] = $e; __syncwarp($m);"
                    " if (present >> s & 1) $v += lanes[t - lane + s]; __syncwarp($m); }")});
  }

  std::string_view block_statement() {
    return one_of({"tile[t] = $e; __syncthreads(); $v += tile[(t + $k) % n]; __syncthreads();",
                   "if ($T) tile[t] = $e; __syncthreads(); if ($T) $v ^= tile[$e % n]; __syncthreads();",
                   "tile[n - 1 - t] = $e; __syncthreads(); u += tile[$k % n]; __syncthreads();",
                   "__syncthreads(); $v += sums[$e % 8]; __syncthreads();", "u = u * 3 + __syncthreads_count($T);",
                   "$v += (__syncthreads_or($T) ? 9 : 0); u += !__syncthreads_and($T);",
                   ("tile[t] = $e; __syncthreads(); for (unsigned s = 512; s > 0; s /= 2) {"
                    " if (t < s && t + s < n) tile[t] += tile[t + s]; __syncthreads(); }"
                    " $v += tile[0]; __syncthreads();")});
  }

  // Writes `opening`, and statements that `together` threads reach. The caller closes the brace.
  void nest(std::string_view opening, const Place& place, Together together) {
    line(opening, place);
    statements({std::min(together, place.together), place.depth + 1,
                opening.contains("$M") ? place.depth + 1 : place.mask, place.may_return},
               1);
  }

  void branch(const Place& place) {
    const auto together = static_cast<Together>(below(place.together + 1));
    if (together == kLanes) {
      nest("if (const unsigned $M = __ballot_sync($m, $T); $M >> lane & 1) {", place, kLanes);
      if (below(2) == 0) nest("} else if (const unsigned rest = $m & ~$M; const unsigned $M = rest) {", place, kLanes);
    } else {
      nest(together == kBlock ? "if ($B) {" : together == kWarp ? "if ($W) {" : "if ($T) {", place, together);
      if (below(2) == 0) nest("} else {", place, together);
    }
    line("}", place);
  }

  void loop(const Place& place) {
    switch (below(place.together + 1)) {
      case kBlock:
        nest(one_of({"for (int $i = 0; $i < $s; ++$i) {", "for (int $i = u % $s; $i >= 0; --$i) {"}), place, kBlock);
        if (below(3) == 0) line("  if ($B) break;", place);
        break;
      case kWarp: nest("for (int $i = w % $s; $i > 0; --$i) {", place, kWarp); break;
      case kLanes:
        nest("for (int $i = $e % 4; const unsigned $M = __ballot_sync($m, $i > 0); --$i) if ($i > 0) {", place, kLanes);
        break;
      default:
        nest(one_of({"for (int $i = $e % 5; $i > 0; --$i) {", "for (unsigned $i = t; $i < 100; $i += 37) {"}), place,
             kThread);
        line(one_of({"  if ($T) break;", "  if ($T) continue; $v += $i;", "  $v += $i;"}), place);
    }
    line("}", place);
  }

  void statement(const Place& place) {
    const unsigned kind = below(place.depth < 3 ? 16 : 10);
    if (kind == 0 && returns_ && place.may_return) {
      line(one_of({"if ($e % 7 == 0) { FINISH; return; }", "if (t >= n - n / 8) return;",
                   "if (w % 5 == 0) { FINISH; return; }"}),
           place);
    } else if (kind < 4 && place.together == kBlock) {
      line(block_statement(), place);
    } else if (kind < 7 && place.together >= kLanes) {
      line(warp_statement(place), place);
    } else if (kind < 10) {
      line(thread_statement(), place);
    } else if (kind < 13) {
      branch(place);
    } else if (kind < 15) {
      loop(place);
    } else {
      nest("[&] {", {place.together, place.depth, place.mask, false}, kBlock);
      line("}();", place);
    }
  }

  void statements(const Place& place, unsigned least) {
    for (unsigned count = least + below(3); count > 0; --count) statement(place);
  }

  // At the end of a kernel, threads that skip a barrier finish, and so the others may go on without them.
  void tail(const Place& place, int levels) {
    const unsigned kind = levels > 0 ? below(4) : 0;
    if (kind == 1) {
      all_lanes_ = false;
      nest("if ($T) {", place, kBlock);
      tail({kBlock, place.depth + 1}, levels - 1);
      line("}", place);
      return;
    }
    if (kind == 2) {
      nest("for (int $i = t / 32 % 3; $i >= 0; --$i) {", place, kBlock);
      line("}", place);
    }
    line("FINISH;", place);
  }

  std::mt19937 random_;
  bool returns_;
  bool all_lanes_;  // no lane of any warp is missing
  std::string text_;
};

}  // namespace

RandomModule random_module(std::uint32_t seed) {
  constexpr std::array<gpushim_dim3, 11> kBlocks{{{64, 1, 1},
                                                  {100, 1, 1},
                                                  {32, 4, 1},
                                                  {7, 5, 3},
                                                  {256, 1, 1},
                                                  {32, 1, 1},
                                                  {16, 16, 1},
                                                  {19, 1, 1},
                                                  {8, 4, 6},
                                                  {1024, 1, 1},
                                                  {48, 3, 1}}};
  const gpushim_dim3 block = kBlocks.at(seed % kBlocks.size());
  const unsigned threads = block.x * block.y * block.z;
  RandomModule module{std::string(kMacros), {3, 2, 1}, block, 8 + std::size_t{6} * threads};
  for (int kernel = 0; kernel < RandomModule::kKernels; ++kernel) {
    module.source.append("\n__global__ void __launch_bounds__(1024) k").append(std::to_string(kernel)).append(kHead);
    module.source.append(Writer(seed * RandomModule::kKernels + kernel, threads % 32 == 0).body()).append("}\n");
  }
  return module;
}

}  // namespace test
