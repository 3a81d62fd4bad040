// Our tables and structs against the real HIP headers of one version.
#include <gtest/gtest.h>

// Without this, the header overloads some functions with templates.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#if HIP_VERSION_MAJOR < 7
#include <hip/hiprtc.h>
#endif
#if HIP_VERSION_MAJOR == 5
#include <amd_comgr.h>
#endif

#include "backends/hip/api.hpp"
#include "compile/hiprtc_library.hpp"
#include "support/rocm.hpp"
#include "vendor/same_abi.hpp"

namespace gpushim::hip {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT_FUNCTION(symbol, parameters) EXPECT_TRUE((test::kSameAbi<int parameters, decltype(symbol)>)) << #symbol;
#define EXPECT_CONSTANT(value, name) EXPECT_EQ(value, static_cast<long>(name)) << #name;
#define EXPECT_FIELD(Ours, ours, Theirs, theirs)                        \
  EXPECT_EQ(offsetof(Ours, ours), offsetof(Theirs, theirs)) << #theirs; \
  EXPECT_EQ(sizeof(Ours::ours), sizeof(Theirs::theirs)) << #theirs
// NOLINTEND(bugprone-macro-parentheses)

TEST(Declarations, WhatIsSharedWithCudaMatches){
#define GPUSHIM_FUNCTION(member, required, cuda, hip, parameters) EXPECT_FUNCTION(hip, parameters)
#define GPUSHIM_CONSTANT(name, value, cuda, hip) EXPECT_CONSTANT(value, hip)
#define GPUSHIM_ATTRIBUTE(ours, cuda, cuda_name, hip, hip_name) EXPECT_CONSTANT(hip, hip_name)
#include "backends/gpu/attributes.def"
#include "backends/gpu/constants.def"
#include "backends/gpu/functions.def"
#if HIP_VERSION_MAJOR < 7
#include "compile/rtc_functions.def"
#endif
#undef GPUSHIM_FUNCTION
}

TEST(Declarations, WhatOnlyHipHasMatches) {
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) EXPECT_FUNCTION(symbol, parameters)
#define GPUSHIM_RESULT(value, name, status, meaning) EXPECT_CONSTANT(value, name)
#include "backends/hip/errors.def"
#include "backends/hip/functions.def"
#if HIP_VERSION_MAJOR == 5
#include "compile/comgr_functions.def"
#endif
  EXPECT_FUNCTION(hipGetDeviceProperties, (void*, int))
  EXPECT_TRUE((test::kSameAbi<const char*(int), decltype(hipGetErrorName)>));
  EXPECT_CONSTANT(kInferDirection, hipMemcpyDefault)
  EXPECT_EQ(rocm_major(HIP_VERSION), HIP_VERSION_MAJOR);
  EXPECT_EQ(rocm_minor(HIP_VERSION), HIP_VERSION_MINOR);
}

#define SPELLING(name) #name
#define EXPANDED(name) SPELLING(name)

TEST(Declarations, LayoutsMatch) {
  const Layout& layout = HIP_VERSION_MAJOR == 5 ? kRocm5Layout : kRocm6Layout;
  EXPECT_STREQ(layout.properties_function, EXPANDED(hipGetDeviceProperties));
  EXPECT_EQ(layout.properties_bytes, sizeof(hipDeviceProp_t));
  EXPECT_EQ(layout.architecture_offset, offsetof(hipDeviceProp_t, gcnArchName));
  EXPECT_EQ(kArchitectureBytes, sizeof(hipDeviceProp_t::gcnArchName));
  EXPECT_CONSTANT(layout.host_memory, hipMemoryTypeHost)
  EXPECT_CONSTANT(layout.device_memory, hipMemoryTypeDevice)

#if HIP_VERSION_MAJOR == 5
  EXPECT_FIELD(PointerAttributes, type, hipPointerAttribute_t, memoryType);
#else
  EXPECT_FIELD(PointerAttributes, type, hipPointerAttribute_t, type);
#endif
  EXPECT_FIELD(PointerAttributes, device, hipPointerAttribute_t, device);
  EXPECT_FIELD(PointerAttributes, device_address, hipPointerAttribute_t, devicePointer);
  EXPECT_FIELD(PointerAttributes, managed, hipPointerAttribute_t, isManaged);

  EXPECT_EQ(sizeof(KernelNode), sizeof(hipKernelNodeParams));
  EXPECT_FIELD(KernelNode, block, hipKernelNodeParams, blockDim);
  EXPECT_FIELD(KernelNode, extra, hipKernelNodeParams, extra);
  EXPECT_FIELD(KernelNode, function, hipKernelNodeParams, func);
  EXPECT_FIELD(KernelNode, grid, hipKernelNodeParams, gridDim);
  EXPECT_FIELD(KernelNode, arguments, hipKernelNodeParams, kernelParams);
  EXPECT_FIELD(KernelNode, shared_bytes, hipKernelNodeParams, sharedMemBytes);
}

}  // namespace
}  // namespace gpushim::hip
