#!/usr/bin/env python3
"""Make gpushim.f90, one file of standard Fortran, from the C headers and the Fortran sources in the order given."""

import argparse
from pathlib import Path

from c_header import fortran_module
from repeat import write_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("inputs", type=Path, nargs="+")
    arguments = parser.parse_args()
    texts = {path: path.read_text(encoding="utf-8") for path in arguments.inputs}
    parts = [
        "! gpushim's Fortran module, in standard Fortran 2018. Compile this one file, and link with -lgpushim.\n"
        "! It is generated from gpushim's C headers and src/fortran. SPDX-License-Identifier: MIT\n",
        fortran_module("".join(text for path, text in texts.items() if path.suffix == ".h")),
        *(text for path, text in texts.items() if ".f90" in path.suffixes),
    ]
    write_out("\n".join(parts), arguments.output)


if __name__ == "__main__":
    main()
