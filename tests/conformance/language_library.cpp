// The built-in headers, and what NVRTC lets pass that Clang would not.
#include <cmath>
#include <limits>

#include "language.hpp"

namespace test {
namespace {

class Library : public DeviceTest {};

constexpr const char* kTraits = R"(
  #include <type_traits>
  #include <utility>
  #define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__);
  #define YES(...) static_assert(std::__VA_ARGS__::value, #__VA_ARGS__);
  #define NO(...) static_assert(!std::__VA_ARGS__::value, #__VA_ARGS__);
  enum Small : short {};
  struct Base {};
  struct Derived : Base { __device__ Derived(const Derived&); };
  SAME(std::remove_cv_t<const volatile int>, int)
  SAME(std::remove_reference_t<const int&&>, const int)
  SAME(std::remove_pointer_t<const float* __restrict__>, const float)
  SAME(std::decay_t<const int (&)[2]>, const int*)
  SAME(std::decay_t<const int&>, int)
  SAME(std::conditional_t<false, int, long>, long)
  SAME(std::common_type_t<char, int, float>, float)
  SAME(std::make_unsigned_t<const long long>, const unsigned long long)
  SAME(std::make_signed_t<unsigned long>, long)
  SAME(std::make_signed_t<unsigned char>, signed char)
  SAME(std::underlying_type_t<Small>, short)
  SAME(std::make_index_sequence<5>, std::index_sequence<0, 1, 2, 3, 4>)
  YES(is_integral<unsigned long>) NO(is_integral<float>) NO(is_integral<Small>)
  YES(is_floating_point<const double>) NO(is_floating_point<double2>)
  YES(is_signed<float>) NO(is_signed<unsigned>) NO(is_signed<Base>)
  YES(is_unsigned<bool>) NO(is_unsigned<int*>)
  YES(is_pointer<int* const>) NO(is_pointer<int[2]>)
  YES(is_base_of<Base, Derived>) NO(is_base_of<Derived, Base>)
  YES(is_convertible<Derived*, Base*>) NO(is_convertible<Base*, Derived*>)
  YES(is_trivially_copyable<int[4]>) NO(is_trivially_copyable<Derived>)
  NO(conjunction<std::true_type, std::false_type>) YES(disjunction<std::false_type, std::true_type>)

  template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, int>::type kind(T) { return 1; }
  template <class T, std::enable_if_t<!std::is_integral<T>::value, int> = 0> __device__ int kind(T) { return 2; }
  __device__ int tag(std::true_type) { return 3; }
  __global__ void k(int* out) {
    out[0] = kind(1), out[1] = kind(1.f), out[2] = tag(std::is_pointer<int*>());
  #if __cplusplus >= 201703L
    static_assert(std::is_same_v<int, int> && std::is_arithmetic_v<float>);
  #endif
  })";

TEST_P(Library, HasTypeTraitsInEveryStandard) {
  for (const char* standard : {"--std=c++11", "--std=c++20"})
    EXPECT_THAT(run(kTraits, {1, 1}, std::vector<int>(3), {standard}), testing::ElementsAre(1, 2, 3));
}

// The host's own library has the answers.
#define LIMIT(...) \
  Value { "std::numeric_limits<" #__VA_ARGS__, static_cast<double>(std::numeric_limits < __VA_ARGS__) }

TEST_P(Library, HasNumericLimits) {
  // clang-format off
  check_values({LIMIT(bool>::max()), LIMIT(signed char>::min()), LIMIT(unsigned short>::max()), LIMIT(int>::lowest()),
                LIMIT(const int>::max()), LIMIT(int>::digits10), LIMIT(unsigned>::min()), LIMIT(long long>::min()),
                LIMIT(unsigned long>::max()), LIMIT(unsigned long>::digits10), LIMIT(int>::has_infinity),
                LIMIT(float>::min()), LIMIT(float>::lowest()), LIMIT(float>::epsilon()), LIMIT(float>::denorm_min()),
                LIMIT(float>::infinity()), LIMIT(float>::digits), LIMIT(double>::min()), LIMIT(double>::max()),
                LIMIT(double>::epsilon()), LIMIT(double>::denorm_min()), LIMIT(double>::infinity()),
                LIMIT(double>::quiet_NaN()), LIMIT(double>::max_exponent), LIMIT(int*>::is_specialized)},
               "#include <limits>\n");
  // clang-format on
}

TEST_P(Library, HasTheSmallAlgorithmsAndTheShortNamesOfTypes) {
  check(
      40, R"(
    uint x[] = {uint(t)}, y[] = {20}, &a = *x, &b = *y;
    std::swap(x, y);
    mine = std::clamp(t, 5, 30) + 100 * std::min(a, b) + 10000 * std::max(ulong(t), ulong(ushort(7)));)",
      [](int t) { return std::clamp(t, 5, 30) + 100 * std::min(t, 20) + 10000 * std::max(t, 7); }, R"(
    #include <cuda_runtime.h>
    #include <algorithm>
    #include <initializer_list>
    #include <new>
    #include <sys/types.h>
    cudaError_t launch_from_the_host(int n, cudaStream_t stream);
    )");
}

TEST_P(Library, BracesMayNarrow) {
  check(40, "const int2 at = {threadIdx.x, 1}; const float half[] = {t * 0.5}; mine = at.x + at.y + 2 * half[0];",
        [](int t) { return 2 * t + 1; });
}

TEST_P(Library, KernelTemplatesMayBeInstantiatedAndSpecialisedExplicitly) {
  const Module module(R"(
    namespace space {
    #ifdef __HIP__  // which takes neither
    template <int N> __global__ void k(int* out) { out[N] = N == 2 ? 20 : N; }
    #else
    template <int N> __global__ void __launch_bounds__(64) k(int* out) { out[N] = N; }
    template __global__ void k<1>(int*);
    template <> __global__ void k<2>(int* out) { out[2] = 20; }
    #endif
    })",
                      {"--kernel=space::k<1>", "--kernel=space::k<2>"});
  const Array<int> out(3);
  OK(launch(module["space::k<1>"], {1, 1}, out));
  OK(launch(module["space::k<2>"], {1, 1}, out));
  EXPECT_THAT(out.read(), testing::ElementsAre(0, 1, 20));
}

ON_EVERY_DEVICE(Library);

}  // namespace
}  // namespace test
