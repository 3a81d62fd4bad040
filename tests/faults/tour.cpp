#include "faults/tour.hpp"

#include <array>
#include <cstdlib>
#include <numeric>

namespace test {
namespace {

using testing::Each;
using testing::ElementsAre;

#define STEP(call) tour.step([&] { return call; })

constexpr int kHere = GPUSHIM_DEVICE_CURRENT;
constexpr unsigned kMixed = 2654435761U;  // what the kernel "mix" multiplies by

void first_use(Tour& tour) {
  const char* words = nullptr;
  gpushim_backend backend = GPUSHIM_BACKEND_AUTO;
  void* native = nullptr;
  std::size_t bytes = 0;
  std::int64_t value = 0;
  int number = 0;
  STEP(gpushim_log_set(GPUSHIM_LOG_INFO, [](gpushim_log_level, const char*, void*) {}, nullptr));
  STEP(gpushim_load());
  STEP(gpushim_backend_get(&backend));
  STEP(gpushim_backend_select(backend));
  STEP(gpushim_backend_status(backend, &words));
  if (gpushim_gpu_available() != 0) {
    STEP(gpushim_backend_symbol(backend == GPUSHIM_BACKEND_CUDA ? "cuInit" : "hipInit", &native));
  }
  STEP(gpushim_device_count(&number));
  STEP(gpushim_device_get(&number));
  STEP(gpushim_device_set(number));
  STEP(gpushim_device_name(kHere, &words));
  STEP(gpushim_device_summary(kHere, &words));
  EXPECT_THAT(words, testing::HasSubstr("shared memory"));
  STEP(gpushim_device_get_attribute(kHere, GPUSHIM_DEVICE_MAX_BLOCK_Z, &value));
  EXPECT_EQ(value, 64);
  STEP(gpushim_device_memory(kHere, &bytes, &bytes));
  STEP(gpushim_device_native(kHere, &native));
  STEP(gpushim_device_sync());
  STEP(gpushim_range_push("a range whose name is too long for a short string"));
  STEP(gpushim_range_pop());
  // With no memory for its message, an error keeps its status.
  STEP(gpushim_error_set(GPUSHIM_ERROR_FILE, "a message of some length") == GPUSHIM_ERROR_FILE ? GPUSHIM_OK : -1);
}

void streams(Tour& tour) {
  OK(gpushim_device_set(0));
  gpushim_stream stream = nullptr;
  gpushim_stream wrapper = nullptr;
  gpushim_event event = nullptr;
  const char* name = nullptr;
  void* native = nullptr;
  int number = 0;
  double milliseconds = -1;
  STEP(gpushim_stream_create(0, 0, &stream));
  STEP(gpushim_stream_set_name(stream, "the stream of the halo exchange"));
  STEP(gpushim_stream_name(stream, &name));
  EXPECT_STREQ(name, "the stream of the halo exchange");
  STEP(gpushim_stream_priority(stream, &number));
  STEP(gpushim_stream_device(stream, &number));
  STEP(gpushim_stream_native(stream, &native));
  STEP(gpushim_stream_wrap(native, &wrapper));
  STEP(gpushim_event_create(0, &event));
  STEP(gpushim_event_record(event, wrapper));
  STEP(gpushim_stream_wait(nullptr, event));
  STEP(gpushim_event_query(event, &number));
  STEP(gpushim_event_sync(event));
  STEP(gpushim_event_elapsed(event, event, &milliseconds));
  EXPECT_EQ(milliseconds, 0);
  STEP(gpushim_event_native(event, &native));
  STEP(gpushim_stream_sync(stream));
  STEP(gpushim_stream_query(stream, &number));
  EXPECT_EQ(number, 1);
  STEP(gpushim_event_destroy(event));
  STEP(gpushim_stream_destroy(wrapper));
  STEP(gpushim_stream_destroy(stream));
}

void pool(Tour& tour) {
  gpushim_stream stream = nullptr;
  OK(gpushim_stream_create(0, 0, &stream));
  const Stream other;
  std::array<void*, 3> blocks{};
  gpushim_pointer_info info{.size = sizeof info};
  gpushim_pool_info held{.size = sizeof held};
  STEP(gpushim_malloc(100, nullptr, blocks.data()));
  STEP(gpushim_malloc(3 << 20, stream, &blocks[1]));
  STEP(gpushim_pointer_query(blocks[1], &info));
  EXPECT_EQ(info.bytes, 3U << 20U);
  STEP(gpushim_fill(blocks[1], "", 1, 100, stream));
  STEP(gpushim_free(blocks[1], stream));
  STEP(gpushim_malloc(5 << 20, other, &blocks[2]));
  STEP(gpushim_stream_destroy(stream));
  STEP(gpushim_free(blocks[0], nullptr));
  STEP(gpushim_pool_trim(kHere, 0));
  STEP(gpushim_pool_set_limit(kHere, 0));
  STEP(gpushim_free(blocks[2], other));
  STEP(gpushim_pool_query(kHere, &held));
}

void shared_memory(Tour& tour) {
  const Stream stream;
  std::array<unsigned, 4> own = {1, 2, 3, 4};
  std::array<unsigned, 4> back{};
  void* pinned = nullptr;
  void* managed = nullptr;
  STEP(gpushim_pinned_malloc(16, &pinned));
  STEP(gpushim_managed_malloc(16, GPUSHIM_ATTACH_HOST, &managed));
  STEP(gpushim_managed_attach(managed, GPUSHIM_ATTACH_SINGLE, stream));
  STEP(gpushim_managed_prefetch(managed, 16, 0, stream));
  STEP(gpushim_pinned_register(own.data(), 16));
  STEP(gpushim_copy_async(managed, own.data(), 16, stream));
  STEP(gpushim_copy_async(pinned, managed, 16, stream));
  STEP(gpushim_copy(back.data(), pinned, 16, stream));
  EXPECT_EQ(back, own);
  // The fake driver does not wait for work that still needs what is freed.
  STEP(gpushim_copy_async(pinned, managed, 16, stream));
  STEP(gpushim_pinned_free(pinned));
  STEP(gpushim_managed_free(managed));
  STEP(gpushim_pinned_unregister(own.data()));
  OK(gpushim_pinned_register(own.data(), 16));
  OK(gpushim_pinned_unregister(own.data()));
}

void transfers(Tour& tour) {
  const Stream stream;
  std::vector<unsigned> values(300'000);  // enough for several threads to stage it
  std::iota(values.begin(), values.end(), 0U);
  std::vector<unsigned> back(values.size());
  void* block = nullptr;
  OK(gpushim_malloc(4 * values.size(), nullptr, &block));
  STEP(gpushim_copy(block, values.data(), 4 * values.size(), stream));
  STEP(gpushim_copy(back.data(), block, 4 * values.size(), stream));
  EXPECT_TRUE(back == values);
  const std::ptrdiff_t stride = 8;
  const std::size_t count = 3;
  STEP(gpushim_copy_strided_async(block, &stride, &values[7], nullptr, 4, 1, &count, stream));
  STEP(gpushim_copy_strided(back.data(), nullptr, block, &stride, 4, 1, &count, stream));
  EXPECT_THAT(std::vector(back.begin(), back.begin() + 4), ElementsAre(7, 8, 9, 3));
  OK(gpushim_free(block, nullptr));
}

void buffers(Tour& tour) {
  const Stream stream;
  gpushim_buffer buffer = nullptr;
  gpushim_buffer other = nullptr;
  gpushim_buffer view = nullptr;
  std::array<unsigned, 4> values = {1, 2, 3, 4};
  std::array<unsigned, 8> back{};
  void* address = nullptr;
  std::size_t bytes = 0;
  int allocated = 0;
  STEP(gpushim_buffer_create(&buffer));
  STEP(gpushim_buffer_create(&other));
  STEP(gpushim_buffer_map(buffer, values.data(), 16, stream));
  STEP(gpushim_buffer_ensure(buffer, 100'000, GPUSHIM_ENSURE_ZERO_TAIL, stream));
  STEP(gpushim_buffer_allocate(other, 32, stream));
  STEP(gpushim_buffer_view(buffer, 16, 16, &view));
  STEP(gpushim_buffer_fill(view, 0, values.data(), 16, 1, stream));
  STEP(gpushim_buffer_zero(view, 4, 4, stream));
  STEP(gpushim_buffer_upload(view, 8, values.data(), 4, stream));
  STEP(gpushim_buffer_upload_async(view, 12, &values[1], 4, stream));
  STEP(gpushim_buffer_copy(other, 0, buffer, 0, 32, stream));
  STEP(gpushim_buffer_download_async(other, 0, back.data(), 16, stream));
  STEP(gpushim_buffer_download(other, 16, &back[4], 16, stream));
  EXPECT_THAT(back, ElementsAre(1, 2, 3, 4, 1, 0, 1, 2));
  STEP(gpushim_buffer_allocated(view, &allocated));
  STEP(gpushim_buffer_size(view, &bytes));
  STEP(gpushim_buffer_address(view, &address));
  STEP(gpushim_buffer_range(view, 4, 4, &address));
  const Stream unused;
  STEP(gpushim_stream_sync(stream));
  STEP(gpushim_buffer_free(other, unused));
  for (gpushim_buffer each : {view, other, buffer}) STEP(gpushim_buffer_destroy(each, stream));
}

void fields(Tour& tour) {
  const Stream stream;
  gpushim_field_pool pool = nullptr;
  gpushim_field first = nullptr;
  gpushim_field second = nullptr;
  gpushim_field_info field{.size = sizeof field};
  gpushim_field_pool_info info{.size = sizeof info};
  std::array<std::int32_t, 2> ids{};
  std::size_t count = 0;
  STEP(gpushim_field_pool_create(5, 6, 7, 8, 0, &pool));
  STEP(gpushim_field_get(pool, GPUSHIM_DIRECTION_X, stream, &first));
  STEP(gpushim_field_get(pool, GPUSHIM_DIRECTION_Y, stream, &second));
  STEP(gpushim_field_release(first, stream));
  STEP(gpushim_field_pool_free_ids(pool, ids.data(), ids.size(), &count));
  EXPECT_EQ(count, 1U);
  STEP(gpushim_field_get(pool, GPUSHIM_DIRECTION_Z, nullptr, &first));
  STEP(gpushim_field_set_direction(first, GPUSHIM_DIRECTION_CARTESIAN));
  STEP(gpushim_field_set_shape(first, 1, 2, 3));
  STEP(gpushim_field_set_location(first, 4));
  STEP(gpushim_field_query(first, &field));
  STEP(gpushim_field_pool_query(pool, &info));
  EXPECT_EQ(field.id, 1);
  EXPECT_EQ(info.blocks, 2U);
  STEP(gpushim_field_pool_destroy(pool));
}

void launches(Tour& tour) {
  gpushim_module module = nullptr;
  OK(try_compile(common_kernels(), {}, &module));
  gpushim_kernel mix = nullptr;
  const Array<unsigned> x(2, 1);
  std::int64_t value = 0;
  std::uint32_t threads = 0;
  void* native = nullptr;
  STEP(gpushim_module_get_kernel(module, "mix", &mix));
  STEP(gpushim_kernel_get_attribute(mix, GPUSHIM_KERNEL_REGISTERS, &value));
  STEP(gpushim_kernel_suggest_block(mix, 0, &threads));
  STEP(gpushim_kernel_native(mix, &native));

  gpushim_kernel_args args;
  gpushim_args_init(&args);
  for (int i = 0; i < 2; ++i) add(&args, x);
  for (const unsigned number : {2U, 0U}) add(&args, number);
  const std::array<gpushim_shape, 2> shapes = {{{Dim(1), Dim(2), 0}, {Dim(2), Dim(1), 0}}};
  std::size_t fastest = 0;
  // With checks on, a launch that fails may have run.
  const unsigned one = 1;
  tour.step([&] {
    const gpushim_status status = gpushim_fill(x.get(), &one, 4, 2, nullptr);
    return status != GPUSHIM_OK ? status : gpushim_launch(mix, Dim(2), Dim(1), 60'000, nullptr, &args);
  });
  STEP(gpushim_kernel_tune(mix, shapes.data(), shapes.size(), nullptr, &args, &fastest, nullptr));
  EXPECT_THAT(x.read(), Each(kMixed + 3));
  OK(launch(mix, {}, x, x, 0U, 0U));
  STEP(gpushim_module_unload(module));
  EXPECT_FAILS(launch(mix, {}, x, x, 0U, 0U), GPUSHIM_ERROR_INVALID_HANDLE, "unloaded");
}

void batches(Tour& tour) {
  gpushim_module module = nullptr;
  gpushim_stream stream = nullptr;
  gpushim_kernel mix = nullptr;
  OK(try_compile(common_kernels(), {}, &module));
  OK(gpushim_module_get_kernel(module, "mix", &mix));
  OK(gpushim_stream_create(0, 0, &stream));
  const Array<unsigned> x(1);
  STEP(gpushim_batch_allow_shared(stream, 1));
  // Plainly, as a new graph, and as a patched one.
  for (unsigned salt = 0; salt < 3; ++salt) {
    tour.step([&] {
      gpushim_status status = gpushim_batch_begin(stream);
      if (status != GPUSHIM_OK) return status;
      status = gpushim_fill(x.get(), &salt, 4, 1, stream);
      for (int i = 0; i < 3 && status == GPUSHIM_OK; ++i) status = launch(mix, {1, 1, 0, stream}, x, x, 1U, 0U);
      if (status == GPUSHIM_OK && salt == 1) status = gpushim_batch_flush(stream);
      const gpushim_status ended = gpushim_batch_end(stream);
      return ended != GPUSHIM_OK ? ended : status;
    });
    unsigned expected = salt;
    for (int i = 0; i < 3; ++i) expected = expected * (kMixed + 1) + 1;
    EXPECT_THAT(x.read(stream), ElementsAre(expected));
  }
  STEP(gpushim_stream_destroy(stream));
  STEP(gpushim_module_unload(module));
}

void check_module(Tour& tour, gpushim_module module) {
  gpushim_kernel kernel = nullptr;
  const char* log = nullptr;
  void* address = nullptr;
  std::size_t bytes = 0;
  STEP(gpushim_module_log(module, &log));
  STEP(gpushim_module_get_kernel(module, "space::set<long>", &kernel));
  STEP(gpushim_module_get_global(module, "space::variable", &address, &bytes));
  EXPECT_EQ(bytes, 8U);
  EXPECT_FAILS(launch(kernel, {}, 1.0), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "takes an 8-byte integer");
  STEP(gpushim_module_unload(module));
}

constexpr const char* kSource =
    "#include \"header.h\"\ntemplate <class T> __global__ void set(T x) { variable = x; }\n}";
constexpr const char* kHeader = "namespace space {\n__device__ long variable;\n";

// From an empty cache, and then from the entry that this made.
void compiling(Tour& tour) {
  OK(gpushim_device_set(0));
  const TempDir folder;
  setenv("GPUSHIM_CACHE_DIR", (folder.path() + "/cache").c_str(), 1);
  folder.write("header.h", kHeader);
  const std::string path = folder.write("kernels.cu", kSource);
  const std::string name = "--name=" + path;
  const std::array options = {"--kernel=space::set<long>", "-DUNUSED=1", name.c_str()};
  gpushim_module module = nullptr;
  STEP(gpushim_module_compile_file(path.c_str(), options.data(), 2, &module));
  OK(gpushim_module_unload(module));
  STEP(gpushim_module_compile(kSource, options.data(), 3, &module));
  check_module(tour, module);
}

void loading(Tour& tour) {
  OK(gpushim_device_set(0));
  gpushim_backend backend = GPUSHIM_BACKEND_AUTO;
  OK(gpushim_backend_get(&backend));
  if (backend == GPUSHIM_BACKEND_HIP) skip("the stand-in for HIP cannot load real AMD code");
  gpushim_module module = nullptr;
  if (backend == GPUSHIM_BACKEND_CUDA) {
    const std::string_view ptx = ".version 7.0\n.target sm_50\n.address_size 64\n.entry k(.param .u64 x) { ret; }\n";
    STEP(gpushim_module_load(ptx.data(), ptx.size(), &module));
    STEP(gpushim_module_unload(module));
  }
  STEP(gpushim_module_load_file(BUNDLE, &module));
  STEP(gpushim_module_unload(module));
}

}  // namespace

std::span<const Topic> topics() {
  static constexpr Topic kTopics[] = {
      {"first_use", first_use}, {"streams", streams},     {"pool", pool},       {"shared_memory", shared_memory},
      {"transfers", transfers}, {"buffers", buffers},     {"fields", fields},   {"launches", launches},
      {"batches", batches},     {"compiling", compiling}, {"loading", loading},
  };
  return kTopics;
}

}  // namespace test
