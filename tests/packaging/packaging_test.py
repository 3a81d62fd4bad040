"""Each way of using gpushim, from one installation outside the checkout that was moved after it was made."""

import json
import os
import re
import shlex
import shutil
import struct
import tarfile
import tempfile
from pathlib import Path

import installation
import tap

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = tap.need("TEST_BUILD")
# The program also checks its answer against plain Fortran.
HEAT = "bits 00FE3DD2A7A74001\nran on the CPU\n"


class Installed(tap.Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="gpushim-")
        cls.addClassCleanup(folder.cleanup)
        cls.prefix = installation.install(Path(folder.name) / "moved")
        cls.library = installation.library(cls.prefix)

    def setUp(self):
        super().setUp()
        self.env |= installation.environment(self.prefix) | {
            "LD_LIBRARY_PATH": None,
            # The default targets are then the same on every machine.
            "GPUSHIM_NVRTC": "/absent",
            "GPUSHIM_HIPRTC": "/absent",
        }

    def project(self, original):
        tap.need("GPUSHIM_HOSTC")
        return shutil.copytree(original, self.folder / "a project é")

    def fortran_project(self):
        if not any(self.prefix.rglob("gpushim-fortran.pc")):
            self.skipTest("this build has no Fortran")
        return self.project(SOURCE / "examples/bundle")

    def flags(self, package):
        return shlex.split(self.call("pkg-config", "--cflags", "--libs", package).stdout)

    def output_with_no_compiler(self, program, **env):
        return self.call(program, GPUSHIM_HOSTC="/absent", GPUSHIM_CACHE_SIZE=0, **env).stdout

    def check_rebuilds_after_a_header_changes(self, project, *build):
        self.call(*build)
        self.assertEqual(self.output_with_no_compiler("build/scale"), "42\n")
        self.assertNotIn("packed", str(self.call(*build)))
        (project / "factor.h").write_text("#define FACTOR 5\n")
        self.assertIn("packed", str(self.call(*build)))
        self.assertEqual(self.output_with_no_compiler("build/scale"), "70\n")

    def test_pkg_config(self):
        project = self.project(HERE / "c")
        flags = self.flags("gpushim")
        self.assertTrue(all(str(self.prefix) in flag for flag in flags if flag[:2] in ("-I", "-L")), flags)
        command = self.call("pkg-config", "--variable=command", "gpushim").stdout.strip()
        self.call(command, "pack", project / "scale.cu", "-o", "scale.c", "--header=scale_bundle.h", "--target=host")
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wmissing-prototypes", "-Werror"]
        self.call("cc", *strict, "-I.", project / "main.c", "scale.c", "-o", "scale", *flags)
        self.call("c++", "-x", "c++", "-Wall", "-Wpedantic", "-Werror", "-c", "scale.c")
        self.env["LD_LIBRARY_PATH"] = self.library.parent
        self.assertEqual(self.output_with_no_compiler("./scale"), "42\n")
        self.assertEqual(self.call("./scale", project / "scale.cu").stdout, "42\n")

    def test_dlopen(self):
        project = self.project(HERE / "c")
        self.call("cc", HERE / "dlopen/main.c", "-o", "opener", "-ldl")
        self.assertEqual(self.call("./opener", self.library, project / "scale.cu").stdout, "found scale\n" * 2)

    def test_cmake(self):
        project = self.project(HERE / "c")
        for generator in ("Ninja", "Unix Makefiles"):
            shutil.copy(HERE / "c/factor.h", project)
            self.call("cmake", "-S", project, "-B", "build", "-G", generator)
            self.check_rebuilds_after_a_header_changes(project, "cmake", "--build", "build")
            shutil.rmtree(self.folder / "build")

    def test_cmake_versions_and_components(self):
        for request, found in {"0.1": 1, "0.1...<1": 1, "0.99": 0, "1.0": 0, "COMPONENTS absent": 0}.items():
            lines = ["cmake_minimum_required(VERSION 4.4)", "project(p NONE)", f"find_package(gpushim {request})"]
            self.write("CMakeLists.txt", "\n".join([*lines, 'message(STATUS "found ${gpushim_FOUND}")']))
            architecture = f"-Dgpushim_DIR={self.library.parent}/cmake/gpushim"
            self.assertIn(f"found {found}", self.call("cmake", "-B", "build", architecture).stdout, request)

    def test_meson(self):
        project = self.project(HERE / "c")
        self.call("meson", "setup", "build", project)
        self.check_rebuilds_after_a_header_changes(project, "ninja", "-C", "build")

    def test_cmake_with_fortran(self):
        self.call("cmake", "-S", self.fortran_project(), "-B", "build")
        self.call("cmake", "--build", "build")
        self.assertIn(HEAT, self.output_with_no_compiler("build/heat"))

    def test_cmake_builds_the_fortran_module_where_none_fits(self):
        project = self.fortran_project()
        without = shutil.ignore_patterns("*.mod", "libgpushim-fortran.a")
        prefix = shutil.copytree(self.prefix, self.folder / "copy", symlinks=True, ignore=without)
        lists = project / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("LANGUAGES C ", "LANGUAGES CXX "))
        self.call("cmake", "-S", project, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("gpushim.f90", self.call("cmake", "--build", "build").stdout)
        self.assertIn(HEAT, self.output_with_no_compiler("build/heat"))

    def test_meson_with_fortran(self):
        self.call("meson", "setup", "build", self.fortran_project())
        self.call("ninja", "-C", "build")
        self.assertIn(HEAT, self.output_with_no_compiler("build/heat"))

    def test_the_library_needs_only_the_c_and_cxx_runtimes(self):
        needed = re.findall(r"\(NEEDED\).*\[(.*?)\.so", self.call("readelf", "-d", self.library, LC_ALL="C").stdout)
        runtimes = r"lib(c|m|dl|pthread|stdc\+\+|gcc_s|c\+\+|c\+\+abi|unwind|[at]san|ubsan)|ld-linux.*"
        self.assertEqual([name for name in needed if not re.fullmatch(runtimes, name)], [])
        self.assertIn("libc", needed)

    def test_the_stripped_library_is_under_one_mebibyte(self):
        if os.environ.get("TEST_BUILD_TYPE") != "release":
            self.skipTest("this is not a release build")
        self.call("strip", self.library, "-o", "stripped.so")
        self.assertLess((self.folder / "stripped.so").stat().st_size, 2**20)

    def test_a_note_names_the_optional_libraries(self):
        self.call("strip", self.library, "-o", "stripped.so")
        self.assertRegex(self.call("readelf", "-SW", "stripped.so").stdout, r"\.note\.dlopen +NOTE")
        self.call("objcopy", "--dump-section", ".note.dlopen=note", "stripped.so")
        note = (self.folder / "note").read_bytes()
        owner_size, size, kind, owner = struct.unpack_from("<III4s", note)
        self.assertEqual((owner_size, kind, owner), (4, 0x407C0C0A, b"FDO\0"))
        features = {entry["feature"]: entry["soname"] for entry in json.loads(note[16 : 16 + size - 1])}
        self.assertEqual(features["cuda"], ["libcuda.so.1"])
        self.assertIn("libnvrtc.so.12", features["nvrtc"])
        self.assertIn("libamdhip64.so.6", features["hip"])

    def test_the_man_page_has_every_option(self):
        page = next(self.prefix.rglob("gpushim.1")).read_text().replace("\\-", "-")
        for subcommand in ([], ["info"], ["pack"], ["inspect"], ["cache"]):
            options = re.findall(r"--[a-z-]+", self.call("gpushim", *subcommand, "--help").stdout)
            self.assertIn("--help", options)
            self.assertEqual([option for option in options if option not in page], [])

    def test_the_debian_packages_have_this_version(self):
        version = self.call("pkg-config", "--modversion", "gpushim").stdout.strip()
        self.assertEqual((SOURCE / "debian/changelog").read_text().split()[:2], ["gpushim", f"({version})"])

    def test_every_installed_file_is_in_a_debian_package(self):
        lines = [line for file in SOURCE.glob("debian/*.install") for line in file.read_text().split()]
        patterns = [line.removeprefix("usr/").replace("lib/*/", "lib*/**/") for line in lines]
        claimed = {path for pattern in patterns for path in self.prefix.glob(pattern)}
        files = [path for path in self.prefix.rglob("*") if not path.is_dir()]
        self.assertEqual([path for path in files if not claimed & {path, *path.parents}], [])


class FromSource(tap.Case):
    """Both build what is committed. The host compiler is slow to build, so they borrow this build's."""

    QUICK = ("--auto-features=disabled", "--buildtype=plain")

    def setUp(self):
        super().setUp()
        tap.need("GPUSHIM_HOSTC")
        if not (SOURCE / ".git").exists():
            self.skipTest("the source is not a git checkout")
        # A compiler cache then serves the next run too.
        self.env |= {"CCACHE_BASEDIR": self.folder, "PKG_CONFIG_PATH": None, "LD_LIBRARY_PATH": None}

    def test_meson_subproject(self):
        project = shutil.copytree(HERE / "c", self.folder / "project")
        revision = self.call("git", "rev-parse", "HEAD", cwd=SOURCE).stdout.strip()
        wrap = f"[wrap-git]\nurl = {SOURCE.as_uri()}\nrevision = {revision}\n"
        provide = "[provide]\ndependency_names = gpushim\nprogram_names = gpushim\n"
        self.write("project/subprojects/gpushim.wrap", wrap + provide)
        options = ["--force-fallback-for=gpushim", "-Dgpushim:command=enabled"]
        self.call("meson", "setup", "build", project, *self.QUICK, *options)
        self.call("ninja", "-C", "build", f"-j{len(os.sched_getaffinity(0))}")
        self.assertEqual(self.call("build/scale", GPUSHIM_HOSTC="/absent").stdout, "42\n")

    def test_dist_tarball(self):
        self.call("meson", "dist", "-C", BUILD, "--no-tests", "--allow-dirty", "--formats=gztar")
        with tarfile.open(max(BUILD.glob("meson-dist/*.tar.gz"), key=os.path.getmtime)) as tarball:
            source, path = tarball.getnames()[0], tarball.name
        self.call("tar", "xf", path)
        options = ["--wrap-mode=nodownload", "--prefix=/opt/g", "--libdir=lib"]
        self.call("meson", "setup", "build", source, *self.QUICK, *options)
        self.call("ninja", "-C", "build", f"-j{len(os.sched_getaffinity(0))}", "install", DESTDIR=self.folder)
        flags = self.call("pkg-config", "--cflags", "--libs", "gpushim", PKG_CONFIG_PATH="opt/g/lib/pkgconfig")
        self.call("cc", "-DNO_BUNDLE", HERE / "c/main.c", *flags.stdout.split(), "-o", "scale")
        self.assertEqual(self.call("./scale", HERE / "c/scale.cu", LD_LIBRARY_PATH="opt/g/lib").stdout, "42\n")


if __name__ == "__main__":
    tap.main()
