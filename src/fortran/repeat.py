#!/usr/bin/env python3
"""Write out a Fortran template.

The lines between `!@ each type` and `!@ end` are repeated for each element type, with {type} for its declaration and
{name} for a suffix. Those between `!@ each N` and `!@ end` are repeated for {n} from 1 to N. There {x(#)} is the list
x(1), x(2) and so on to n, and {:} is a list of n colons. The two nest.
"""

import argparse
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

TYPES = {
    "int8": "integer(int8)",
    "int32": "integer(int32)",
    "int64": "integer(int64)",
    "real32": "real(real32)",
    "real64": "real(real64)",
    "complex32": "complex(real32)",
    "complex64": "complex(real64)",
}
WIDTH = 120
INNERMOST_BLOCK = re.compile(r"^ *!@ each (\w+)\n((?:(?! *!@).*\n)*) *!@ end\n", re.MULTILINE)


def numbered(body: str, n: int) -> str:
    def listed(match: re.Match[str]) -> str:
        return ", ".join(match[1].replace("#", str(i + 1)) for i in range(n))

    return re.sub(r"\{([^{}]*#[^{}]*|:)\}", listed, body.replace("{n}", str(n)))


def repeated(block: re.Match[str]) -> str:
    over, body = block.groups()
    if over == "type":
        return "".join(body.replace("{type}", declared).replace("{name}", name) for name, declared in TYPES.items())
    return "".join(numbered(body, n + 1) for n in range(int(over)))


def continued(text: str) -> Iterator[str]:
    for line in text.splitlines():
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        yield line if len(line) <= WIDTH else " &\n".join(textwrap.wrap(line, WIDTH - 2, subsequent_indent=indent))


def write_out(template: str, output: Path) -> None:
    while INNERMOST_BLOCK.search(template):
        template = INNERMOST_BLOCK.sub(repeated, template)
    output.write_text("\n".join(continued(template)) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("template", type=Path)
    arguments = parser.parse_args()
    write_out(arguments.template.read_text(encoding="utf-8"), arguments.output)


if __name__ == "__main__":
    main()
