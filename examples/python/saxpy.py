#!/usr/bin/env python3
"""Run a kernel on NumPy arrays through ctypes. Usage: saxpy.py [PATH_OF_LIBGPUSHIM]"""

import ctypes
import sys
from ctypes import byref, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np

SOURCE = b"""
__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}"""


class Dim3(ctypes.Structure):
    _fields_ = [("x", c_uint32), ("y", c_uint32), ("z", c_uint32)]


lib = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libgpushim.so.0")
lib.gpushim_last_error.restype = ctypes.c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(lib.gpushim_last_error().decode(errors="replace"))


def main() -> None:
    x = np.arange(100_000, dtype=np.float32)
    y = np.ones_like(x)
    size = c_size_t(x.nbytes)

    module, kernel, device_x, device_y = (c_void_p() for _ in range(4))
    check(lib.gpushim_module_compile(SOURCE, None, c_size_t(0), byref(module)))
    check(lib.gpushim_module_get_kernel(module, b"saxpy", byref(kernel)))
    for address, array in ((device_x, x), (device_y, y)):
        check(lib.gpushim_malloc(size, None, byref(address)))
        check(lib.gpushim_copy(address, c_void_p(array.ctypes.data), size, None))

    args = (c_uint64 * 674)()  # a gpushim_kernel_args, whose size is part of the ABI
    lib.gpushim_args_init(args)
    lib.gpushim_args_i32(args, c_int32(x.size))
    lib.gpushim_args_f32(args, c_float(2))
    lib.gpushim_args_ptr(args, device_x)
    lib.gpushim_args_ptr(args, device_y)
    check(lib.gpushim_launch(kernel, Dim3((x.size + 255) // 256, 1, 1), Dim3(256, 1, 1), c_size_t(0), None, args))
    check(lib.gpushim_copy(c_void_p(y.ctypes.data), device_y, size, None))

    check(lib.gpushim_free(device_x, None))
    check(lib.gpushim_free(device_y, None))
    check(lib.gpushim_module_unload(module))
    np.testing.assert_array_equal(y, 2 * x + 1)
    print(f"{y.size} values are right, on", "a GPU" if lib.gpushim_gpu_available() else "the host")


if __name__ == "__main__":
    main()
