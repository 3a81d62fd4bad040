#include "core/profile.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <list>

#include "core/nvtx.hpp"
#include "core/profile_report.hpp"
#include "core/runtime.hpp"
#include "support/log.hpp"
#include "support/once.hpp"
#include "support/settings.hpp"

namespace gpushim::profile {

constinit std::atomic<bool> running = false;

struct Work::Started {
  Span span;
  Stream* stream;
  int exceptions;
  std::unique_ptr<Event> start;
  std::unique_ptr<Event> end;
};

namespace {

// Work is read once this much is waiting, and waited for at twice as much.
constexpr std::size_t kMostWaiting = 1024;

// What is kept for a device.
struct Timeline {
  std::list<Work::Started> waiting;
  std::vector<std::unique_ptr<Event>> spare;

  // Drivers give times as floats, so each is taken from the last event and not from the first.
  std::unique_ptr<Event> anchor;
  double anchor_time = 0;
};

struct Profile {
  LongMutex mutex;
  std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
  unsigned process = fork_count;
  Report report;
  std::map<const Context*, Timeline> timelines;

  // A forked child must not write into its parent's trace, nor a late exit handler after its end.
  bool listening() const { return running && process == fork_count; }
};

double now() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - immortal<Profile>().origin)
      .count();
}

std::unique_ptr<Event> take_event(Timeline& timeline, Context& context) {
  if (timeline.spare.empty()) return std::make_unique<Event>(context, true);
  auto event = std::move(timeline.spare.back());
  timeline.spare.pop_back();
  return event;
}

void read_first(Timeline& timeline, Report& report) {
  Work::Started work = std::move(timeline.waiting.front());
  timeline.waiting.pop_front();
  work.span.duration = work.end->milliseconds_since(*work.start) * 1e3;
  work.span.start = timeline.anchor_time += work.start->milliseconds_since(*timeline.anchor) * 1e3;
  std::swap(timeline.anchor, work.start);
  timeline.spare.push_back(std::move(work.start));
  timeline.spare.push_back(std::move(work.end));
  report.add(work.span);
}

void print_report() {
  auto& profile = immortal<Profile>();
  quietly([&] {
    std::string memory;
    for (Context* context = Runtime::get().first_opened(); context != nullptr; context = context->next) {
      memory += text("  peak memory on ", context->label(), ": ", readable_bytes(context->pool.info().peak), "\n");
    }
    const std::scoped_lock lock(profile.mutex);
    if (!profile.listening()) return;
    running = false;
    for (auto& entry : profile.timelines) {
      quietly([&] {
        while (!entry.second.waiting.empty()) read_first(entry.second, profile.report);
      });
    }
    const auto rank = world_rank();
    std::fputs(
        text("gpushim profile", rank ? text(" of rank ", *rank) : "", "\n", profile.report.finish(), memory).c_str(),
        stderr);
  });
}

void add_call(const char* category, const std::string& name, double start) {
  auto& profile = immortal<Profile>();
  const Span span{category, name, text("thread ", gettid()), 0, start, now() - start};
  const std::scoped_lock lock(profile.mutex);
  if (profile.listening()) profile.report.add(span);
}

}  // namespace

void start() {
  const std::string value = environment("GPUSHIM_PROFILE").value_or("1");
  auto& profile = immortal<Profile>();
  if (value != "1") profile.report.open_trace(value);
  std::atexit(print_report);
  running = true;
}

void Work::begin(Stream& stream, const char* category, const char* name, std::size_t bytes) {
  auto& profile = immortal<Profile>();
  Context& context = stream.context;
  const std::string stream_name = &stream == &context.default_stream ? "default stream"
                                  : *stream.name() != '\0'           ? stream.name()
                                                                     : text("stream ", stream.number);
  auto started = std::make_unique<Started>(Started{
      {category, name, text(context.label(), ": ", stream_name), bytes}, &stream, std::uncaught_exceptions(), {}, {}});
  {
    const std::scoped_lock lock(profile.mutex);
    if (!profile.listening()) return;
    Timeline& timeline = profile.timelines[&context];
    if (!timeline.anchor) {
      auto anchor = take_event(timeline, context);
      anchor->record(&stream);
      anchor->sync();
      timeline.anchor = std::move(anchor);
      timeline.anchor_time = now();
      // Again, to come before any exit handler that the driver set up with its context.
      std::atexit(print_report);
    }
    while (timeline.waiting.size() > 2 * kMostWaiting ||
           (timeline.waiting.size() > kMostWaiting && timeline.waiting.front().end->done())) {
      read_first(timeline, profile.report);
    }
    started->start = take_event(timeline, context);
    started->end = take_event(timeline, context);
  }
  started->start->record(&stream);
  started_ = started.release();
}

void Work::end() noexcept {
  const std::unique_ptr<Started> started(started_);
  if (std::uncaught_exceptions() > started->exceptions) return;
  quietly([&] {
    started->end->record(started->stream);
    auto& profile = immortal<Profile>();
    const std::scoped_lock lock(profile.mutex);
    profile.timelines[&started->stream->context].waiting.push_back(std::move(*started));
  });
}

Call::Call(const char* category, std::string name)
    : category_(category), name_(std::move(name)), start_(profiling() ? now() : 0) {}

Call::~Call() {
  if (profiling()) quietly([&] { add_call(category_, name_, start_); });
}

void push_range(const char* name) {
  auto& ranges = this_thread().ranges;
  profiling() ? ranges.emplace_back(name, now()) : ranges.emplace_back();
  if (const auto push = nvtx().push) push(name);
}

void pop_range() {
  auto& ranges = this_thread().ranges;
  if (ranges.empty()) fail(GPUSHIM_ERROR_INVALID_STATE, "this thread has no open range");
  if (const auto pop = nvtx().pop) pop();
  if (profiling()) quietly([&] { add_call("range", ranges.back().first, ranges.back().second); });
  ranges.pop_back();
}

}  // namespace gpushim::profile
