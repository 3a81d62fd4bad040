"""How time and memory grow with the input: each row at a usual size, and at ten times that.

Figures are the least CPU time of a whole process, and its peak memory. NVRTC is real, and the driver is the fake one.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import tap

CLIENT = tap.need("TEST_CLIENT")
COMMAND = tap.need("TEST_COMMAND")
ENV = os.environ | {
    "GPUSHIM_BACKEND": "cuda",
    "GPUSHIM_CACHE_DIR": "cache",
    "GPUSHIM_CUDA_DRIVER": str(tap.need("TEST_FAKE_DRIVER")),
    "GPUSHIM_NVRTC": str(tap.need("TEST_NVRTC_13")),
}
TARGETS = [f"{kind}_{n}" for n in (90, 75, 80, 86, 87, 89, 100, 103, 120, 121) for kind in ("sm", "compute")]


def measure(*command, rounds=5):
    """GNU time starts the process, since a child of Python would count Python's memory as its own."""
    runs = []
    for _ in range(rounds):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(["time", "-f%M", "-opeak", *command], env=ENV, **quiet)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0, command
        runs.append((1000 * (usage.ru_utime + usage.ru_stime), int(Path("peak").read_text()) / 1024))
    return min(runs)


def compiled(source, *options):
    Path("k.cu").write_text(source)
    yield "cold", measure(CLIENT, "k.cu", *options, rounds=1)
    yield "hit", measure(CLIENT, "k.cu", *options)


def kernel(name):
    return f"__global__ void {name}(int n, float* x) {{ if (threadIdx.x < n) x[threadIdx.x] *= 2; }}\n"


def source_kib(count):
    line = "#define CONSTANT_{:08} 1.0 // as saved on Windows, with CRLF\r\n"
    return compiled("".join(map(line.format, range(count * 16))) + kernel("k"))


def headers(count, mark=""):
    for i in range(count):
        Path(f"{i}.h").write_text(f"{mark}#pragma once\n#include NAME\nconstexpr int c{i} = 1;\n" + "// text\n" * 200)
    return compiled("".join(f'#include "{i}.h"\n' for i in range(count)), '-DNAME="0.h"')


def marked_headers(count):
    return headers(count, "\ufeff")


def kernels(count):
    return compiled("template <int> " + kernel("k"), *(f"--kernel=k<{i}>" for i in range(count)))


def ptx_kernels(count):
    entry = ".entry k{}(.param .u64 x) {{\n" + "  add.s32 %r1, %r2, %r3;\n" * 40 + "}}\n"
    Path("k.ptx").write_text(".version 7.0\n" + "".join(map(entry.format, range(count))))
    yield "load", measure(CLIENT, "k.ptx")


def bundle_targets(count):
    Path("k.cu").write_text("".join(kernel(f"k{i}") for i in range(25)))
    yield "pack", measure(COMMAND, "pack", "k.cu", "-o", "k", "--target", ",".join(TARGETS[:count]), rounds=1)
    yield "load", measure(CLIENT, "k")
    yield "inspect", measure(COMMAND, "inspect", "k")
    yield "inspect --json", measure(COMMAND, "inspect", "--json", "k")


def cache_entries(count):
    os.mkdir("cache", 0o700)
    for i in range(count):
        Path(f"cache/{i:032}.gpushim-entry").touch()
    yield from compiled(kernel("k"))
    yield "gpushim cache", measure(COMMAND, "cache")
    yield "gpushim cache clear", measure(COMMAND, "cache", "clear", rounds=1)


def in_new_folder(case, count):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return list(case(count))


def main():
    usual = {source_kib: 1024, headers: 200, marked_headers: 200, kernels: 50}
    usual |= {ptx_kernels: 1000, bundle_targets: 2, cache_entries: 2000}
    print(f"{'':52}{'ms':>9}{'MiB':>7}{'ms':>9}{'MiB':>7}")
    for case, count in usual.items():
        for (step, small), (_, large) in zip(in_new_folder(case, count), in_new_folder(case, 10 * count), strict=True):
            figures = "{:9.1f}{:7.0f}{:9.1f}{:7.0f}".format(*small, *large)
            print(f"{f'{case.__name__} {count} and {10 * count}, {step}':52}{figures}", flush=True)


if __name__ == "__main__":
    main()
