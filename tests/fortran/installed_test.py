"""The Fortran module and the C++ header as users get them: from an installation, and with other compilers."""

import shlex
import shutil
import tempfile
from pathlib import Path

import installation
import tap

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"


class Installed(tap.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="gpushim-")
        cls.addClassCleanup(folder.cleanup)
        cls.libraries = installation.library(installation.install(Path(folder.name) / "prefix")).parent

    def setUp(self):
        super().setUp()
        self.env |= {"PKG_CONFIG_PATH": self.libraries / "pkgconfig", "LD_LIBRARY_PATH": self.libraries}

    def pkg_config(self, *words):
        return shlex.split(self.call("pkg-config", *words).stdout)

    def need_program(self, name):
        return shutil.which(name) or self.skipTest(f"{name} is not installed")

    def build_fortran(self, source, status=0):
        flags = self.pkg_config("--cflags", "--libs", "gpushim-fortran")
        return self.call("gfortran", source, "-o", "program", *flags, status=status, LC_ALL="C").stderr

    def test_a_failure_with_no_stat_stops_the_program(self):
        program = "use gpushim\ntype(gpushim_buffer) :: x\ncall x%allocate(8)\ncall x%upload([1, 2, 3])\nend\n"
        self.build_fortran(self.write("main.f90", program))
        errors = self.call("./program", status=1).stderr
        self.assertRegex(errors, r"12 bytes .* buffer of 8 bytes \[GPUSHIM_ERROR_OUT_OF_RANGE\]")

    def test_a_host_array_is_no_kernel_argument_in_fortran(self):
        program = "use gpushim\ntype(gpushim_kernel_args) :: args\nreal :: u(4)\nargs = gpushim_args(4, u)\nend\n"
        self.assertIn("Rank mismatch", self.build_fortran(self.write("main.f90", program), status=1))

    def test_a_host_array_is_no_kernel_argument_in_cpp(self):
        flags = ["-std=c++17", "-fsyntax-only", *self.pkg_config("--cflags", "gpushim")]
        program = "#include <gpushim/gpushim.hpp>\nint a[4];\nstd::vector<int> v;\ngpushim::Args x(a), y(v);\n"
        errors = self.call("c++", *flags, self.write("main.cpp", program), status=1, LC_ALL="C").stderr
        self.assertEqual(errors.count("error: static assertion failed: a kernel takes"), 2, errors)

    def test_the_cpp_example_with_clang(self):
        tap.need("GPUSHIM_HOSTC")
        strict = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
        flags = self.pkg_config("--cflags", "--libs", "gpushim")
        self.call(self.need_program("clang++-22"), *strict, EXAMPLES / "cpp/dot.cpp", "-o", "dot", *flags)
        self.assertIn("6000", self.call("./dot").stdout)

    def test_the_source_passes_every_test_with_flang(self):
        tap.need("GPUSHIM_HOSTC")
        flang = self.need_program("flang-22")
        libraries = self.pkg_config("--libs", "gpushim")
        self.call(flang, "-O1", "-Werror", "-c", *self.pkg_config("--variable=source", "gpushim-fortran"))
        self.call(flang, EXAMPLES / "fortran/scale.f90", "gpushim.o", "-o", "scale", *libraries)
        self.call("./scale")
        sources = [HERE / "checks.f90", *sorted(HERE.glob("*_tests.f90")), tap.need("TEST_TYPE_TESTS")]
        self.call(flang, *sources, HERE / "main.f90", "gpushim.o", "-o", "tests", *libraries)
        self.assertRegex(self.call("./tests", HERE).stdout, r"1\.\.\d")


if __name__ == "__main__":
    tap.main()
