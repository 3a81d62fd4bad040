/* Swaps the first and last axes of a 3-D array on whatever the node has, checks the result and prints the speed. */
#include <gpushim/gpushim.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 250, NY = 120, NZ = 300, TILE = 32, ROWS = 8, REPEATS = 20 };

/* A block reads a tile along x and writes it along z, so that both are contiguous. */
static const char* const source =
    "template <class T, int TILE>\n"
    "__global__ void transpose(T* __restrict__ out, const T* __restrict__ in, int nx, int ny, int nz) {\n"
    "  __shared__ T tile[TILE][TILE + 1];\n"
    "  const size_t y = blockIdx.z;\n"
    "  int x = blockIdx.x * TILE + threadIdx.x, z = blockIdx.y * TILE;\n"
    "  for (int row = threadIdx.y; row < TILE; row += blockDim.y)\n"
    "    if (x < nx && z + row < nz) tile[row][threadIdx.x] = in[((z + row) * size_t(ny) + y) * nx + x];\n"
    "  __syncthreads();\n"
    "  x = blockIdx.x * TILE, z = blockIdx.y * TILE + threadIdx.x;\n"
    "  for (int row = threadIdx.y; row < TILE; row += blockDim.y)\n"
    "    if (x + row < nx && z < nz) out[((x + row) * size_t(ny) + y) * nz + z] = tile[threadIdx.x][row];\n"
    "}\n";

static void print_device() {
  const char* text = nullptr;
  if (!gpushim_gpu_available()) {
    gpushim_backend_status(GPUSHIM_BACKEND_CUDA, &text);
    printf("no GPU (cuda: %s)\n", text);
  }
  gpushim_check(gpushim_device_summary(GPUSHIM_DEVICE_CURRENT, &text));
  puts(text);
}

/* Gives the time of one launch in milliseconds. */
static double transpose(void* out, const void* in) {
  const char* const option = "--kernel=transpose<double, 32>";
  gpushim_module module = nullptr;
  gpushim_kernel kernel = nullptr;
  gpushim_check(gpushim_module_compile(source, &option, 1, &module));
  gpushim_check(gpushim_module_get_kernel(module, "transpose<double, 32>", &kernel));

  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_ptr(&args, out);
  gpushim_args_ptr(&args, in);
  gpushim_args_i32(&args, NX);
  gpushim_args_i32(&args, NY);
  gpushim_args_i32(&args, NZ);

  gpushim_event start = nullptr;
  gpushim_event end = nullptr;
  double milliseconds = 0;
  gpushim_check(gpushim_event_create(0, &start));
  gpushim_check(gpushim_event_create(0, &end));
  const gpushim_dim3 grid = GPUSHIM_DIM3((NX + TILE - 1) / TILE, (NZ + TILE - 1) / TILE, NY);
  for (int i = 0; i <= REPEATS; ++i) {
    gpushim_check(gpushim_launch(kernel, grid, GPUSHIM_DIM3(TILE, ROWS), 0, nullptr, &args));
    if (i == 0) gpushim_check(gpushim_event_record(start, nullptr)); /* the first launch warms up */
  }
  gpushim_check(gpushim_event_record(end, nullptr));
  gpushim_check(gpushim_event_elapsed(start, end, &milliseconds));

  gpushim_check(gpushim_event_destroy(start));
  gpushim_check(gpushim_event_destroy(end));
  gpushim_check(gpushim_module_unload(module));
  return milliseconds / REPEATS;
}

int main() {
  static double field[NX * NY * NZ];
  for (int i = 0; i < NX * NY * NZ; ++i) field[i] = i;

  gpushim_check(gpushim_load());
  print_device();
  void* in = nullptr;
  void* out = nullptr;
  gpushim_check(gpushim_malloc(sizeof field, nullptr, &in));
  gpushim_check(gpushim_malloc(sizeof field, nullptr, &out));
  gpushim_check(gpushim_copy(in, field, sizeof field, nullptr));
  const double milliseconds = transpose(out, in);
  gpushim_check(gpushim_copy(field, out, sizeof field, nullptr));
  gpushim_check(gpushim_free(in, nullptr));
  gpushim_check(gpushim_free(out, nullptr));

  int wrong = 0;
  for (int i = 0; i < NX * NY * NZ; ++i) {
    const int z = i % NZ;
    const int y = i / NZ % NY;
    const int x = i / NZ / NY;
    wrong += field[i] != (z * NY + y) * NX + x;
  }
  printf("transposed %d x %d x %d doubles: %d wrong, %.3f ms, %.1f GB/s\n", NX, NY, NZ, wrong, milliseconds,
         2e-6 * sizeof field / milliseconds);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
