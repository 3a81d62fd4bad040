#!/usr/bin/env python3
"""Compare a built library and the public headers with the description in abi/, or bring that up to date."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FUNCTIONS = ROOT / "abi/libgpushim.xml"
CONSTANTS = ROOT / "abi/constants.txt"
SKIPPED = 77


def output_of(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def describe(library: Path) -> str:
    """Functions and types, with nothing in it that depends on where or with what the library was built."""
    options = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed"]
    return output_of("abidw", *options, "--exported-interfaces-only", "--type-id-style", "hash", library)


def format_of(description: Path) -> str:
    return str(re.findall(r"version='(\d+)", description.read_text())[0])


def constants(folder: Path) -> list[str]:
    """Statuses and attributes pass as plain integers, so abidiff does not see their values."""
    header = ["cc", "-x", "c", f"-I{ROOT}/include", "-include", "gpushim/gpushim.h"]
    code = output_of(*header, "-E", "-P", "-dD", "-")
    names = re.findall(r"\b(GPUSHIM_\w+) =", code) + re.findall(r"#define (GPUSHIM_\w+) \d", code)
    lines = "".join(f'printf("{name} %lld\\n", (long long){name});' for name in sorted(set(names)))
    output_of(*header, "-o", folder / "print", "-", text=f"#include <stdio.h>\nint main(void) {{ {lines} }}")
    return output_of(folder / "print").splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "update"])
    parser.add_argument("library", type=Path)
    arguments = parser.parse_args()
    if not shutil.which("abidiff"):
        print("abidiff is not installed")
        return SKIPPED if arguments.action == "check" else 1

    with tempfile.TemporaryDirectory() as folder:
        values = constants(Path(folder))
        built = Path(folder) / "built.xml"
        built.write_text(describe(arguments.library))
        if "<function-decl" not in built.read_text():
            sys.exit("the library has been stripped of the types of its functions")
        if arguments.action == "check" and format_of(built) != format_of(FUNCTIONS):
            print(f"this abidiff reads format {format_of(built)}, and the record has {format_of(FUNCTIONS)}")
            return SKIPPED
        changed = subprocess.run(["abidiff", FUNCTIONS, built], check=False).returncode != 0
        recorded = CONSTANTS.read_text().splitlines()
        for line in sorted(set(recorded) ^ set(values)):
            print("removed or changed:" if line in recorded else "new:", line)
            changed = True
        if arguments.action == "update":
            shutil.copyfile(built, FUNCTIONS)
            CONSTANTS.write_text("".join(f"{line}\n" for line in values))
        elif changed:
            sys.exit("The ABI differs from abi/. Nothing may change or go. Record additions with `tools/run abi`.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
