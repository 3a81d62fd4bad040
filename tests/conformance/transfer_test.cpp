#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "support/harness.hpp"

namespace test {
namespace {

using Bytes = std::vector<unsigned char>;
using Transfers = DeviceTest;
ON_EVERY_DEVICE(Transfers);

enum class Where : std::uint8_t { ordinary, device, pinned, managed, registered };
constexpr std::array kEverywhere = {Where::ordinary, Where::device, Where::pinned, Where::managed, Where::registered};

// Memory of any kind, holding the given bytes.
class Memory {
 public:
  Memory(Where where, Bytes contents) : where_(where), storage_(std::move(contents)), address_(storage_.data()) {
    if (where == Where::device) OK(gpushim_malloc(size(), nullptr, &address_));
    if (where == Where::pinned) OK(gpushim_pinned_malloc(size(), &address_));
    if (where == Where::managed) OK(gpushim_managed_malloc(size(), GPUSHIM_ATTACH_GLOBAL, &address_));
    if (where == Where::registered) OK(gpushim_pinned_register(address_, size()));
    OK(gpushim_copy(address_, storage_.data(), size(), nullptr));
    OK(gpushim_stream_sync(nullptr));
  }
  ~Memory() {
    EXPECT_EQ(where_ == Where::device       ? gpushim_free(address_, nullptr)
              : where_ == Where::pinned     ? gpushim_pinned_free(address_)
              : where_ == Where::managed    ? gpushim_managed_free(address_)
              : where_ == Where::registered ? gpushim_pinned_unregister(address_)
                                            : GPUSHIM_OK,
              GPUSHIM_OK);
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  unsigned char* get() const { return static_cast<unsigned char*>(address_); }
  std::size_t size() const { return storage_.size(); }

  // Host memory is read and written directly, with no waiting.
  Bytes read(gpushim_stream stream) const {
    return where_ == Where::device ? download<unsigned char>(address_, size(), stream) : Bytes(get(), get() + size());
  }
  void spoil() const {
    if (where_ != Where::device) std::memset(address_, 0, size());
  }

 private:
  Where where_;
  Bytes storage_;
  void* address_;
};

Bytes random_bytes(std::size_t count, std::mt19937& random) {
  Bytes bytes(count);
  std::uint64_t state = random();
  for (std::size_t at = 0; at < count; at += 8) {
    state = state * 6364136223846793005U + 1;
    std::memcpy(bytes.data() + at, &state, std::min<std::size_t>(8, count - at));
  }
  return bytes;
}

TEST_P(Transfers, HostMemoryIsTheCallersAgainOnReturn) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  for (const std::size_t bytes : {1, 70'001, 9'000'003}) {
    const Bytes expected = random_bytes(bytes, random);
    for (const Where from_where : kEverywhere) {
      for (const Where to_where : kEverywhere) {
        const Memory from(from_where, expected);
        const Memory to(to_where, Bytes(bytes));
        gpushim_stream on = random() % 2 == 0 ? nullptr : static_cast<gpushim_stream>(stream);
        OK(gpushim_copy(to.get(), from.get(), bytes, on));
        from.spoil();
        ASSERT_TRUE(to.read(on) == expected) << bytes << " bytes, " << int(from_where) << " to " << int(to_where);
      }
    }
  }
}

TEST_P(Transfers, AsynchronousOnesAreInOrderAndDoneAfterASync) {
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  for (const std::size_t bytes : {100, 40'000'001}) {
    const Bytes expected = random_bytes(bytes, random);
    for (const Where where : kEverywhere) {
      const Memory from(where, expected);
      const Memory middle(Where::device, Bytes(bytes));
      const Memory to(where, Bytes(bytes));
      OK(gpushim_copy_async(middle.get(), from.get(), bytes, stream));
      OK(gpushim_copy_async(to.get(), middle.get(), bytes, stream));
      OK(gpushim_stream_sync(stream));
      ASSERT_TRUE(to.read(stream) == expected) << bytes << " bytes, " << int(where);
    }
  }
}

// A random section of a larger array, perhaps with its dimensions reversed or swapped.
struct Layout {
  std::vector<std::ptrdiff_t> strides;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t bytes;

  Layout(const std::vector<std::size_t>& extents, std::size_t element, std::mt19937& random)
      : strides(extents.size()), bytes(static_cast<std::ptrdiff_t>(element)) {
    std::vector<std::size_t> order(extents.size());
    std::iota(order.begin(), order.end(), 0);
    if (random() % 4 == 0) std::ranges::shuffle(order, random);
    for (const std::size_t axis : order) {
      const auto extent = static_cast<std::ptrdiff_t>(extents[axis]);
      const std::ptrdiff_t step = bytes * (random() % 5 == 0 ? 2 : 1);
      const bool reversed = random() % 6 == 0;
      strides[axis] = reversed ? -step : step;
      if (reversed) first += (extent - 1) * step;
      bytes = step * (extent + (random() % 3 == 0 ? 1 : 0));
    }
  }

  std::ptrdiff_t offset(const std::vector<std::size_t>& extents, std::size_t index) const {
    std::ptrdiff_t at = first;
    for (std::size_t axis = 0; axis < extents.size(); index /= extents[axis++]) {
      at += static_cast<std::ptrdiff_t>(index % extents[axis]) * strides[axis];
    }
    return at;
  }
};

TEST_P(Transfers, StridedOnesAgreeWithALoop) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 250; ++round) {
    const bool large = round % 25 == 0;
    std::vector<std::size_t> extents(large ? 3 : random() % 8);
    for (std::size_t& extent : extents) extent = large ? 20 + random() % 40 : 1 + random() % 4;
    const std::size_t element = std::array<std::size_t, 6>{1, 3, 4, 8, 16, 24}.at(random() % 6);
    const Layout to_layout(extents, element, random);
    const Layout from_layout(extents, element, random);
    const Bytes source = random_bytes(static_cast<std::size_t>(from_layout.bytes), random);
    Bytes expected = random_bytes(static_cast<std::size_t>(to_layout.bytes), random);
    const Memory from(kEverywhere.at(large ? round / 25 % 2 : random() % 4), source);
    const Memory to(kEverywhere.at(large ? 1 - round / 25 % 2 : random() % 4), expected);
    const std::size_t count = std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(expected.data() + to_layout.offset(extents, i), source.data() + from_layout.offset(extents, i),
                  element);
    }
    OK(gpushim_copy_strided(to.get() + to_layout.first, to_layout.strides.data(), from.get() + from_layout.first,
                            from_layout.strides.data(), element, static_cast<int>(extents.size()), extents.data(),
                            nullptr));
    ASSERT_TRUE(to.read(nullptr) == expected) << "round " << round;
  }
}

// Few rows go through the driver, and many are staged.
TEST_P(Transfers, EvenlySpacedRowsAreTheCallersAgainOnReturn) {
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed)
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  constexpr std::ptrdiff_t kToPitch = 48;
  constexpr std::ptrdiff_t kFromPitch = 32;
  for (const std::size_t rows : {3, 500, 14'000}) {
    const Bytes source = random_bytes((rows - 1) * kFromPitch + 16, random);
    const Bytes before = random_bytes((rows - 1) * kToPitch + 16, random);
    Bytes expected = before;
    for (std::size_t row = 0; row < rows; ++row) std::memcpy(&expected[row * kToPitch], &source[row * kFromPitch], 16);
    for (const Where where : kEverywhere) {
      for (const bool upward : {true, false}) {
        const Memory from(upward ? where : Where::device, source);
        const Memory to(upward ? Where::device : where, before);
        OK(gpushim_copy_strided(to.get(), &kToPitch, from.get(), &kFromPitch, 16, 1, &rows, stream));
        from.spoil();
        ASSERT_TRUE(to.read(stream) == expected) << rows << " rows, " << int(where) << (upward ? " up" : " down");
      }
    }
  }
}

TEST_P(Transfers, StridedOrdinaryMemoryHasArrivedOnReturn) {
  const Stream writer(GPUSHIM_STREAM_NON_BLOCKING);
  const Stream reader(GPUSHIM_STREAM_NON_BLOCKING);
  const std::vector<int> source = {1, 2, 3, 4, 5, 6};
  const std::ptrdiff_t to_stride = 4;
  const std::ptrdiff_t from_stride = 8;
  const std::size_t rows = 3;
  for (const auto copy : {gpushim_copy_strided, gpushim_copy_strided_async}) {
    const Array<int> packed(rows);
    OK(copy(packed.get(), &to_stride, source.data(), &from_stride, 4, 1, &rows, writer));
    EXPECT_THAT(packed.read(reader), testing::ElementsAre(1, 3, 5));
  }
}

TEST_P(Transfers, ABlockThatWasJustUsedIsForgottenWhenItEnds) {
  void* block = nullptr;
  gpushim_pointer_info info{.size = sizeof info};
  OK(gpushim_malloc(200, nullptr, &block));
  OK(gpushim_fill(block, "", 1, 200, nullptr));
  std::thread([&] { OK(gpushim_free(block, nullptr)); }).join();
  EXPECT_EQ(gpushim_fill(block, "", 1, 200, nullptr), GPUSHIM_ERROR_INVALID_POINTER);

  Bytes array(4096);
  OK(gpushim_pinned_register(array.data(), array.size()));
  OK(gpushim_pointer_query(array.data(), &info));
  EXPECT_EQ(info.kind, GPUSHIM_MEMORY_PINNED);
  OK(gpushim_pinned_unregister(array.data()));
  OK(gpushim_pointer_query(array.data(), &info));
  EXPECT_EQ(info.kind, GPUSHIM_MEMORY_ORDINARY);
}

TEST_P(Transfers, AHaloCanBeCopiedWithinOneArray) {
  const Array<int> grid({1, 2, 3, 4, 5, 6});
  const std::ptrdiff_t stride = 12;
  const std::size_t rows = 2;
  OK(gpushim_copy_strided_async(grid.get(), &stride, grid.get() + 2, &stride, 4, 1, &rows, nullptr));
  std::array<int, 2> packed{};
  OK(gpushim_copy_strided(packed.data(), nullptr, grid.get(), &stride, 4, 1, &rows, nullptr));
  EXPECT_THAT(packed, testing::ElementsAre(3, 6));
}

TEST_P(Transfers, FillsOfEveryWidthTouchOnlyTheirRange) {
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 150; ++round) {
    const std::size_t width = std::size_t{1} << round % 5;
    const std::size_t count = round < 10 ? 200'000 : random() % 50;
    const std::size_t offset = random() % 2 == 0 ? width * (random() % 4) : random() % 32;
    const Bytes value = round % 7 == 0 ? Bytes(width, 9) : random_bytes(width, random);
    Bytes expected = random_bytes(offset + count * width + 20, random);
    const Memory memory(kEverywhere.at(round < 10 ? 1 : random() % 4), expected);
    for (std::size_t i = 0; i < count; ++i) std::memcpy(expected.data() + offset + i * width, value.data(), width);
    OK(gpushim_fill(memory.get() + offset, value.data(), width, count, nullptr));
    OK(gpushim_stream_sync(nullptr));
    ASSERT_TRUE(memory.read(nullptr) == expected) << "round " << round;
  }
}

TEST_P(Transfers, BadOnesLeaveTheDataAsItWas) {
  const Bytes ones(1000, 1);
  const Bytes zeros(2000);
  for (const Where where : {Where::device, Where::pinned, Where::managed}) {
    const Memory block(where, ones);
    constexpr auto kRange = GPUSHIM_ERROR_OUT_OF_RANGE;
    constexpr auto kValue = GPUSHIM_ERROR_INVALID_VALUE;
    EXPECT_FAILS(gpushim_copy(block.get() + 8, zeros.data(), 993, nullptr), kRange, "destination", "993", "offset 8",
                 "1000");
    EXPECT_FAILS(gpushim_fill(block.get(), zeros.data(), 8, 126, nullptr), kRange, "1008", "1000");
    EXPECT_FAILS(gpushim_fill(block.get(), zeros.data(), 3, 1, nullptr), kValue, "1, 2, 4, 8, 16");
    EXPECT_FAILS(gpushim_fill(block.get(), zeros.data(), 8, SIZE_MAX, nullptr), kValue, "-1");
    EXPECT_FAILS(gpushim_copy(block.get(), zeros.data(), SIZE_MAX - 3, nullptr), kValue, "-4");
    EXPECT_FAILS(gpushim_copy(block.get(), nullptr, 4, nullptr), kValue, "source is NULL");
    EXPECT_FAILS(gpushim_copy(block.get(), block.get() + 4, 8, nullptr), kValue, "overlap");
    const std::size_t rows = 11;
    for (const std::ptrdiff_t stride : {100L, 1L, PTRDIFF_MAX}) {
      EXPECT_FAILS(gpushim_copy_strided(block.get(), &stride, zeros.data(), nullptr, 4, 1, &rows, nullptr),
                   stride == 100 ? kRange : kValue);
    }
    EXPECT_FAILS(gpushim_copy_strided(block.get(), nullptr, zeros.data(), nullptr, 4, 8, &rows, nullptr), kValue,
                 "rank");
    OK(gpushim_copy(nullptr, nullptr, 0, nullptr));
    OK(gpushim_fill(block.get() + 1000, zeros.data(), 4, 0, nullptr));
    EXPECT_EQ(block.read(nullptr), ones);
  }
}

TEST_P(Transfers, AQueryTellsWhatAPointerIs) {
  constexpr std::array kKinds = {GPUSHIM_MEMORY_ORDINARY, GPUSHIM_MEMORY_DEVICE, GPUSHIM_MEMORY_PINNED,
                                 GPUSHIM_MEMORY_MANAGED, GPUSHIM_MEMORY_PINNED};
  for (const Where where : kEverywhere) {
    const Memory memory(where, Bytes(300));
    gpushim_pointer_info info{};
    EXPECT_FAILS(gpushim_pointer_query(memory.get(), &info), GPUSHIM_ERROR_INVALID_VALUE, "info->size");
    info.size = sizeof info;
    OK(gpushim_pointer_query(memory.get() + 299, &info));
    EXPECT_EQ(info.kind, kKinds.at(static_cast<std::size_t>(where)));
    EXPECT_EQ(info.base, where == Where::ordinary ? nullptr : memory.get());
    EXPECT_EQ(info.bytes, where == Where::ordinary ? 0U : 300U);
    if (where == Where::ordinary) continue;
    EXPECT_FAILS(gpushim_pinned_register(memory.get(), 300), GPUSHIM_ERROR_INVALID_POINTER, "300");
  }
}

TEST_P(Transfers, KernelsReachPinnedAndManagedMemory) {
  const Module module(common_kernels());
  const Stream stream;
  void* managed = nullptr;
  EXPECT_FAILS(gpushim_managed_malloc(64, GPUSHIM_ATTACH_SINGLE, &managed), GPUSHIM_ERROR_INVALID_VALUE, "attach");
  OK(gpushim_managed_malloc(64, GPUSHIM_ATTACH_HOST, &managed));
  EXPECT_FAILS(gpushim_managed_attach(managed, GPUSHIM_ATTACH_SINGLE, nullptr), GPUSHIM_ERROR_INVALID_VALUE, "stream");
  OK(gpushim_managed_attach(managed, GPUSHIM_ATTACH_SINGLE, stream));
  OK(gpushim_managed_prefetch(managed, 64, GPUSHIM_DEVICE_CURRENT, stream));
  const Memory pinned(Where::pinned, Bytes(64));
  for (void* block : {managed, static_cast<void*>(pinned.get())}) {
    OK(launch(module["fill_late"], {1, 16, 0, stream}, block, 16U, 7U, 0U));
    OK(gpushim_managed_prefetch(managed, 64, GPUSHIM_DEVICE_HOST, stream));
    OK(gpushim_stream_sync(stream));
    EXPECT_EQ(static_cast<unsigned*>(block)[15], 7U);
  }
  EXPECT_FAILS(gpushim_managed_prefetch(pinned.get(), 8, 0, stream), GPUSHIM_ERROR_INVALID_POINTER, "not managed");
  EXPECT_FAILS(gpushim_free(managed, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "gpushim_managed_malloc");
  OK(gpushim_managed_free(managed));
  EXPECT_FAILS(gpushim_managed_free(managed), GPUSHIM_ERROR_INVALID_POINTER, "freed already");
}

}  // namespace
}  // namespace test
