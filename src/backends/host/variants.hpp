// The forms of a kernel that are compiled for one block size each, and the decision to make another.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "backends/host/grid.hpp"
#include "backends/host/host.hpp"
#include "backends/host/image.hpp"
#include "support/mutex.hpp"

namespace gpushim::host {

// What further variants are made from.
struct Origin {
  Image image;
  std::string target;
  Specializer specializer;
};

class Variants {
 public:
  Variants(const Origin& origin, const gpushim_host_kernel& kernel);

  // Null if only the general form runs this size. Takes no lock.
  const gpushim_host_variant* find(gpushim_dim3 block) const;

  // Notes time spent in the general form. Starts a compile in the background once a size has used enough, and takes
  // in one that has ended. Never waits and never fails.
  void charge(gpushim_dim3 block, Nanoseconds work);

 private:
  static constexpr std::size_t kMaxAdded = 16;

  struct Tally {
    gpushim_dim3 block{};
    Nanoseconds work{};
  };
  struct Order;

  Tally& tally(gpushim_dim3 block);
  void place_order(gpushim_dim3 block);
  void collect_order();

  const Origin& origin_;
  const gpushim_host_kernel& kernel_;
  std::array<std::atomic<const gpushim_host_variant*>, kMaxAdded> added_{};  // filled from the front
  std::atomic<bool> wants_more_;

  Mutex mutex_;  // for the rest
  std::array<Tally, 8> tallies_;
  std::shared_ptr<Order> order_;
  std::vector<Image> images_;
};

}  // namespace gpushim::host
