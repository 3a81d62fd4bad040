#!/usr/bin/env python3
"""Time each subcommand of gpushim beside the tool that does the same. A tool that is missing or fails is left out."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

KERNEL = "__global__ void scale{0}(int n, float* x) {{ for (int i = threadIdx.x; i < n; i += 64) x[i] *= {0}.5f; }}\n"
CACHE_ENTRIES = 10_000


def seconds(command: str, expected: str = "") -> float | None:
    start = time.perf_counter()
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=False)
    return time.perf_counter() - start if done.returncode == 0 and expected in done.stdout else None


def compare(label: str, ours: str, theirs: str, expected: str = "") -> None:
    """The output of both must hold the expected text."""
    pairs = [(seconds(f'"$GPUSHIM" {ours}', expected), seconds(theirs, expected)) for _ in range(3)]
    if any(mine is None for mine, _ in pairs):
        raise SystemExit(f"gpushim {ours} failed")
    mine, other = (1e3 * statistics.median(each or 0 for each in side) for side in zip(*pairs, strict=True))
    beside = f"{other:8.1f} ms  {mine / other:.2f} times its time" if other else "did not run"
    print(f"{label:22}{mine:8.1f} ms  {theirs.split()[0]:11}{beside}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpushim", type=Path)
    os.environ["GPUSHIM"] = str(parser.parse_args().gpushim.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["GPUSHIM_CACHE_DIR"] = "cache"
        compare("info", "info", "nvidia-smi --query")
        for kernels in (1, 100):
            Path("k.cu").write_text("".join(KERNEL.format(i) for i in range(kernels)), encoding="utf-8")
            compare(
                f"pack, {kernels} kernels",
                "pack k.cu -o k.bundle --target=sm_80,sm_90",
                "nvcc -fatbin k.cu -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90",
            )
            compare(f"inspect, {kernels} kernels", "inspect k.bundle", "cuobjdump -res-usage k.fatbin", "scale0")
        Path("cache").mkdir(mode=0o700, exist_ok=True)
        for i in range(CACHE_ENTRIES):
            Path(f"cache/{i:032x}.gpushim-entry").write_bytes(b"entry")
        compare(f"cache, {CACHE_ENTRIES} entries", "cache", "du -s cache")


if __name__ == "__main__":
    main()
