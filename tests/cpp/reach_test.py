"""C++ and Fortran each reach every function of the C ABI, or have a form of their own that does its work."""

import re
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]


def names(pattern, files):
    return {name for path in ROOT.glob(files) for name in re.findall(pattern, path.read_text())}


class Reach(tap.Case):
    def unreached(self, files, prefix=""):
        declared = names(r"GPUSHIM_API [^(]*\bgpushim_(\w+)\(", "include/gpushim/*.h")
        self.assertIn("launch", declared)
        return declared - names(rf"\b{prefix}gpushim_(\w+)", files)

    def test_cpp(self):
        by_span = {"upload", "upload_async", "download", "download_async", "copy", "fill", "zero", "range", "view"}
        by_buffer = {"malloc", "free", "buffer_allocate", "buffer_allocated", "buffer_free"}
        others = {"check", "load"}  # it throws instead, and load() selects
        expected = {f"buffer_{name}" for name in by_span} | by_buffer | others
        self.assertEqual(self.unreached("include/gpushim/cpp/*.hpp"), expected)

    def test_fortran(self):
        by_section = {"buffer_upload", "buffer_upload_async", "buffer_download", "buffer_download_async"}
        others = {"check", "buffer_free"}  # it stops by itself, and x%free destroys
        self.assertEqual(self.unreached("src/fortran/*.f90*", "c_"), by_section | others)


if __name__ == "__main__":
    tap.main()
