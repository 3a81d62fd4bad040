// The C++ header, compiled as C++17.
#include <complex>
#include <gpushim/gpushim.hpp>
#include <numeric>

#include "support/harness.hpp"

namespace {

using gpushim::Buffer;
using gpushim::Span;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Property;
using ::testing::Throws;

template <class... Owners>
constexpr bool kMoveOnly =
    ((!std::is_copy_constructible_v<Owners> && !std::is_copy_assignable_v<Owners> &&
      std::is_nothrow_move_constructible_v<Owners> && std::is_nothrow_move_assignable_v<Owners>) &&
     ...);
static_assert(kMoveOnly<gpushim::Stream, gpushim::Event, gpushim::Module, gpushim::Pinned<int>, gpushim::Managed<int>,
                        Buffer<int>, gpushim::Field<int>, gpushim::FieldPool<int>>);
static_assert(std::is_convertible_v<Buffer<int>&, Span<const int>> &&
              !std::is_convertible_v<Span<const int>, Span<int>>);
static_assert(!std::is_convertible_v<std::vector<float>&, gpushim::Elements<double>> &&
              !std::is_convertible_v<const std::vector<int>&, gpushim::Elements<int>>);
static_assert(std::is_convertible_v<std::vector<int>&, gpushim::LastingElements<const int>> &&
              std::is_convertible_v<Span<int>, gpushim::LastingElements<int>> &&
              !std::is_convertible_v<std::vector<int>, gpushim::LastingElements<const int>> &&
              !std::is_convertible_v<gpushim::Pinned<int>, gpushim::LastingElements<int>> &&
              !std::is_convertible_v<std::array<int, 2>, gpushim::LastingElements<int>>);
static_assert(gpushim::grid_for(1000, 256).x == 4 && gpushim::grid_for(64, 9, {32, 8}).y == 2 &&
              gpushim::grid_for(5, 0, 0, 4).x == 0 && gpushim::Dim3(1LL << 32).x == UINT32_MAX);

auto fails_with(gpushim_status status, const char* text) {
  return Throws<gpushim::Error>(
      AllOf(Property(&gpushim::Error::status, status), Property(&gpushim::Error::what, HasSubstr(text))));
}

gpushim::Module kernels() {
  const char* const folder = std::getenv("GPUSHIM_TEST_KERNELS");
  try {
    return gpushim::Module::compile_file(std::string(folder != nullptr ? folder : ".") + "/kernels.cu", {"-DOFFSET=0"});
  } catch (const gpushim::Error& error) {
    if (error.status() == GPUSHIM_ERROR_LIBRARY_MISSING) test::skip("the device has no kernel compiler");
    throw;
  }
}

// Every test frees all that it allocates.
class Cpp : public test::DeviceTest {
  void SetUp() override {
    gpushim::Device(GetParam()).make_current();
    before_ = gpushim::Device::current().pool().in_use;
  }
  void TearDown() override { EXPECT_EQ(gpushim::Device::current().pool().in_use, before_); }

  std::size_t before_ = 0;
};
ON_EVERY_DEVICE(Cpp);

TEST_P(Cpp, DevicesDescribeThemselves) {
  const auto device = gpushim::Device::current();
  EXPECT_THAT(device.summary(), HasSubstr(device.name()));
  EXPECT_EQ(device.native() != nullptr, device.attribute(GPUSHIM_DEVICE_IS_GPU) == 1);
  EXPECT_LE(device.memory().free_bytes, device.memory().total_bytes);
  EXPECT_EQ(gpushim::gpu_available(), gpushim::backend_in_use() != GPUSHIM_BACKEND_HOST);
  EXPECT_NO_THROW(gpushim::load());
  EXPECT_THAT([] { gpushim::Device(gpushim::device_count()).make_current(); },
              fails_with(GPUSHIM_ERROR_NO_DEVICE, "gpushim_device_set"));
}

TEST_P(Cpp, MovingHandsTheMemoryOn) {
  Buffer first(std::vector{1, 2, 3});
  Buffer<int> second(1000);
  const int* const address = first.data();
  second = std::move(first);
  EXPECT_EQ(second.data(), address);
  EXPECT_TRUE(first.empty() && first.handle() == nullptr);  // NOLINT(bugprone-use-after-move)
  std::swap(second, second);
  EXPECT_THAT(second.to_vector(), ElementsAre(1, 2, 3));
  second.ensure(5, GPUSHIM_ENSURE_ZERO_TAIL);
  EXPECT_THAT(second.to_vector(), ElementsAre(1, 2, 3, 0, 0));
  second.free();
  EXPECT_TRUE(second.empty());
}

TEST_P(Cpp, SpansCheckTheirRanges) {
  const Buffer<int> x(6);
  const int pair[] = {7, 8};
  x.fill(1);
  x.subspan(1).upload(pair);
  x.subspan(4, 2).upload(x.subspan(1, 2));
  x.subspan(0, 1).zero();
  EXPECT_THAT([&] { x.subspan(5).upload(pair); }, fails_with(GPUSHIM_ERROR_OUT_OF_RANGE, "2 elements"));
  EXPECT_THAT([&] { x.subspan(7); }, fails_with(GPUSHIM_ERROR_OUT_OF_RANGE, "offset 7"));
  EXPECT_THAT([&] { x.subspan(2, SIZE_MAX); }, fails_with(GPUSHIM_ERROR_OUT_OF_RANGE, "pass the end"));
  EXPECT_THAT([] { return Buffer<double>((std::size_t{1} << 61) + 1); },
              fails_with(GPUSHIM_ERROR_INVALID_VALUE, "larger than any memory"));
  EXPECT_THAT(x.to_vector(), ElementsAre(0, 7, 8, 1, 7, 8));
}

TEST_P(Cpp, AMappedArrayIsItsOwnBufferOnTheHost) {
  std::vector values(100, 1.5);
  const auto x = Buffer<double>::map(values);
  EXPECT_EQ(x.data() == values.data(), !test::on_gpu());
  x.fill(2.5);
  x.download(values);
  EXPECT_THAT(values, Each(2.5));
}

TEST_P(Cpp, EventsOrderStreams) {
  const gpushim::Stream up(GPUSHIM_STREAM_NON_BLOCKING);
  const gpushim::Stream down;
  const gpushim::Event start;
  const gpushim::Event uploaded;
  const gpushim::Pinned<float> there(100'000);
  const gpushim::Managed<float> back(there.size());
  std::iota(there.begin(), there.end(), 1.0F);
  Buffer<float> x(there.size(), up);
  start.record(up);
  x.upload_async(there, up);
  uploaded.record(up);
  down.wait(uploaded);
  x.download_async(back, down);
  x.free(down);
  down.sync();
  EXPECT_TRUE(std::equal(there.begin(), there.end(), back.begin()));
  EXPECT_TRUE(uploaded.done() && down.done());
  EXPECT_GE(uploaded.since(start).count(), 0);
  up.set_name("up");
  EXPECT_EQ(up.name(), "up");
  EXPECT_EQ(gpushim::Stream::wrap(up.native()).native(), up.native());
}

TEST_P(Cpp, FieldsGoBackToTheirPool) {
  const gpushim::FieldPool<double> pool(20, 32, 2, 16);
  const auto u = pool.get(GPUSHIM_DIRECTION_Z);
  EXPECT_THAT(u.shape(), ElementsAre(16, 2, 64));
  EXPECT_EQ(u.size(), 32 * 32 * 2);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(pool.get().info().id, 2);
  EXPECT_EQ(pool.info().blocks, 2);
}

TEST_P(Cpp, ArgumentsArePackedByType) {
  struct Body {
    int id;
    double position[3];
    float mass;
  };
  enum class Small : std::int16_t { kValue = -300 };
  const gpushim::Module module = kernels();
  const Buffer<double> out(16);
  out.zero();
  launch(module["every_kind"], {1, 1}, out.subspan(1), std::int8_t{-1}, true, Small::kValue, std::complex(1.5F, 2.5F),
         70'000U, std::complex(3.5, 4.5), false, -(1LL << 40), -5.5F, Body{6, {7, 8, 9}, 10.5F}, 0.1);
  EXPECT_THAT(out.to_vector(),
              ElementsAre(0, -1, 1, -300, 1.5, 2.5, 70'000, 3.5, 4.5, 0, -0x1p40, -5.5, 6, 9, 10.5, 0.1));
  EXPECT_THAT([&] { launch(module["axpy"], {1, 1}, 1, 2.0F, out, out.data()); },
              fails_with(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 2"));
  EXPECT_THAT([&] { launch(module["count"], {(1LL << 32) + 1, 1}); },
              fails_with(GPUSHIM_ERROR_INVALID_LAUNCH, "beyond the limit"));
}

TEST_P(Cpp, KeptArgumentsFollowABufferThatGrows) {
  const gpushim::Module module = kernels();
  const gpushim::Stream stream;
  Buffer x(std::vector{1, 2, 3});
  const gpushim::Args args(x);
  x.ensure(1 << 20);
  launch(module["reverse"], {1, 3, 3 * sizeof(int), stream}, args);
  EXPECT_THAT(x.subspan(0, 3).to_vector(stream), ElementsAre(3, 2, 1));
}

TEST_P(Cpp, ModulesGiveVariablesAndErrors) {
  const gpushim::Module module = kernels();
  const gpushim::Managed<double> out(4);
  module.global<double>("weights").upload(std::array{1.0, 2.0, 3.0, 4.0});
  launch(module["weigh"], {1, 4}, out);
  gpushim::sync();
  EXPECT_EQ(out[3], 40);
  EXPECT_THAT([&] { module.global<double>("counter"); }, fails_with(GPUSHIM_ERROR_INVALID_VALUE, "has 4 bytes"));
  EXPECT_THAT([&] { module["missing"]; }, fails_with(GPUSHIM_ERROR_NOT_FOUND, "axpy"));
  EXPECT_THAT([] { gpushim::Module::compile("__global__ void k() { undeclared = 1; }"); },
              fails_with(GPUSHIM_ERROR_COMPILE_FAILED, "undeclared"));
}

TEST_P(Cpp, ABatchEndsAlsoWhenItsStepThrows) {
  const gpushim::Module module = kernels();
  const gpushim::Stream stream;
  const gpushim::Range range("steps");
  const auto step = [&] {
    for (int i = 0; i < 20; ++i) launch(module["count"], {1, 1, 0, stream});
  };
  for (int i = 0; i < 4; ++i) gpushim::batch(stream, step);
  const auto failing_step = [&] {
    step();
    module["missing"];
  };
  EXPECT_THROW(gpushim::batch(stream, failing_step), gpushim::Error);
  EXPECT_EQ(gpushim_batch_end(stream), GPUSHIM_ERROR_INVALID_STATE);
  EXPECT_THAT(module.global<int>("counter").to_vector(stream), ElementsAre(100));
}

TEST_P(Cpp, TuningPicksAShapeThatWorksAndSparesTheData) {
  const gpushim::Module module = kernels();
  const Buffer x(std::vector(4096, 1.0));
  const gpushim::Config best = tune(module["axpy"], {{2, 2048}, {16, 256}}, gpushim::Args(4096, 2.0, x, x));
  EXPECT_EQ(best.block.x, 256);
  EXPECT_THAT(x.to_vector(), Each(1.0));
}

TEST_P(Cpp, TuningGivesEachShapesTime) {
  const gpushim::Module module = kernels();
  const Buffer x(std::vector(4096, 1.0));
  std::vector<double> milliseconds;
  tune(module["axpy"], {{2, 2048}, {16, 256}}, gpushim::Args(4096, 2.0, x, x), &milliseconds);
  EXPECT_THAT(milliseconds, ElementsAre(-1, testing::Ge(0)));
}

TEST_P(Cpp, StridesCountElementsOfAnyIntegerType) {
  const std::vector<int> rows = {1, 2, 3, 4, 5, 6};
  const Buffer<int> packed(4);
  const std::size_t nx = 3;
  gpushim::copy_strided(packed.data(), {1, 2}, &rows[1], {-1, nx}, {2U, 2L});
  EXPECT_THAT(packed.to_vector(), ElementsAre(2, 1, 5, 4));
  EXPECT_THAT([&] { gpushim::copy_strided(packed.data(), {1}, rows.data(), {1}, {-2}); },
              fails_with(GPUSHIM_ERROR_INVALID_VALUE, "larger than any memory"));
  EXPECT_THAT([&] { gpushim::copy_strided_async(packed.data(), {1}, rows.data(), {1L << 62}, {2}); },
              fails_with(GPUSHIM_ERROR_INVALID_VALUE, "larger than any memory"));
}

TEST_P(Cpp, ARangeIsPinnedWhileItsOwnerLives) {
  std::vector<double> values(1000);
  {
    const gpushim::Registered pinned(values);
    EXPECT_EQ(gpushim::pointer_query(&values[999]).kind, GPUSHIM_MEMORY_PINNED);
    EXPECT_EQ(pinned.end(), values.data() + 1000);
  }
  EXPECT_EQ(gpushim::pointer_query(values.data()).kind, GPUSHIM_MEMORY_ORDINARY);
}

TEST_P(Cpp, AFieldThatIsDroppedWaitsForItsStream) {
  const gpushim::FieldPool<int> pool(128, 128, 64);
  const gpushim::Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  for (const bool by_assignment : {false, true}) {
    {
      auto field = pool.get(GPUSHIM_DIRECTION_X, stream);
      for (int i = 0; i < 20; ++i) field.fill(i, stream);
      if (by_assignment) field = {};
    }
    EXPECT_TRUE(stream.done());
    EXPECT_THAT(pool.free_ids(), ElementsAre(1));
  }
}

TEST(Bindings, TellOfTheLibrary) {
  EXPECT_STREQ(gpushim::version(), gpushim_version());
  EXPECT_STREQ(gpushim::status_name(GPUSHIM_ERROR_FILE), "GPUSHIM_ERROR_FILE");
  EXPECT_EQ(gpushim::backend_status(gpushim::backend_in_use()).status, GPUSHIM_OK);
  EXPECT_THROW(gpushim::backend_symbol<int()>("noSuchFunction"), gpushim::Error);
  EXPECT_THROW(gpushim::log_set(99), gpushim::Error);
}

TEST(Bindings, ReportTheirOwnFailures) {
  EXPECT_FAILS(gpushim_error_set(GPUSHIM_ERROR_FILE, "the words"), GPUSHIM_ERROR_FILE, "the words");
  EXPECT_EQ(gpushim_error_set(GPUSHIM_OK, "other words"), GPUSHIM_OK);
  EXPECT_STREQ(gpushim_last_error(), "the words");
  EXPECT_FAILS(gpushim_error_set(GPUSHIM_ERROR_FILE, nullptr), GPUSHIM_ERROR_FILE, "GPUSHIM_ERROR_FILE");
}

}  // namespace
