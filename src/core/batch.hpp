// Batches: a stream's launches are recorded, and a sequence of kernels that has come before is replayed as a graph.
#pragma once

#include <list>

#include "core/recording.hpp"
#include "support/mutex.hpp"

namespace gpushim {

class Context;

class Batch {
 public:
  Batch(Context& context, backend::NativeStream stream, bool is_blocking)
      : blocking(is_blocking), context_(context), stream_(stream) {}

  void begin();
  void end();
  bool open() const { return depth_.load(std::memory_order_relaxed) > 0; }

  void allow_shared(bool allowed);
  bool shared() const { return shared_.load(std::memory_order_relaxed); }

  void record(const Launchable& kernel, const backend::Launch& launch);
  void submit();

  // Submits, and drops the graphs.
  void forget_kernels();

  // Submits, and ends however deep it is.
  void close();

  const bool blocking;

 private:
  // A sequence that has come, and once it has come again, its graph with the launches that are now in it.
  struct Sequence {
    std::uint64_t hash;
    Recording launches;
    std::unique_ptr<backend::Graph> graph;
  };

  void submit_recorded();
  void finish();
  bool replay();
  bool prepare_graph(Sequence& sequence);
  void submit_plainly();

  Context& context_;
  const backend::NativeStream stream_;
  LongMutex mutex_;
  std::atomic<std::size_t> depth_ = 0;
  std::atomic<bool> shared_ = false;
  std::atomic<bool> has_work_ = false;
  Recording recorded_;
  std::size_t cut_at_ = 0;
  std::exception_ptr lost_;  // why work was dropped; the call that was submitting it may have had no status for that
  std::list<Sequence> sequences_;  // the latest first
  double debt_ = 0;                // what building graphs has cost and they have not yet saved, in plain launches
};

// Those of a device.
class Batches {
 public:
  explicit Batches(Context& context) : context_(context) {}

  bool any_open() const { return open_.load(std::memory_order_acquire) != 0; }

  // The batch in a stream's `place`, which is made if there is none.
  Batch& of(std::atomic<Batch*>& place, backend::NativeStream stream, bool blocking);
  void remove(Batch& batch);  // once it is closed

  void submit_all();
  void submit_blocking(const Batch* except);

  // Before any kernel is destroyed.
  void forget_kernels();

 private:
  friend class Batch;

  Context& context_;
  std::atomic<unsigned> open_ = 0;
  LongMutex mutex_;
  std::list<Batch> batches_;
  std::atomic<std::size_t> count_ = 0;
};

}  // namespace gpushim
