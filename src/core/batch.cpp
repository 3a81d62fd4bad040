#include "core/batch.hpp"

#include <algorithm>
#include <utility>

#include "core/context.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

// A shorter sequence gains nothing as a graph.
constexpr std::size_t kLeastLaunches = 4;

// A batch is cut early once, so that the GPU works while the rest is recorded, and then into parts of bounded size.
constexpr std::size_t kFirstLaunches = 32;
constexpr std::size_t kMostLaunches = 1024;
constexpr std::size_t kMostSequences = 64;

// For each launch, in units of a plain one: what building a graph costs, what a replay saves, and what may be risked on
// graphs that might never be used again. So sequences that come back only once or twice cost about 2% in the end.
constexpr double kBuildCost = 2;
constexpr double kReplayGain = 0.4;
constexpr double kRisk = 0.02;
constexpr double kMostDebt = 20'000;

}  // namespace

void Batch::begin() {
  const std::scoped_lock lock(mutex_);
  if (!open()) {
    ++context_.batches.open_;
    cut_at_ = kFirstLaunches;
    lost_ = nullptr;
  }
  depth_.store(depth_ + 1, std::memory_order_relaxed);
}

void Batch::end() {
  try {
    const std::scoped_lock lock(mutex_);
    if (!open()) fail(GPUSHIM_ERROR_INVALID_STATE, "no batch is open on the stream");
    if (depth_ > 1) return depth_.store(depth_ - 1, std::memory_order_relaxed);
    finish();
    if (lost_) std::rethrow_exception(std::exchange(lost_, nullptr));
  } catch (...) {
    context_.pool.end_deferral();
    throw;
  }
  context_.pool.end_deferral();
}

void Batch::close() {
  const std::scoped_lock lock(mutex_);
  if (open()) finish();
}

// It counts as open until its work is submitted, or other streams would not wait for that.
void Batch::finish() {
  depth_.store(0, std::memory_order_relaxed);
  try {
    submit_recorded();
  } catch (...) {
    --context_.batches.open_;
    throw;
  }
  --context_.batches.open_;
}

void Batch::allow_shared(bool allowed) {
  shared_ = allowed;
  submit();
}

void Batch::record(const Launchable& kernel, const backend::Launch& launch) {
  const std::scoped_lock lock(mutex_);
  if (!open()) return kernel.launch(launch, stream_);  // another thread has just ended it
  recorded_.add(kernel, launch);
  has_work_.store(true, std::memory_order_relaxed);
  if (recorded_.size() < cut_at_) return;
  cut_at_ = kMostLaunches;
  submit_recorded();
}

void Batch::submit() {
  if (!has_work_.load(std::memory_order_acquire)) return;
  const std::scoped_lock lock(mutex_);
  submit_recorded();
}

void Batch::forget_kernels() {
  const std::scoped_lock lock(mutex_);
  sequences_.clear();  // also if the submission fails
  submit_recorded();
  sequences_.clear();
}

void Batch::submit_recorded() {
  const auto clear = [&] {
    recorded_.clear();
    has_work_.store(false, std::memory_order_release);
  };
  try {
    if (recorded_.size() < kLeastLaunches || !replay()) submit_plainly();
  } catch (...) {
    lost_ = std::current_exception();
    clear();
    throw;
  }
  clear();
}

void Batch::submit_plainly() {
  Recording::Values values;
  for (std::size_t i = 0; i < recorded_.size(); ++i) recorded_.kernel(i).launch(recorded_.launch(i, values), stream_);
  debt_ = std::max(0.0, debt_ - kRisk * static_cast<double>(recorded_.size()));
}

// False if nothing was submitted. Graphs only save time, so when one fails the plain way is left to report why.
bool Batch::replay() {
  try {
    const auto known = std::ranges::find(sequences_, recorded_.hash(), &Sequence::hash);
    if (known == sequences_.end()) {
      if (sequences_.size() == kMostSequences) sequences_.pop_back();
      sequences_.push_front({recorded_.hash(), {}, nullptr});
      return false;
    }
    sequences_.splice(sequences_.begin(), sequences_, known);
    if (!prepare_graph(*known)) return false;
    known->graph->submit(stream_);
    debt_ = std::max(0.0, debt_ - kReplayGain * static_cast<double>(recorded_.size()));
    std::swap(known->launches, recorded_);
    return true;
  } catch (const std::exception& error) {
    log(GPUSHIM_LOG_INFO, error.what());
    if (!sequences_.empty()) sequences_.pop_front();
    return false;
  }
}

bool Batch::prepare_graph(Sequence& sequence) {
  Recording::Values values;
  if (sequence.graph && sequence.launches.has_kernels_of(recorded_)) {
    for (std::size_t i = 0; i < recorded_.size(); ++i) {
      if (!recorded_.agrees(sequence.launches, i))
        sequence.graph->change(i, *recorded_.kernel(i).code, recorded_.launch(i, values));
    }
    return true;
  }
  if (debt_ > kMostDebt) return false;
  sequence.graph = context_.device().create_graph();
  if (!sequence.graph) return false;
  debt_ += kBuildCost * static_cast<double>(recorded_.size());
  for (std::size_t i = 0; i < recorded_.size(); ++i)
    sequence.graph->add(*recorded_.kernel(i).code, recorded_.launch(i, values));
  sequence.graph->finish();
  log(GPUSHIM_LOG_INFO, "built a graph of ", recorded_.size(), " launches");
  return true;
}

Batch& Batches::of(std::atomic<Batch*>& place, backend::NativeStream stream, bool blocking) {
  if (Batch* const known = place) return *known;
  const std::scoped_lock lock(mutex_);
  if (place == nullptr) {
    Batch& made = batches_.emplace_back(context_, stream, blocking);
    count_ = batches_.size();
    place = &made;
  }
  return *place;
}

void Batches::remove(Batch& batch) {
  {
    const std::scoped_lock lock(mutex_);
    batches_.remove_if([&](const Batch& other) { return &other == &batch; });
    count_ = batches_.size();
  }
  context_.pool.end_deferral();
}

void Batches::submit_all() {
  if (!any_open()) return;
  const std::scoped_lock lock(mutex_);
  for (Batch& batch : batches_) batch.submit();
}

void Batches::submit_blocking(const Batch* except) {
  if (except != nullptr && count_ == 1) return;
  const std::scoped_lock lock(mutex_);
  for (Batch& batch : batches_) {
    if (batch.blocking && &batch != except) batch.submit();
  }
}

void Batches::forget_kernels() {
  const std::scoped_lock lock(mutex_);
  for (Batch& batch : batches_) quietly([&] { batch.forget_kernels(); });
}

}  // namespace gpushim
