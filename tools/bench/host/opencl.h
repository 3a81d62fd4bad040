// Lets an OpenCL compiler read kernels.cu.
#define GLOBAL global
#define __global__ kernel
#define __shared__ local
#define GPUSHIM_IDS(get) ((uint3)((uint)get(0), (uint)get(1), (uint)get(2)))
#define threadIdx GPUSHIM_IDS(get_local_id)
#define blockIdx GPUSHIM_IDS(get_group_id)
#define blockDim GPUSHIM_IDS(get_local_size)
#define gridDim GPUSHIM_IDS(get_num_groups)
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define atomicAdd atomic_add
#define __shfl_xor_sync(members, value, bits) sub_group_shuffle_xor(value, bits)
#define shuffle_sum __attribute__((intel_reqd_sub_group_size(32))) shuffle_sum
