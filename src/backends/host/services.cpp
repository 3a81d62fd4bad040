#include "backends/host/services.hpp"

#include <cstdio>
#include <cstring>

#include "support/bytes.hpp"

namespace gpushim::host {
namespace {

// Formats with the C library, one conversion at a time, from arguments packed as kernel_abi.h describes.
class Formatter {
 public:
  Formatter(const char* format, const void* arguments)
      : rest_(format), arguments_(static_cast<const std::byte*>(arguments)) {
    while (*rest_ != '\0') {
      const std::size_t plain = std::strcspn(rest_, "%");
      output_.append(rest_, plain);
      rest_ += plain;
      if (*rest_ == '%') convert();
    }
  }

  const std::string& output() const { return output_; }
  std::int32_t arguments_used() const { return used_; }

 private:
  template <class T>
  T take() {
    T value{};
    offset_ = align_up(offset_, sizeof value);
    if (arguments_ != nullptr) std::memcpy(static_cast<void*>(&value), arguments_ + offset_, sizeof value);
    offset_ += sizeof value;
    ++used_;
    return value;
  }

  std::string_view skip(const char* letters) {
    const std::string_view part(rest_, std::strspn(rest_, letters));
    rest_ += part.size();
    return part;
  }

  // A width or precision.
  std::string number() {
    if (*rest_ != '*') return std::string(skip("0123456789"));
    ++rest_;
    return text(take<int>());
  }

  template <class T>
  void emit(const std::string& conversion) {
    const T value = take<T>();
    const int size = std::snprintf(nullptr, 0, conversion.c_str(), value);
    if (size <= 0) return;
    const std::size_t start = output_.size();
    output_.resize(start + static_cast<std::size_t>(size));
    std::snprintf(&output_[start], static_cast<std::size_t>(size) + 1, conversion.c_str(), value);
  }

  void convert() {
    const char* start = rest_++;
    std::string head = text("%", skip("-+ #0"));
    head += number();
    if (*rest_ == '.') {
      ++rest_;
      if (const std::string precision = number(); !precision.starts_with('-')) head += text(".", precision);
    }
    const std::string_view length = skip("hlLjzt");
    const std::string_view letter(rest_, *rest_ == '\0' ? 0 : 1);
    rest_ += letter.size();
    const auto is_one_of = [&](const char* letters) { return letter.find_first_of(letters) == 0; };

    if (is_one_of("diouxX") && (length.empty() || length == "h" || length == "hh")) {
      emit<int>(text(head, length, letter));
    } else if (is_one_of("diouxX")) {
      emit<long long>(text(head, "ll", letter));
    } else if (is_one_of("aAeEfFgG")) {
      emit<double>(text(head, letter));
    } else if (is_one_of("c")) {
      emit<int>(text(head, letter));
    } else if (is_one_of("sp")) {
      emit<const void*>(text(head, letter));
    } else if (is_one_of("%")) {
      output_ += '%';
    } else {
      output_.append(start, rest_);  // %n too, which a kernel has no use for
    }
  }

  const char* rest_;
  const std::byte* arguments_;
  std::size_t offset_ = 0;
  std::int32_t used_ = 0;
  std::string output_;
};

[[noreturn]] void report_failure(const gpushim_host_launch* /*launch*/, const gpushim_host_failure* failure) {
  const auto triple = [](const std::uint32_t* index) { return gpushim_dim3{index[0], index[1], index[2]}; };
  const std::string who = text("thread ", triple(failure->thread), " of block ", triple(failure->block));
  if (failure->assertion == nullptr) fail(GPUSHIM_ERROR_KERNEL_FAULT, who, " trapped");
  fail(GPUSHIM_ERROR_KERNEL_FAULT, failure->file, ":", failure->line, ": ", failure->function, ": assertion `",
       failure->assertion, "` failed in ", who);
}

}  // namespace

Services::Services(const backend::Launch& launch, const std::byte* parameters)
    : launch_{.grid = {launch.grid.x, launch.grid.y, launch.grid.z},
              .block = {launch.block.x, launch.block.y, launch.block.z},
              .dynamic_shared_bytes = launch.shared_bytes,
              .parameters = parameters,
              .print = print,
              .fail = report_failure,
              .user = this} {}

Services::~Services() {
  if (printed_) std::fflush(stdout);
}

// As on the GPU, the result is the number of arguments, and one call's text is never split by another's.
std::int32_t Services::print(const gpushim_host_launch* launch, const char* format, const void* arguments) {
  if (format == nullptr) return -1;
  const Formatter formatter(format, arguments);
  std::fwrite(formatter.output().data(), 1, formatter.output().size(), stdout);
  static_cast<const Services*>(launch->user)->printed_ = true;
  return formatter.arguments_used();
}

}  // namespace gpushim::host
