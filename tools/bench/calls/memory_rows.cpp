// Memory, copies, buffers and fields.
#include <array>
#include <bit>

#include "calls.hpp"

namespace bench {
namespace {

using gpushim::Buffer;
using gpushim::Device;
constexpr int kHere = GPUSHIM_DEVICE_CURRENT;
constexpr float kValue = 1.2345F;
constexpr auto kBits = std::bit_cast<unsigned>(kValue);
constexpr const char* kPooled = "cuMemAllocAsync, cuMemFreeAsync";
constexpr const char* kNoBuffers = "the driver has bare addresses";
constexpr Extra kFindsBlocks{500, "finds and checks the blocks"};

const std::vector<Size> kSections = {{"256 x 16 B", 256UL * 32, 4},
                                     {"4,096 x 16 B", 4096UL * 32, 4},
                                     {"262,144 x 16 B", kMostFloats, 4},
                                     {"16 x 1 KiB", 16UL * 2048, 256},
                                     {"4,096 x 1 KiB", kMostFloats, 256}};

// The driver's pool, made to keep its memory as gpushim's does.
void* driver_pool() {
  static void* const pool = [] {
    constexpr int kReleaseThreshold = 4;
    std::uint64_t most = UINT64_MAX;
    void* const found = cu_get<void*, "cuDeviceGetDefaultMemPool">(0);
    cu<"cuMemPoolSetAttribute">(found, kReleaseThreshold, &most);
    return found;
  }();
  return pool;
}

void* cu_allocate(const Objects& c, std::size_t bytes) {
  return cu_get<void*, "cuMemAllocFromPoolAsync">(bytes, driver_pool(), c.native_stream);
}
void cu_free(const Objects& c, void* address) { cu<"cuMemFreeAsync">(address, c.native_stream); }

// gpushim_pointer_query's facts.
std::size_t cu_block_bytes(const void* address) {
  std::array names = {2, 8, 9, 11, 12};
  std::array<std::size_t, 5> facts{};
  std::array<void*, 5> places = {&facts[0], &facts[1], &facts[2], &facts[3], &facts[4]};
  cu<"cuPointerGetAttributes">(5, names.data(), places.data(), address);
  return facts[4];
}

// CUDA_MEMCPY2D.
struct Copy2D {
  enum Memory : std::size_t { kHost = 1, kDevice = 2 };
  struct Side {
    std::size_t x, y;
    Memory memory;
    const void *host, *device, *array;
    std::size_t pitch;
  };

  Copy2D(const Objects& c, void* target, Memory target_memory, const void* source, Memory source_memory)
      : from{0, 0, source_memory, source, source, nullptr, 32 * c.width},
        to{0, 0, target_memory, target, target, nullptr, 32 * c.width},
        row_bytes(4 * c.width),
        rows(c.count / (8 * c.width)) {}

  Side from, to;
  std::size_t row_bytes, rows;
};

// A row for gpushim_copy_strided or its asynchronous form, which runs on the stream.
template <bool kAsync>
Row strided(const char* name, const Objects& c, float* const& to, Copy2D::Memory to_memory, float* const& from,
            Copy2D::Memory from_memory) {
  const auto driver = [&, to_memory, from_memory] {
    const Copy2D copy(c, to, to_memory, from, from_memory);
    kAsync ? cu<"cuMemcpy2DAsync_v2">(&copy, c.native_stream) : cu<"cuMemcpy2D_v2">(&copy);
  };
  const auto from_c = [&] {
    const auto pitch = static_cast<std::ptrdiff_t>(32 * c.width);
    const std::size_t rows = c.count / (8 * c.width);
    const auto copy = kAsync ? gpushim_copy_strided_async : gpushim_copy_strided;
    check(copy(to, &pitch, from, &pitch, 4 * c.width, 1, &rows, kAsync ? c.stream : nullptr));
  };
  const auto from_cpp = [&] {
    const std::size_t pitch = 8 * c.width;
    kAsync ? gpushim::copy_strided_async(to, {1, pitch}, from, {1, pitch}, {c.width, c.count / pitch}, c.stream)
           : gpushim::copy_strided(to, {1, pitch}, from, {1, pitch}, {c.width, c.count / pitch});
  };
  Row row{name, kAsync ? "cuMemcpy2DAsync" : "cuMemcpy2D", driver, from_c, from_cpp, kSections};
  if (!kAsync && from_memory == Copy2D::kHost) row.extra = {1500, "waits until the rows have arrived"};
  return row;
}

// clang-format off
Rows allocation_rows(const Objects& c, Owners*& cpp) {
  return {
    {"malloc free", kPooled, [&] { cu_free(c, cu_allocate(c, c.bytes())); },
     [&] { check(gpushim_free(get<void*>(gpushim_malloc, c.bytes(), c.stream), c.stream)); }, {}, kSmallAndLarge},
    {"malloc free: no stream", "cuMemAlloc, cuMemFree",
     [&] { cu<"cuMemFree_v2">(cu_get<void*, "cuMemAlloc_v2">(c.bytes())); },
     [&] { check(gpushim_free(get<void*>(gpushim_malloc, c.bytes(), nullptr), nullptr)); },
     [&] { const Buffer<float> block(c.count); }, kSmallAndLarge},
    {"pinned_malloc pinned_free", "cuMemHostAlloc, cuMemFreeHost",
     [&] { cu<"cuMemFreeHost">(cu_get<void*, "cuMemHostAlloc">(c.bytes(), 3)); },
     [&] { check(gpushim_pinned_free(get<void*>(gpushim_pinned_malloc, c.bytes()))); },
     [&] { const gpushim::Pinned<float> block(c.count); }, kSmallAndLarge},
    {"pinned_register pinned_unregister", "cuMemHostRegister, cuMemHostUnregister",
     [&] { cu<"cuMemHostRegister_v2">(c.host, c.bytes(), 3); cu<"cuMemHostUnregister">(c.host); },
     [&] { check(gpushim_pinned_register(c.host, c.bytes())); check(gpushim_pinned_unregister(c.host)); },
     [&] { const gpushim::Registered<float> block({c.host, c.count}); }, kSmallAndLarge},
    {"managed_malloc managed_free", "cuMemAllocManaged, cuMemFree",
     [&] { cu<"cuMemFree_v2">(cu_get<void*, "cuMemAllocManaged">(c.bytes(), 1)); },
     [&] { check(gpushim_managed_free(get<void*>(gpushim_managed_malloc, c.bytes(), GPUSHIM_ATTACH_GLOBAL))); },
     [&] { const gpushim::Managed<float> block(c.count); }, kSmallAndLarge, {1000, "a free waits for every device"}},
    {"managed_attach", "cuStreamAttachMemAsync",
     [&] { cu<"cuStreamAttachMemAsync">(c.native_stream, c.managed, 0UL, 1); },
     [&] { check(gpushim_managed_attach(c.managed, GPUSHIM_ATTACH_GLOBAL, c.stream)); },
     [&] { cpp->managed.attach(GPUSHIM_ATTACH_GLOBAL, c.stream); }, kOneSize, kFindsBlocks},
    {"managed_prefetch", "cuMemPrefetchAsync",
     [&] { cu<"cuMemPrefetchAsync">(c.managed, c.bytes(), 0, c.native_stream); },
     [&] { check(gpushim_managed_prefetch(c.managed, c.bytes(), kHere, c.stream)); },
     [&] { cpp->managed.prefetch(kHere, c.stream); }, {kSmallAndLarge.back()}},
    {"pointer_query: device", "cuPointerGetAttributes", [&] { return cu_block_bytes(c.x_address) != 0; },
     [&] { return query<gpushim_pointer_info>(gpushim_pointer_query, c.x_address).bytes != 0; },
     [&] { return gpushim::pointer_query(c.x_address).bytes != 0; }},
    {"pointer_query: ordinary", "cuPointerGetAttributes", [&] { return cu_block_bytes(c.host); },
     [&] { return query<gpushim_pointer_info>(gpushim_pointer_query, c.host).bytes; },
     [&] { return gpushim::pointer_query(c.host).bytes; }, kOneSize, kFindsBlocks},
    {"pool_query", "cuMemPoolGetAttribute, 4 times",
     [] { for (std::size_t n = 0; const int i : {4, 5, 7, 8}) cu<"cuMemPoolGetAttribute">(driver_pool(), i, &n); },
     [] { query<gpushim_pool_info>(gpushim_pool_query, kHere); }, [] { Device(0).pool(); }},
    {"pool_set_limit", "cuMemPoolSetAttribute",
     [] { std::uint64_t most = UINT64_MAX; cu<"cuMemPoolSetAttribute">(driver_pool(), 4, &most); },
     [] { check(gpushim_pool_set_limit(kHere, 1 << 30)); }, [] { Device(0).limit_pool(1 << 30); }},
    {"malloc free pool_trim", "the same, cuCtxSynchronize, cuMemPoolTrimTo",
     [&] {
       cu_free(c, cu_allocate(c, c.bytes()));
       cu<"cuCtxSynchronize">();
       cu<"cuMemPoolTrimTo">(driver_pool(), 0UL);
     },
     [&] {
       check(gpushim_free(get<void*>(gpushim_malloc, c.bytes(), c.stream), c.stream));
       check(gpushim_pool_trim(0, 0));
     },
     [&] { Buffer<float>(c.count, c.stream).free(c.stream); Device(0).trim_pool(); }, {kSmallAndLarge.back()},
     {30'000, "the pool grows by cuMemAlloc, for MPI's sake"}},
  };
}

Rows copy_rows(const Objects& c, Owners*& cpp) {
  const Way up = [&] { cu<"cuMemcpyHtoD_v2">(c.y_address, c.host, c.bytes()); };
  const Way down = [&] { cu<"cuMemcpyDtoH_v2">(c.host, c.x_address, c.bytes()); };
  const Way across = [&] { cu<"cuMemcpyDtoDAsync_v2">(c.y_address, c.x_address, c.bytes(), c.native_stream); };
  const Way up_async = [&] { cu<"cuMemcpyHtoDAsync_v2">(c.y_address, c.pinned, c.bytes(), c.native_stream); };
  const Way down_async = [&] { cu<"cuMemcpyDtoHAsync_v2">(c.pinned, c.x_address, c.bytes(), c.native_stream); };
  const Way fill = [&] { cu<"cuMemsetD32Async">(c.y_address, kBits, c.count, c.native_stream); };
  Rows rows = {
    {"copy: up", "cuMemcpyHtoD", up, [&] { check(gpushim_copy(c.y_address, c.host, c.bytes(), nullptr)); },
     [&] { cpp->y.upload({c.host, c.count}); }, kSmallAndLarge},
    {"copy: down", "cuMemcpyDtoH", down, [&] { check(gpushim_copy(c.host, c.x_address, c.bytes(), nullptr)); },
     [&] { cpp->x.download({c.host, c.count}); }, kSmallAndLarge},
    {"copy: up, on a stream", "cuMemcpyHtoDAsync",
     [&] { cu<"cuMemcpyHtoDAsync_v2">(c.y_address, c.host, c.bytes(), c.native_stream); },
     [&] { check(gpushim_copy(c.y_address, c.host, c.bytes(), c.stream)); },
     [&] { cpp->y.upload({c.host, c.count}, c.stream); }, kSmallAndLarge},
    {"copy: on the device", "cuMemcpyDtoDAsync", across,
     [&] { check(gpushim_copy(c.y_address, c.x_address, c.bytes(), c.stream)); },
     [&] { cpp->y.upload(cpp->x.subspan(0, c.count), c.stream); }, kSmallAndLarge},
    {"copy_async: up, pinned", "cuMemcpyHtoDAsync", up_async,
     [&] { check(gpushim_copy_async(c.y_address, c.pinned, c.bytes(), c.stream)); },
     [&] { cpp->y.upload_async({c.pinned, c.count}, c.stream); }, kSmallAndLarge},
    {"copy_async: down, pinned", "cuMemcpyDtoHAsync", down_async,
     [&] { check(gpushim_copy_async(c.pinned, c.x_address, c.bytes(), c.stream)); },
     [&] { cpp->x.download_async({c.pinned, c.count}, c.stream); }, kSmallAndLarge},
    strided<false>("copy_strided: up", c, c.y_address, Copy2D::kDevice, c.host, Copy2D::kHost),
    strided<false>("copy_strided: down", c, c.host, Copy2D::kHost, c.x_address, Copy2D::kDevice),
    strided<true>("copy_strided_async: on the device", c, c.y_address, Copy2D::kDevice, c.x_address, Copy2D::kDevice),
    strided<true>("copy_strided_async: up, pinned", c, c.y_address, Copy2D::kDevice, c.pinned, Copy2D::kHost),
    strided<true>("copy_strided_async: down, pinned", c, c.pinned, Copy2D::kHost, c.x_address, Copy2D::kDevice),
    {"fill", "cuMemsetD32Async", fill, [&] { check(gpushim_fill(c.y_address, &kValue, 4, c.count, c.stream)); },
     [&] { cpp->y.subspan(0, c.count).fill(kValue, c.stream); }, kSmallAndLarge},
    {"buffer_fill", "cuMemsetD32Async", fill,
     [&] { check(gpushim_buffer_fill(c.y, 0, &kValue, 4, c.count, c.stream)); }, {}, kSmallAndLarge},
    {"buffer_zero", "cuMemsetD8Async", [&] { cu<"cuMemsetD8Async">(c.y_address, 0, c.bytes(), c.native_stream); },
     [&] { check(gpushim_buffer_zero(c.y, 0, c.bytes(), c.stream)); },
     [&] { cpp->y.subspan(0, c.count).zero(c.stream); }, kSmallAndLarge},
    {"buffer_upload", "cuMemcpyHtoD", up,
     [&] { check(gpushim_buffer_upload(c.y, 0, c.host, c.bytes(), nullptr)); }, {}, kSmallAndLarge},
    {"buffer_download", "cuMemcpyDtoH", down,
     [&] { check(gpushim_buffer_download(c.x, 0, c.host, c.bytes(), nullptr)); }, {}, kSmallAndLarge},
    {"buffer_upload_async", "cuMemcpyHtoDAsync", up_async,
     [&] { check(gpushim_buffer_upload_async(c.y, 0, c.pinned, c.bytes(), c.stream)); }, {}, kSmallAndLarge},
    {"buffer_download_async", "cuMemcpyDtoHAsync", down_async,
     [&] { check(gpushim_buffer_download_async(c.x, 0, c.pinned, c.bytes(), c.stream)); }, {}, kSmallAndLarge},
    {"buffer_copy", "cuMemcpyDtoDAsync", across,
     [&] { check(gpushim_buffer_copy(c.y, 0, c.x, 0, c.bytes(), c.stream)); }, {}, kSmallAndLarge},
  };
  for (Row& row : rows) row.extra = std::ranges::max(row.extra, kFindsBlocks, {}, &Extra::nanoseconds);
  return rows;
}

// Runs `use` on a new buffer.
template <class Use>
auto with_buffer(const Objects& c, Use use) {
  return [&c, use] {
    const auto buffer = get<gpushim_buffer>(gpushim_buffer_create);
    use(buffer);
    check(gpushim_buffer_destroy(buffer, c.stream));
  };
}

Rows buffer_rows(const Objects& c, Owners*& cpp) {
  return {
    {"buffer_create buffer_allocate buffer_free buffer_destroy", kPooled,
     [&] { cu_free(c, cu_allocate(c, c.bytes())); },
     with_buffer(c, [&](gpushim_buffer buffer) {
       check(gpushim_buffer_allocate(buffer, c.bytes(), c.stream));
       check(gpushim_buffer_free(buffer, c.stream));
     }),
     [&] { Buffer<float>(c.count, c.stream).free(c.stream); }, kSmallAndLarge},
    {"buffer_map", "the same, and cuMemcpyHtoDAsync",
     [&] {
       void* const block = cu_allocate(c, c.bytes());
       cu<"cuMemcpyHtoDAsync_v2">(block, c.host, c.bytes(), c.native_stream);
       cu_free(c, block);
     },
     with_buffer(c, [&](gpushim_buffer buffer) { check(gpushim_buffer_map(buffer, c.host, c.bytes(), c.stream)); }),
     [&] { Buffer<float>::map({c.host, c.count}, c.stream).free(c.stream); }, kSmallAndLarge},
    {"buffer_ensure: growing", "the same twice, and cuMemcpyDtoDAsync",
     [&] {
       const std::array blocks = {cu_allocate(c, c.bytes() / 2), cu_allocate(c, c.bytes())};
       cu<"cuMemcpyDtoDAsync_v2">(blocks[1], blocks[0], c.bytes() / 2, c.native_stream);
       for (void* block : blocks) cu_free(c, block);
     },
     with_buffer(c, [&](gpushim_buffer buffer) {
       check(gpushim_buffer_ensure(buffer, c.bytes() / 2, 0, c.stream));
       check(gpushim_buffer_ensure(buffer, c.bytes(), 0, c.stream));
     }),
     [&] { Buffer<float> block(c.count / 2, c.stream); block.ensure(c.count, 0, c.stream); block.free(c.stream); },
     kSmallAndLarge},
    {"buffer_ensure: large enough", kNoBuffers, {}, [&] { check(gpushim_buffer_ensure(c.x, 8, 0, nullptr)); },
     [&] { cpp->x.ensure(2); }},
    {"buffer_view buffer_destroy", kNoBuffers, {},
     [&] { check(gpushim_buffer_destroy(get<gpushim_buffer>(gpushim_buffer_view, c.x, 4, 8), nullptr)); },
     [&] { cpp->x.subspan(1, 2); }},
    {"buffer_size", "cuMemGetAddressRange",
     [&] { std::size_t bytes = 0; cu_get<void*, "cuMemGetAddressRange_v2">(&bytes, c.x_address); return bytes != 0; },
     [&] { return get<std::size_t>(gpushim_buffer_size, c.x) != 0; }, [&] { return !cpp->x.empty(); }},
    {"buffer_allocated", kNoBuffers, {}, [&] { return get<int>(gpushim_buffer_allocated, c.x); }, {}},
    {"buffer_address", kNoBuffers, {}, [&] { return get<void*>(gpushim_buffer_address, c.x) == c.x_address; },
     [&] { return cpp->x.data() == c.x_address; }},
    {"buffer_range", kNoBuffers, {}, [&] { return get<void*>(gpushim_buffer_range, c.x, 4, 8) == c.x_address + 1; },
     [&] { return cpp->x.subspan(1, 2).data() == c.x_address + 1; }},
  };
}

Rows field_rows(const Objects& c, Owners*& cpp) {
  constexpr const char* kNoFields = "the driver has no fields";
  return {
    {"field_pool_create field_pool_destroy", kNoFields, {},
     [] { check(gpushim_field_pool_destroy(get<gpushim_field_pool>(gpushim_field_pool_create, 32, 32, 32, 4, 0))); },
     [] { const gpushim::FieldPool<float> pool(32, 32, 32); }},
    {"field_get field_release", kPooled, [&] { cu_free(c, cu_allocate(c, 128 << 10)); },
     [&] { check(gpushim_field_release(get<gpushim_field>(gpushim_field_get, c.pool, 1, c.stream), c.stream)); },
     [&] { cpp->pool.get(GPUSHIM_DIRECTION_X, c.stream).release(c.stream); }},
    {"field_pool_query", kNoFields, {},
     [&] { return query<gpushim_field_pool_info>(gpushim_field_pool_query, c.pool).width; },
     [&] { return cpp->pool.info().width; }},
    {"field_pool_free_ids", kNoFields, {},
     [&] { std::int32_t id = 0; return get<std::size_t>(gpushim_field_pool_free_ids, c.pool, &id, 1); },
     [&] { return cpp->pool.free_ids().size(); }},
    {"field_set_direction field_set_shape field_set_location field_query", kNoFields, {},
     [&] {
       check(gpushim_field_set_direction(c.field, GPUSHIM_DIRECTION_Y));
       check(gpushim_field_set_shape(c.field, 2, 3, 4));
       check(gpushim_field_set_location(c.field, 7));
       return query<gpushim_field_info>(gpushim_field_query, c.field).location;
     },
     [&] {
       cpp->field.set_direction(GPUSHIM_DIRECTION_Y);
       cpp->field.set_shape({2, 3, 4});
       cpp->field.set_location(7);
       return cpp->field.info().location;
     }},
  };
}
// clang-format on

}  // namespace

Rows memory_rows(const Objects& c, Owners*& cpp) {
  return joined({allocation_rows(c, cpp), copy_rows(c, cpp), buffer_rows(c, cpp), field_rows(c, cpp)});
}

}  // namespace bench
