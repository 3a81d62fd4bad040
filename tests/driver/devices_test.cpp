#include <thread>

#include "driver/fakes.hpp"

namespace test {
namespace {

using testing::ElementsAre;

void with_four_gpus(Environment environment, const std::function<void()>& body) {
  environment.emplace("FAKE_CUDA_DEVICES", "4");
  with_fake("current", environment, body);
}

int our_device() {
  int device = -9;
  EXPECT_EQ(gpushim_device_get(&device), GPUSHIM_OK);
  return device;
}

// -1 if the thread has no context.
int native_device() {
  int device = -1;
  call_driver("cuCtxGetDevice", &device);
  return device;
}

void make_current(int device) {
  void* context = nullptr;
  call_driver("cuDevicePrimaryCtxRetain", &context, device);
  call_driver("cuCtxSetCurrent", context);
}

TEST(Choice, EachLaunchersLocalRankPicksAGpuAndNoOtherGetsAContext) {
  for (const char* rank : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID", "PALS_LOCAL_RANKID"}) {
    with_four_gpus({{rank, "6"}}, [] {
      const char* summary = nullptr;
      for (int device = 0; device < 4; ++device) OK(gpushim_device_summary(device, &summary));
      EXPECT_EQ(our_device(), 2);
      EXPECT_EQ(FAKE(fake_contexts)(), 0U);
      const Array<int> block(1);
      void* pinned = nullptr;
      OK(gpushim_pinned_malloc(8, &pinned));
      OK(gpushim_pinned_free(pinned));
      EXPECT_EQ(FAKE(fake_contexts)(), 1U << 2U);
      EXPECT_EQ(native_device(), 2);
    });
  }
}

TEST(Choice, FollowsTheDocumentedOrder) {
  with_four_gpus({}, [] { EXPECT_EQ(our_device(), 0); });
  with_four_gpus({{"SLURM_LOCALID", "0"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "1"}}, [] { EXPECT_EQ(our_device(), 1); });
  with_four_gpus({{"SLURM_LOCALID", "1"}}, [] {
    make_current(2);
    EXPECT_EQ(our_device(), 2);
  });
  with_four_gpus({{"GPUSHIM_DEVICE", "3"}}, [] {
    make_current(2);
    EXPECT_EQ(our_device(), 3);
    std::thread([] { gpushim_device_set(1); }).join();
    std::thread([] { gpushim_device_set(0); }).join();
    std::thread([] { EXPECT_EQ(our_device(), 1); }).join();
    EXPECT_EQ(our_device(), 3);
  });
  with_four_gpus({{"GPUSHIM_DEVICE", "4"}},
                 [] { EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_INVALID_SETTING, "0 to 3"); });
}

TEST(Contexts, AThreadWithNoneKeepsOursAndAnyOtherGetsItsOwnBack) {
  with_four_gpus({}, [] {
    OK(gpushim_device_set(1));
    EXPECT_EQ(native_device(), 1);
    const Array<int> fills_the_pool(1);
    std::thread([] {
      void* block = nullptr;
      EXPECT_EQ(gpushim_device_memory(3, nullptr, nullptr), GPUSHIM_OK);
      EXPECT_EQ(gpushim_malloc(4, nullptr, &block), GPUSHIM_OK);
      EXPECT_EQ(native_device(), 1);
    }).join();
    make_current(3);
    OK(launch(Module(loaded_ptx())["nothing"], {}));
    EXPECT_EQ(native_device(), 3);
  });
}

TEST(Handles, CarryTheirDevice) {
  with_four_gpus({}, [] {
    const Module module(loaded_ptx());
    const Array<unsigned> first(2, 5);
    OK(gpushim_device_set(1));
    const Stream stream;
    gpushim_buffer buffer = nullptr;
    OK(gpushim_buffer_create(&buffer));
    OK(gpushim_buffer_allocate(buffer, 4, nullptr));
    constexpr auto kMismatch = GPUSHIM_ERROR_DEVICE_MISMATCH;
    EXPECT_FAILS(launch(module["nothing"], {1, 1, 0, stream}), kMismatch, "device 0", "device 1");
    EXPECT_FAILS(launch(module["mix"], {}, buffer, first, 1U, 0U), kMismatch, "argument 1");
    EXPECT_FAILS(gpushim_free(first.get(), stream), kMismatch);
    EXPECT_FAILS(gpushim_fill(first.get(), "", 1, 1, stream), kMismatch);
    OK(launch(module["mix"], {}, first, first, 1U, 0U));
    EXPECT_THAT(first.read(), ElementsAre(5 * 2654435761U + 6, 5));
  });
}

TEST(Handles, CopiesCrossBetweenGpusAndTheHost) {
  with_four_gpus({}, [] {
    const Array<unsigned> first({1, 2, 3, 4});
    OK(gpushim_device_set(1));
    const Array<unsigned> second(4);
    OK(gpushim_device_set(GPUSHIM_DEVICE_HOST));
    const Array<unsigned> host(4);
    OK(gpushim_fill(first.get(), "", 1, 4, nullptr));
    OK(gpushim_copy(second.get(), first.get(), 16, nullptr));
    const std::ptrdiff_t backwards = -4;
    const std::size_t count = 3;
    OK(gpushim_copy_strided(second.get(), nullptr, first.get() + 2, &backwards, 4, 1, &count, nullptr));
    OK(gpushim_copy(host.get(), second.get(), 16, nullptr));
    EXPECT_THAT(std::vector(host.get(), host.get() + 4), ElementsAre(3, 2, 0, 4));
  });
}

TEST(Handles, ManagedMemoryGoesWithItsOwnersDefaultStream) {
  with_four_gpus({}, [] {
    void* managed = nullptr;
    OK(gpushim_managed_malloc(4, GPUSHIM_ATTACH_GLOBAL, &managed));
    OK(gpushim_fill(managed, "m", 1, 4, nullptr));
    OK(gpushim_device_set(1));
    EXPECT_THAT(download<char>(managed, 1), ElementsAre('m'));
  });
}

TEST(Handles, AForeignStreamMustBeOfTheThreadsDevice) {
  with_four_gpus({}, [] {
    make_current(2);
    void* native = nullptr;
    void* foreign = nullptr;
    call_driver("cuStreamCreateWithPriority", &native, 0, 0);
    call_driver("cuMemAlloc_v2", &foreign, std::size_t{8});
    OK(gpushim_device_set(0));
    gpushim_stream stream = nullptr;
    EXPECT_FAILS(gpushim_stream_wrap(native, &stream), GPUSHIM_ERROR_DEVICE_MISMATCH);
    EXPECT_FAILS(gpushim_free(foreign, nullptr), GPUSHIM_ERROR_INVALID_POINTER, "another library");
    EXPECT_FAILS(gpushim_fill(foreign, "", 1, 9, nullptr), GPUSHIM_ERROR_OUT_OF_RANGE);
    OK(gpushim_fill(foreign, "x", 1, 8, nullptr));
    EXPECT_THAT(download<char>(foreign, 8), testing::Each('x'));
  });
}

}  // namespace
}  // namespace test
