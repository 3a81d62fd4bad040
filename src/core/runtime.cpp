#include "core/runtime.hpp"

#include "backends/cuda/cuda.hpp"
#include "backends/hip/hip.hpp"
#include "backends/host/host.hpp"
#include "compile/hostc.hpp"
#include "core/profile.hpp"
#include "support/log.hpp"
#include "support/once.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

constexpr std::array kGpuBackends = {GPUSHIM_BACKEND_CUDA, GPUSHIM_BACKEND_HIP};

bool satisfies(gpushim_backend backend, gpushim_backend wanted) {
  return wanted == backend || wanted == GPUSHIM_BACKEND_AUTO ||
         (wanted == GPUSHIM_BACKEND_GPU && backend != GPUSHIM_BACKEND_HOST);
}

backend::Probe run_probe(gpushim_backend backend, bool by_name, Attempts& attempts) {
  if (backend == GPUSHIM_BACKEND_CUDA) return cuda::probe(attempts);
  if (backend == GPUSHIM_BACKEND_HIP) return hip::probe(by_name, attempts);
  return {.reason = "the CPU cores"};
}

}  // namespace

const char* backend_name(gpushim_backend backend) {
  constexpr std::array kNames{"auto", "gpu", "cuda", "hip", "host"};
  return kNames.at(static_cast<std::size_t>(backend));
}

// A driver that failed gets another try with each call, as its daemons may have come up since.
const backend::Probe& Runtime::probe(gpushim_backend backend, bool by_name) {
  auto& known = outcomes_.at(static_cast<std::size_t>(backend));
  if (!known.empty() && known.front().probe.driver) return known.front().probe;
  Outcome outcome;
  outcome.probe = run_probe(backend, by_name, outcome.attempts);
  if (known.empty() || known.front().probe.reason != outcome.probe.reason) {
    known.push_front(std::move(outcome));
    log(GPUSHIM_LOG_INFO, backend_name(backend), ": ", known.front().probe.reason);
  }
  return known.front().probe;
}

gpushim_backend Runtime::choose(gpushim_backend wanted) {
  std::vector<std::string> reasons;
  gpushim_status status = GPUSHIM_OK;
  bool gpu_unusable = false;
  for (const gpushim_backend backend : kGpuBackends) {
    if (!satisfies(backend, wanted)) continue;
    const backend::Probe& found = probe(backend, wanted == backend);
    if (found.driver) return backend;
    if (status == GPUSHIM_OK || (found.gpu_unusable && !gpu_unusable)) status = found.status;
    gpu_unusable |= found.gpu_unusable;
    reasons.push_back(text(backend_name(backend), ": ", found.reason));
  }
  // One node that silently ran on its CPU would stall a whole job.
  if (gpu_unusable) {
    fail(status, "this node has a GPU that cannot be used [", join(reasons, "] ["),
         "]; set GPUSHIM_BACKEND=host to run on the CPU instead");
  }
  if (!satisfies(GPUSHIM_BACKEND_HOST, wanted)) {
    fail(status, "the ", backend_name(wanted), " back end was asked for, and is not to be had [", join(reasons, "] ["),
         "]");
  }
  return GPUSHIM_BACKEND_HOST;
}

void Runtime::select(gpushim_backend wanted) {
  const ForkDelay delay;
  const std::scoped_lock lock(mutex_);
  if (loaded_) {
    if (satisfies(backend_, wanted)) return;
    fail(GPUSHIM_ERROR_INVALID_STATE, "the ", backend_name(backend_), " back end is in use already; select ",
         backend_name(wanted), " before any other call");
  }
  set_default_log_level(settings().log);
  backend_ = choose(wanted == GPUSHIM_BACKEND_AUTO ? settings().backend : wanted);
  driver_ = probe(backend_).driver.get();
  gpus_ = decltype(gpus_)(driver_ != nullptr ? static_cast<std::size_t>(driver_->device_count()) : 0);
  log(GPUSHIM_LOG_INFO, "using the ", backend_name(backend_), " back end");
  if (settings().profile) profile::start();
  loaded_ = true;
}

const Runtime::Outcome& Runtime::outcome(gpushim_backend backend) {
  quietly(get);
  auto& runtime = immortal<Runtime>();
  const std::scoped_lock lock(runtime.mutex_);
  const auto& known = runtime.outcomes_.at(static_cast<std::size_t>(backend));
  return known.empty() ? runtime.not_tried_ : known.front();
}

int Runtime::default_device() {
  if (const Context* first = first_set_) return first->number;
  if (const auto device = settings().device) {
    if (*device < device_count()) return *device;
    fail(GPUSHIM_ERROR_INVALID_SETTING, "GPUSHIM_DEVICE=", *device, " names no device of the ", backend_name(backend_),
         " back end; valid values: 0 to ", device_count() - 1, ", host");
  }
  if (const auto device = driver_ != nullptr ? driver_->current_device() : std::nullopt) return *device;
  return local_rank().value_or(LocalRank()).index % device_count();
}

Context& Runtime::context(int device) {
  if (device == GPUSHIM_DEVICE_CURRENT) {
    Context*& own = this_thread().context;
    if (own == nullptr) own = &context(default_device());
    return *own;
  }
  if (device < GPUSHIM_DEVICE_HOST || device >= device_count()) {
    fail(GPUSHIM_ERROR_NO_DEVICE, "there is no device ", device, ": the ", backend_name(backend_), " back end has ",
         counted(static_cast<std::size_t>(device_count()), "device"));
  }
  if (driver_ == nullptr) return open(host_, 0);
  return open(device == GPUSHIM_DEVICE_HOST ? host_ : gpus_[static_cast<std::size_t>(device)], device);
}

Context& Runtime::open(std::atomic<Context*>& place, int number) {
  if (Context* known = place) return *known;
  const ForkDelay delay;
  const std::scoped_lock lock(mutex_);
  if (place == nullptr) {
    const int gpus = &place == &host_ ? 1 : device_count();
    const int ranks = std::max(local_rank().value_or(LocalRank()).count, 1);
    auto device = &place == &host_ ? host::open_device(specialize_for_host) : driver_->open(number);
    auto* context = new Context(std::move(device), number, (ranks + gpus - 1) / gpus, first_opened_);
    first_opened_ = context;
    place = context;
    log(GPUSHIM_LOG_INFO, "opened ", context->label());
  }
  return *place;
}

void Runtime::set_device(int device) {
  Context& chosen = context(device);
  chosen.device().make_current();
  this_thread().context = &chosen;
  Context* none = nullptr;
  first_set_.compare_exchange_strong(none, &chosen);
}

}  // namespace gpushim
