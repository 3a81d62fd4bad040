#!/usr/bin/env python3
"""Run clang-tidy once on each C and C++ file of a build folder that is not generated, or on those named."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("only", type=Path, nargs="*", help="files or folders")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    entries = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = (build / entry["file"]).resolve()
        wanted = not arguments.only or any(file.is_relative_to(path.resolve()) for path in arguments.only)
        if wanted and file.suffix in {".c", ".cpp"} and not file.is_relative_to(build):
            # Clang cannot read GCC's precompiled headers, and reads the header itself when it is not offered one.
            entry["command"] = re.sub(r" -fpch-preprocess| -Winvalid-pch| -Werror\b", "", entry["command"])
            entries[file] = entry

    library = "--extra-arg=" + subprocess.check_output(Path(__file__).with_name("gcc-library-flag"), text=True).strip()

    with tempfile.TemporaryDirectory() as database:
        (Path(database) / "compile_commands.json").write_text(json.dumps(list(entries.values())))

        def is_clean(file: Path) -> bool:
            command = ["clang-tidy-22", "--quiet", library, "-p", database, str(file)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                print(done.stdout, done.stderr, flush=True)
            return done.returncode == 0

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            clean = list(pool.map(is_clean, entries))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
