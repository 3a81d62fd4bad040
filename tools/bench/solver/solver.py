#!/usr/bin/env python3
"""Time the heat solver on the host against the same solver as Fortran loops with OpenMP."""

import argparse
import math
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

TARGET = 1.3


def error_and_seconds(command: list[str]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:  # for the picture
        environment = os.environ | {"GPUSHIM_BACKEND": "host"}
        output = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    error, seconds = (float(re.findall(rf"{name} +(\S+)", output.stdout)[-1]) for name in ("error", "seconds"))
    return error, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heat", type=Path)
    parser.add_argument("loops", type=Path)
    parser.add_argument("--kernels", type=Path, help="a bundle to use in place of heat.cu")
    parser.add_argument("--sizes", type=int, nargs="+", default=[32, 64, 100, 128, 256])
    parser.add_argument("--updates", type=float, default=1e9, help="points times steps in each run")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    kernels = [str(arguments.kernels.resolve())] if arguments.kernels else []

    for n in arguments.sizes:
        problem = [str(n), str(math.ceil(arguments.updates / n**3))]
        times = []
        for _ in range(arguments.runs):
            error, seconds = error_and_seconds([str(arguments.heat.resolve()), *problem, *kernels])
            their_error, their_seconds = error_and_seconds([str(arguments.loops.resolve()), *problem])
            if not math.isclose(error, their_error, rel_tol=1e-4):
                raise SystemExit(f"the solvers disagree at {n}^3: errors of {error} and {their_error}")
            times.append((seconds, their_seconds))
        ours, theirs = (statistics.median(side) for side in zip(*times, strict=True))
        verdict = "met" if ours <= TARGET * theirs else "MISSED"
        print(f"{n:4}^3  gpushim {ours:.3f} s  OpenMP {theirs:.3f} s  ratio {ours / theirs:.2f}  {TARGET}: {verdict}")


if __name__ == "__main__":
    main()
