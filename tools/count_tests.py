#!/usr/bin/env python3
"""Print the skipped cases of a JUnit file with their reasons, and the totals. Meson counts only whole programs."""

import sys
from xml.etree import ElementTree


def main() -> None:
    passed = failed = skipped = 0
    for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
        if case.find("failure") is not None or case.find("error") is not None:
            failed += 1
        elif (skip := case.find("skipped")) is not None:
            skipped += 1
            why = (skip.text or case.findtext("system-out") or "").strip().splitlines() or [""]
            print(f"skipped {case.get('classname')}.{case.get('name')}: {why[-1]}")
        else:
            passed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")


if __name__ == "__main__":
    main()
