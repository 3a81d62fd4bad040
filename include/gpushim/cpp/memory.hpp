// Typed memory: spans, and the owners that are spans too.
#pragma once

#include <iterator>
#include <utility>
#include <vector>

#include "base.hpp"

namespace gpushim {
inline namespace v1 {
namespace detail {

// A container, unlike a view, has a destructor, or else constant elements when it is constant. An lvalue's `Range` is
// a reference.
template <class Range>
auto is_temporary_container(int) -> std::bool_constant<
    !std::is_trivially_destructible_v<Range> ||
    !std::is_same_v<decltype(std::data(std::declval<Range&>())), decltype(std::data(std::declval<const Range&>()))>>;
template <class Range>
std::false_type is_temporary_container(...);

}  // namespace detail

// A parameter that takes any contiguous range of T: a vector, an array, a std::span, a Span, or {pointer, count}.
template <class T>
struct Elements {
  Elements(T* first, std::size_t count) noexcept : data(first), size(count) {}

  template <class Container, class Element = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>,
            class = std::enable_if_t<std::is_same_v<Element, T> || std::is_same_v<const Element, T>>>
  Elements(Container&& range) : data(std::data(range)), size(std::size(range)) {}

  T* data;
  std::size_t size;
};

// The same for a range that is used after the call, which a temporary container would not live to see.
template <class T>
struct LastingElements : Elements<T> {
  LastingElements(T* first, std::size_t count) noexcept : Elements<T>(first, count) {}

  template <class Range, class = std::enable_if_t<std::is_convertible_v<Range, Elements<T>> &&
                                                  !decltype(detail::is_temporary_container<Range>(0))::value>>
  LastingElements(Range&& range) : Elements<T>(std::forward<Range>(range)) {}
};

// Elements that a device can reach. It owns nothing, and checks every range against its size.
template <class T>
class Span {
  static_assert(std::is_trivially_copyable_v<T>, "devices copy bytes, so elements must be trivially copyable");

 public:
  using value_type = std::remove_const_t<T>;

  Span() = default;
  Span(T* address, std::size_t count) noexcept : data_(address), size_(count) {}

  template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
  Span(const Span<Mutable>& other) noexcept : Span(other.data(), other.size()) {}

  T* data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }
  bool empty() const noexcept { return size_ == 0; }

  Span subspan(std::size_t offset) const { return subspan(offset, offset < size_ ? size_ - offset : 0); }
  Span subspan(std::size_t offset, std::size_t count) const {
    if (offset > size_ || count > size_ - offset) refuse(offset, count);
    return {data_ + offset, count};
  }

  // Each copies as many elements as the range has, at the start of the span. The range may be another Span.
  void upload(Elements<const T> from, gpushim_stream stream = nullptr) const {
    check(gpushim_copy(data_, from.data, subspan(0, from.size).size_bytes(), stream));
  }
  void download(Elements<value_type> to, gpushim_stream stream = nullptr) const {
    check(gpushim_copy(to.data, data_, subspan(0, to.size).size_bytes(), stream));
  }

  // The range belongs to the copy until the stream is synchronised.
  void upload_async(LastingElements<const T> from, gpushim_stream stream = nullptr) const {
    check(gpushim_copy_async(data_, from.data, subspan(0, from.size).size_bytes(), stream));
  }
  void download_async(LastingElements<value_type> to, gpushim_stream stream = nullptr) const {
    check(gpushim_copy_async(to.data, data_, subspan(0, to.size).size_bytes(), stream));
  }

  std::vector<value_type> to_vector(gpushim_stream stream = nullptr) const {
    std::vector<value_type> values(size_);
    download(values, stream);
    return values;
  }

  void fill(const T& value, gpushim_stream stream = nullptr) const {
    static_assert(16 % sizeof(T) == 0, "a fill takes elements of 1, 2, 4, 8 or 16 bytes");
    check(gpushim_fill(data_, &value, sizeof(T), size_, stream));
  }
  void zero(gpushim_stream stream = nullptr) const {
    const char nothing = 0;
    check(gpushim_fill(data_, &nothing, 1, size_bytes(), stream));
  }

 private:
  [[noreturn]] void refuse(std::size_t offset, std::size_t count) const {
    detail::fail(GPUSHIM_ERROR_OUT_OF_RANGE, "gpushim::Span: " + std::to_string(count) + " elements at offset " +
                                                 std::to_string(offset) + " pass the end of " + std::to_string(size_));
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {

template <class T>
std::size_t bytes_of(std::size_t count) {
  if (count > PTRDIFF_MAX / sizeof(T)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "gpushim: the count " + std::to_string(static_cast<std::ptrdiff_t>(count)) +
                                          " is negative or larger than any memory");
  }
  return count * sizeof(T);
}

// A span with the handle that keeps its memory.
template <class T, class Handle, auto kRelease>
class OwnedSpan : public Span<T> {
 public:
  OwnedSpan() = default;
  OwnedSpan(OwnedSpan&& other) noexcept { *this = std::move(other); }
  OwnedSpan& operator=(OwnedSpan&& other) noexcept {
    owned_ = std::move(other.owned_);
    set_span(std::exchange(static_cast<Span<T>&>(other), Span<T>()));
    return *this;
  }

  Handle handle() const noexcept { return owned_.get(); }

 protected:
  void set_span(Span<T> span) noexcept { static_cast<Span<T>&>(*this) = span; }

  // For buffers and fields, whose handle knows where the memory is.
  void find_span() {
    set_span({static_cast<T*>(get<void*>(gpushim_buffer_address, handle())),
              get<std::size_t>(gpushim_buffer_size, handle()) / sizeof(T)});
  }

  void release_on(gpushim_stream stream) {
    check(kRelease(handle(), stream));
    [[maybe_unused]] const Handle released = owned_.release();
    set_span({});
  }

  Owned<Handle, kRelease> owned_;
};

// Memory that the CPU can read too.
template <class T, auto kFree>
class HostSpan : public OwnedSpan<T, void*, kFree> {
 public:
  T* begin() const noexcept { return this->data(); }
  T* end() const noexcept { return this->data() + this->size(); }
  T& operator[](std::size_t index) const noexcept { return this->data()[index]; }

 protected:
  void adopt(void* address, std::size_t count) noexcept {
    this->owned_.reset(address);
    this->set_span({static_cast<T*>(address), count});
  }
};

}  // namespace detail

// Device memory from the pool. New elements are not initialised.
template <class T>
class Buffer : public detail::OwnedSpan<T, gpushim_buffer, gpushim_buffer_destroy> {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count, gpushim_stream stream = nullptr) { ensure(count, 0, stream); }
  explicit Buffer(Elements<const T> values, gpushim_stream stream = nullptr) : Buffer(values.size, stream) {
    this->upload(values, stream);
  }

  // Stands for an array that outlives it: a copy on a GPU, and the array itself on the host.
  static Buffer map(LastingElements<T> array, gpushim_stream stream = nullptr) {
    Buffer buffer;
    buffer.open();
    check(gpushim_buffer_map(buffer.handle(), array.data, detail::bytes_of<T>(array.size), stream));
    buffer.find_span();
    return buffer;
  }

  // Grows to `count` and never shrinks; the flags are GPUSHIM_ENSURE_*. Growth ends the spans taken before it.
  void ensure(std::size_t count, std::uint32_t flags = 0, gpushim_stream stream = nullptr) {
    open();
    check(gpushim_buffer_ensure(this->handle(), detail::bytes_of<T>(count), flags, stream));
    this->find_span();
  }

  // Frees in order on the stream, which lets the pool reuse the block sooner than the destructor does.
  void free(gpushim_stream stream = nullptr) { this->release_on(stream); }

 private:
  void open() {
    if (!this->owned_) this->owned_.reset(detail::get<gpushim_buffer>(gpushim_buffer_create));
  }
};

template <class Container, class... Rest>
Buffer(const Container&, const Rest&...)
    -> Buffer<std::remove_const_t<std::remove_pointer_t<decltype(std::data(std::declval<const Container&>()))>>>;

// Host memory that devices reach directly, for fast and asynchronous copies.
template <class T>
class Pinned : public detail::HostSpan<T, gpushim_pinned_free> {
 public:
  Pinned() = default;
  explicit Pinned(std::size_t count) {
    this->adopt(detail::get<void*>(gpushim_pinned_malloc, detail::bytes_of<T>(count)), count);
  }
};

// Pins a range that the program already has, for as long as it lives.
template <class T>
class Registered : public detail::HostSpan<T, gpushim_pinned_unregister> {
 public:
  Registered() = default;
  explicit Registered(LastingElements<T> range) {
    check(gpushim_pinned_register(range.data, detail::bytes_of<T>(range.size)));
    if (range.size != 0) this->adopt(range.data, range.size);
  }
};

template <class Container>
Registered(Container&&) -> Registered<std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>>;

// Memory that moves between host and device as it is used.
template <class T>
class Managed : public detail::HostSpan<T, gpushim_managed_free> {
 public:
  Managed() = default;
  explicit Managed(std::size_t count, gpushim_attach users = GPUSHIM_ATTACH_GLOBAL) {
    this->adopt(detail::get<void*>(gpushim_managed_malloc, detail::bytes_of<T>(count), users), count);
  }

  void attach(gpushim_attach users, gpushim_stream stream = nullptr) const {
    check(gpushim_managed_attach(this->data(), users, stream));
  }
  void prefetch(int device = GPUSHIM_DEVICE_CURRENT, gpushim_stream stream = nullptr) const {
    check(gpushim_managed_prefetch(this->data(), this->size_bytes(), device, stream));
  }
};

// What any address is, another library's too.
inline gpushim_pointer_info pointer_query(const void* address) {
  return detail::query<gpushim_pointer_info>(gpushim_pointer_query, address);
}

}  // namespace v1
}  // namespace gpushim
