#!/usr/bin/env python3
"""Write a C++ file that defines `std::span<const EmbeddedFile> gpushim::FUNCTION()` for some files."""

import argparse
from pathlib import Path


def literal(data: bytes) -> str:
    """Spell any bytes as a C++ string_view, a source line at a time."""
    lines = (
        "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in line)
        for line in data.splitlines(keepends=True)
    )
    return '{""' + "".join(f'\n"{line}"' for line in lines) + f", {len(data)}}}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("function")
    parser.add_argument("files", type=Path, nargs="+", help="each is named by its last component")
    arguments = parser.parse_args()
    rows = "".join(f"{{{literal(f.name.encode())}, {literal(f.read_bytes())}}},\n" for f in arguments.files)
    arguments.output.write_text(
        '#include <span>\n#include "support/embedded.hpp"\n'
        '#pragma GCC diagnostic ignored "-Woverlength-strings"\n'
        f"namespace gpushim {{\nstd::span<const EmbeddedFile> {arguments.function}() {{\n"
        f"static constexpr EmbeddedFile kFiles[] = {{\n{rows}}};\nreturn kFiles;\n}}\n}}\n"
    )


if __name__ == "__main__":
    main()
