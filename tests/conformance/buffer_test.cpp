#include <array>
#include <utility>

#include "support/harness.hpp"

namespace test {
namespace {

using testing::ElementsAre;

constexpr auto kState = GPUSHIM_ERROR_INVALID_STATE;
constexpr auto kRange = GPUSHIM_ERROR_OUT_OF_RANGE;

class Buffers : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    in_use_ = pool_info().in_use;
    OK(gpushim_buffer_create(&buffer_));
  }
  void TearDown() override {
    OK(gpushim_buffer_destroy(buffer_, nullptr));
    EXPECT_EQ(pool_info().in_use, in_use_);
  }

  void hold(const std::vector<unsigned>& values) {
    OK(gpushim_buffer_ensure(buffer_, values.size() * 4, 0, nullptr));
    OK(gpushim_buffer_upload(buffer_, 0, values.data(), values.size() * 4, nullptr));
  }

  gpushim_buffer buffer_ = nullptr;
  std::size_t in_use_ = 0;
};
ON_EVERY_DEVICE(Buffers);

std::vector<unsigned> contents(gpushim_buffer buffer) {
  std::size_t bytes = 0;
  OK(gpushim_buffer_size(buffer, &bytes));
  std::vector<unsigned> values(bytes / 4);
  OK(gpushim_buffer_download(buffer, 0, values.data(), bytes, nullptr));
  return values;
}

bool allocated(gpushim_buffer buffer) {
  int answer = 0;
  OK(gpushim_buffer_allocated(buffer, &answer));
  return answer != 0;
}

TEST_P(Buffers, AreUnallocatedOrHaveASizeWhichMayBeZero) {
  void* address = nullptr;
  EXPECT_FALSE(allocated(buffer_));
  EXPECT_FAILS(gpushim_buffer_address(buffer_, &address), kState, "not allocated");
  EXPECT_FAILS(gpushim_buffer_download(buffer_, 0, static_cast<void*>(&address), 0, nullptr), kState, "not allocated");
  OK(gpushim_buffer_allocate(buffer_, 0, nullptr));
  EXPECT_TRUE(allocated(buffer_));
  EXPECT_THAT(contents(buffer_), ElementsAre());
  EXPECT_FAILS(gpushim_buffer_allocate(buffer_, 8, nullptr), kState, "allocated already");
  OK(gpushim_buffer_free(buffer_, nullptr));
  OK(gpushim_buffer_free(buffer_, nullptr));
  EXPECT_FALSE(allocated(buffer_));
}

TEST_P(Buffers, EnsureGrowsKeepsAndZeroes) {
  const Stream stream;
  hold({1, 2, 3});
  OK(gpushim_buffer_ensure(buffer_, 4, GPUSHIM_ENSURE_ZERO_TAIL | GPUSHIM_ENSURE_DISCARD, stream));
  EXPECT_THAT(contents(buffer_), ElementsAre(1, 2, 3));
  OK(gpushim_buffer_ensure(buffer_, 20, GPUSHIM_ENSURE_ZERO_TAIL, stream));
  EXPECT_THAT(contents(buffer_), ElementsAre(1, 2, 3, 0, 0));
  OK(gpushim_buffer_ensure(buffer_, 8, GPUSHIM_ENSURE_ZERO_ALL, nullptr));
  EXPECT_THAT(contents(buffer_), ElementsAre(0, 0, 3, 0, 0));
  OK(gpushim_buffer_ensure(buffer_, 24, GPUSHIM_ENSURE_ZERO_ALL, nullptr));
  EXPECT_THAT(contents(buffer_), ElementsAre(0, 0, 0, 0, 0, 0));
}

TEST_P(Buffers, WhatFailsLosesNothing) {
  hold({1, 2, 3});
  const std::array<unsigned, 4> zeros{};
  EXPECT_FAILS(gpushim_buffer_ensure(buffer_, std::size_t{1} << 45, GPUSHIM_ENSURE_DISCARD, nullptr),
               GPUSHIM_ERROR_OUT_OF_MEMORY);
  EXPECT_FAILS(gpushim_buffer_ensure(buffer_, SIZE_MAX, 0, nullptr), GPUSHIM_ERROR_INVALID_VALUE, "-1");
  EXPECT_FAILS(gpushim_buffer_upload(buffer_, 0, zeros.data(), 16, nullptr), kRange, "16 bytes", "12 bytes");
  EXPECT_FAILS(gpushim_buffer_zero(buffer_, 9, 4, nullptr), kRange, "offset 9");
  EXPECT_FAILS(gpushim_buffer_fill(buffer_, 0, zeros.data(), 8, 2, nullptr), kRange);
  EXPECT_THAT(contents(buffer_), ElementsAre(1, 2, 3));
}

TEST_P(Buffers, RangesIncludeTheirLastByte) {
  hold({1, 2, 3, 4, 5});
  const unsigned nine = 9;
  OK(gpushim_buffer_zero(buffer_, 16, 4, nullptr));
  OK(gpushim_buffer_fill(buffer_, 0, &nine, 4, 1, nullptr));
  OK(gpushim_buffer_copy(buffer_, 8, buffer_, 0, 8, nullptr));
  EXPECT_THAT(contents(buffer_), ElementsAre(9, 2, 9, 2, 0));
}

TEST_P(Buffers, AViewNeverDangles) {
  hold({1, 2, 3, 4});
  gpushim_buffer view = nullptr;
  gpushim_buffer inner = nullptr;
  EXPECT_FAILS(gpushim_buffer_view(buffer_, 8, 12, &view), kRange, "12 bytes at offset 8", "16");
  OK(gpushim_buffer_view(buffer_, 4, 12, &view));
  OK(gpushim_buffer_view(view, 4, 4, &inner));
  EXPECT_THAT(contents(view), ElementsAre(2, 3, 4));
  EXPECT_FAILS(gpushim_buffer_free(view, nullptr), kState, "view");
  OK(gpushim_buffer_destroy(view, nullptr));
  EXPECT_THAT(contents(inner), ElementsAre(3));

  OK(gpushim_buffer_ensure(buffer_, 4096, 0, nullptr));
  EXPECT_FAILS(gpushim_buffer_zero(inner, 0, 4, nullptr), kState, "out of date");
  OK(gpushim_buffer_view(buffer_, 0, 4, &view));
  OK(gpushim_buffer_destroy(std::exchange(buffer_, nullptr), nullptr));
  EXPECT_FAILS(gpushim_buffer_zero(view, 0, 4, nullptr), kState, "out of date");
  OK(gpushim_buffer_destroy(view, nullptr));
  OK(gpushim_buffer_destroy(inner, nullptr));
}

TEST_P(Buffers, APackFollowsItsBuffer) {
  const Module module(common_kernels());
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_buffer(&args, buffer_);
  for (const int value : {2, 7, 0}) gpushim_args_i32(&args, value);
  EXPECT_FAILS(gpushim_launch(module["fill_late"], Dim(), Dim(), 0, nullptr, &args), kState, "argument 1",
               "not allocated");
  hold({1});
  hold({1, 2, 3});
  OK(gpushim_launch(module["fill_late"], Dim(), Dim(), 0, nullptr, &args));
  EXPECT_THAT(contents(buffer_), ElementsAre(7, 7, 3));
}

TEST_P(Buffers, AMappedArrayIsMirroredOnAGpuAndItselfOnTheHost) {
  std::array<unsigned, 3> array = {1, 2, 3};
  void* address = nullptr;
  OK(gpushim_buffer_map(buffer_, array.data(), sizeof array, nullptr));
  OK(gpushim_buffer_address(buffer_, &address));
  EXPECT_EQ(address == array.data(), !on_gpu());
  OK(gpushim_buffer_zero(buffer_, 4, 4, nullptr));
  OK(gpushim_buffer_download(buffer_, 0, array.data(), sizeof array, nullptr));
  EXPECT_THAT(array, ElementsAre(1, 0, 3));
}

using Fields = DeviceTest;
ON_EVERY_DEVICE(Fields);

gpushim_field_info facts(gpushim_field field) {
  gpushim_field_info info{.size = sizeof info};
  OK(gpushim_field_query(field, &info));
  return info;
}

std::vector<std::int32_t> free_ids(gpushim_field_pool pool) {
  std::size_t count = 0;
  OK(gpushim_field_pool_free_ids(pool, nullptr, 0, &count));
  std::vector<std::int32_t> ids(count);
  OK(gpushim_field_pool_free_ids(pool, ids.data(), count, &count));
  return ids;
}

TEST_P(Fields, TheLastReleasedIsTakenFirst) {
  const std::size_t in_use = pool_info().in_use;
  gpushim_field_pool pool = nullptr;
  OK(gpushim_field_pool_create(5, 6, 7, 8, 0, &pool));
  std::array<gpushim_field, 3> fields{};
  for (gpushim_field& field : fields) OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, nullptr, &field));
  EXPECT_EQ(facts(fields[2]).id, 3);
  OK(gpushim_field_release(fields[0], nullptr));
  OK(gpushim_field_release(fields[2], nullptr));
  EXPECT_THAT(free_ids(pool), ElementsAre(3, 1));
  OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_Z, nullptr, fields.data()));
  EXPECT_EQ(facts(fields[0]).id, 3);
  EXPECT_FAILS(gpushim_field_release(fields[2], nullptr), GPUSHIM_ERROR_INVALID_HANDLE, "released already");
  EXPECT_FAILS(gpushim_buffer_destroy(fields[1], nullptr), kState, "gpushim_field_release");
  OK(gpushim_field_pool_destroy(pool));
  EXPECT_FAILS(gpushim_buffer_zero(fields[1], 0, 8, nullptr), GPUSHIM_ERROR_INVALID_HANDLE);
  EXPECT_EQ(pool_info().in_use, in_use);
}

TEST_P(Fields, ShapesArePaddedAndChangeWithoutCopying) {
  const std::size_t w = on_gpu() ? 32 : 16;
  const std::size_t nx = on_gpu() ? 64 : 48;
  gpushim_field_pool pool = nullptr;
  gpushim_field field = nullptr;
  OK(gpushim_field_pool_create(33, 3, 5, 4, 0, &pool));
  gpushim_field_pool_info info{.size = sizeof info};
  OK(gpushim_field_pool_query(pool, &info));
  EXPECT_THAT(info.padded, ElementsAre(nx, w, 5));
  OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, nullptr, &field));
  const unsigned eight = 8;
  OK(gpushim_buffer_fill(field, 0, &eight, 4, nx * w * 5, nullptr));
  const std::vector<std::vector<std::size_t>> shapes = {{w, nx, 5}, {w, w, nx * 5 / w}, {w, 5, nx}, {nx, w, 5}};
  for (int direction = 1; const auto& shape : shapes) {
    OK(gpushim_field_set_direction(field, direction++));
    EXPECT_THAT(facts(field).shape, testing::ElementsAreArray(shape));
  }
  EXPECT_FAILS(gpushim_field_set_direction(field, 0), GPUSHIM_ERROR_INVALID_VALUE, "Cartesian");
  EXPECT_FAILS(gpushim_field_set_shape(field, nx, w, 6), kRange);
  OK(gpushim_field_set_shape(field, 2, 3, 4));
  OK(gpushim_field_set_location(field, 110));
  EXPECT_THAT(facts(field).shape, ElementsAre(2, 3, 4));
  EXPECT_EQ(facts(field).location, 110);
  EXPECT_EQ(contents(field), std::vector<unsigned>(nx * w * 5, 8));
  OK(gpushim_field_pool_destroy(pool));
}

TEST_P(Fields, ABlockIsSafeOnAnotherStream) {
  const Module module(common_kernels());
  const Stream first(GPUSHIM_STREAM_NON_BLOCKING);
  const Stream second(GPUSHIM_STREAM_NON_BLOCKING);
  gpushim_field_pool pool = nullptr;
  gpushim_field field = nullptr;
  OK(gpushim_field_pool_create(1, 1, 1, 4, 1, &pool));
  OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, first, &field));
  OK(launch(module["fill_late"], {1, 1, 0, first}, field, 1U, 5U, 2'000'000U));
  OK(gpushim_field_release(field, first));
  OK(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, second, &field));
  OK(gpushim_buffer_zero(field, 0, 4, second));
  OK(gpushim_device_sync());
  EXPECT_THAT(contents(field), ElementsAre(0));
  OK(gpushim_field_pool_destroy(pool));
}

}  // namespace
}  // namespace test
