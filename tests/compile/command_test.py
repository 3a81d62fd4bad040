"""The gpushim command, and loading what it packs."""

import json
import os

import tap

COMMAND = tap.need("TEST_COMMAND")
CLIENT = tap.need("TEST_CLIENT")
KERNEL = "__global__ void answer(int* out) { *out = 42; }\n"


class CommandCase(tap.Case):
    def setUp(self):
        super().setUp()
        self.write("k.cu", KERNEL)
        self.env |= {"GPUSHIM_NVRTC": "/absent", "GPUSHIM_HIPRTC": "/absent"}

    def with_nvrtc(self):
        self.env["GPUSHIM_NVRTC"] = tap.need("TEST_NVRTC_13")

    def fake_gpu(self, architecture=90):
        driver = tap.need("TEST_FAKE_DRIVER")
        return {"GPUSHIM_BACKEND": None, "GPUSHIM_CUDA_DRIVER": driver, "FAKE_CUDA_ARCH": architecture}

    def pack(self, *options, source="k.cu", output="k.bundle", **keywords):
        return self.call(COMMAND, "pack", source, "-o", output, *options, **keywords)

    def entries(self, bundle="k.bundle"):
        report = json.loads(self.call(COMMAND, "inspect", "--json", bundle).stdout)
        return {entry["target"]: entry for entry in report["entries"]}


class Info(CommandCase):
    def info(self, **keywords):
        return json.loads(self.call(COMMAND, "info", "--json", **keywords).stdout)

    def test_says_why_each_back_end_was_passed_over(self):
        env = {"GPUSHIM_BACKEND": None, "GPUSHIM_CUDA_DRIVER": "/absent/cuda", "GPUSHIM_HIP_RUNTIME": "/absent/hip"}
        env["GPUSHIM_HIPRTC"] = "/absent/hiprtc"
        report = self.info(**env)
        self.assertEqual(report["backend"], "host")
        self.assertEqual([backend["chosen"] for backend in report["backends"]], [False, False, True])
        self.assertEqual(report["backends"][0]["tried"][0]["path"], "/absent/cuda")
        self.assertEqual(report["cache"]["path"], str(self.cache))
        text = self.call(COMMAND, "info", **env).stdout
        self.assertIn("cuda, passed over: no driver", text)
        self.assertNotIn("no NVRTC", text)
        self.assertFalse(self.cache.exists())

    def test_lists_the_gpus_and_their_compiler(self):
        env = self.fake_gpu() | {"FAKE_CUDA_DEVICES": 2}
        self.assertIn("no NVRTC for sm_90", self.call(COMMAND, "info", **env).stdout)
        self.with_nvrtc()
        report = self.info(**env)
        self.assertEqual([device["gpu"] for device in report["devices"]], [True, True, False])
        self.assertEqual(report["compilers"][0]["name"], "NVRTC 13.0")

    def test_still_reports_when_loading_fails(self):
        report = self.info(status=1, **self.fake_gpu() | {"GPUSHIM_BACKEND": "cuda", "FAKE_CUDA_INIT": 803})
        self.assertIsNone(report["backend"])
        self.assertIn("803", report["backends"][0]["reason"])
        self.assertIn("valid values", self.info(status=1, GPUSHIM_BACKEND="\udce9")["errors"][0])


class Pack(CommandCase):
    def test_host_code_runs_with_no_compiler_and_any_block_size(self):
        tap.need("GPUSHIM_HOSTC")
        self.pack("--target=host", "--block=256", "--block=16x16")
        self.assertIn("256 and 16x16", self.call(COMMAND, "inspect", "k.bundle").stdout)
        finished = self.call(CLIENT, "k.bundle", GPUSHIM_HOSTC="/absent", HOME="/absent", TMPDIR="/absent")
        self.assertEqual(finished.stdout, "42")
        self.assertFalse(self.cache.exists())

    def test_host_code_loads_where_nothing_can_be_written_or_executed(self):
        tap.need("GPUSHIM_HOSTC")
        self.pack("--target=host")
        script = """mkdir home scratch && mount -t tmpfs -o noexec none scratch && mount -t tmpfs -o ro none home &&
            HOME=$PWD/home TMPDIR=$PWD/scratch "$0" k.bundle"""
        finished = self.call_with_own_mounts(script, CLIENT, GPUSHIM_CACHE_DIR=None, XDG_CACHE_HOME=None)
        self.assertEqual(finished.stdout, "42")

    def test_the_default_is_a_set_for_each_compiler_found(self):
        self.assertIn("no compiler for any", self.pack(status=1, GPUSHIM_HOSTC="/absent").stderr)
        self.with_nvrtc()
        said = self.pack(GPUSHIM_HOSTC="/absent").stderr
        self.assertEqual(set(self.entries()), {"sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_90"})
        self.assertRegex(said, "packed k.cu for compute_90, .*sm_90 .*no compiler for hip or host")

    def test_a_named_target_that_cannot_be_built_is_an_error(self):
        self.with_nvrtc()
        self.write("k.bundle", "the old one")
        causes = {"sm_50": "does not know sm_50", "sm_": "not a target", "host": "hostc", "gfx90a": "gfx90a"}
        for target, cause in causes.items():
            self.assertIn(cause, self.pack(f"--target=sm_80,{target}", status=1, GPUSHIM_HOSTC="/absent").stderr)
        self.write("k.cu", "#if __CUDA_ARCH__ >= 900\n#error too new\n#endif\n")
        self.assertRegex(self.pack("--target=sm_80,sm_90", status=1).stderr, "(?s)target sm_90.*too new")
        self.assertEqual((self.folder / "k.bundle").read_text(), "the old one")
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.bundle", "k.cu"])

    def test_the_same_inputs_give_the_same_bytes(self):
        tap.need("GPUSHIM_HOSTC")
        self.with_nvrtc()
        hidden = "namespace { __device__ int count; __global__ void bump() { assert(++count); } }\n"
        source = "#include <cassert>\n" + hidden + "static __global__ void quiet() { count = 0; }\n" + KERNEL
        orders = {"here": ["--target=sm_90,compute_80,host", "-j1"], "else/where": ["--target=host,compute_80,sm_90"]}
        for folder, options in orders.items():
            self.pack(*options, cwd=self.write(f"{folder}/k.cu", source).parent)
        self.assertEqual(*((self.folder / folder / "k.bundle").read_bytes() for folder in orders))

    def test_options_reach_the_compiler_in_order_and_inspect_shows_the_kernels(self):
        self.with_nvrtc()
        self.write("a dir/t.h", "template <class T, int N> __global__ void NAME(T, double*) {}\n__device__ int level;")
        self.write("k.cu", b"\xef\xbb\xbf// caf\xe9\r\n#include <t.h>\r\n")
        options = ["-DNAME=a", "-U", "NAME", "-D", "NAME=fill", "-I", "a dir", "--kernel=fill<float, 2>"]
        self.pack("--target", "sm_80", *options, "--std=c++20", "--fast-math", "--nvrtc=-lineinfo")
        entry = self.entries()["sm_80"]
        self.assertEqual((entry["kernels"][0]["expressions"], entry["variables"]), (["fill<float, 2>"], ["level"]))
        parameters = [{"offset": 0, "bytes": 4, "kind": "float"}, {"offset": 8, "bytes": 8, "kind": "pointer"}]
        self.assertEqual(entry["kernels"][0]["parameters"], parameters)

    def test_the_best_entry_is_loaded_or_the_lack_is_explained(self):
        self.with_nvrtc()
        self.pack("--target=sm_80,sm_86,sm_90a,compute_90")
        self.env["GPUSHIM_NVRTC"] = "/absent"
        for architecture, best in {80: "sm_80", 89: "sm_86", 90: "sm_90a", 120: "compute_90"}.items():
            self.assertIn(f"code for {best}\n", self.call(CLIENT, "k.bundle", **self.fake_gpu(architecture)).stderr)
        has = "it has compute_90, sm_80, sm_86, sm_90a, and "
        self.assertIn(has + "sm_75 is needed", self.call(CLIENT, "k.bundle", status=1, **self.fake_gpu(75)).stderr)
        self.assertRegex(self.call(CLIENT, "k.bundle", status=1).stderr, has + ".*--target=host")

    def test_a_damaged_bundle_is_refused(self):
        self.with_nvrtc()
        self.pack("--target=sm_80,sm_90")
        good = (self.folder / "k.bundle").read_bytes()
        for bad in (good[:-1], good[:200] + bytes([good[200] ^ 1]) + good[201:]):
            self.write("k.bundle", bad)
            self.assertIn("damaged", self.call(COMMAND, "inspect", "k.bundle", status=1).stderr)
            self.assertIn("damaged", self.call(CLIENT, "k.bundle", status=1, **self.fake_gpu()).stderr)
        self.assertIn("k.cu: this is not", self.call(COMMAND, "inspect", "k.cu", status=1).stderr)

    def test_awkward_names_stay_text_in_the_depfile_and_in_c(self):
        self.with_nvrtc()
        header = self.write("a $(x) #1: é/h.h", "")
        self.write("k.cu", "#include <h.h>\n" + KERNEL)
        output = '9 " é.c'
        self.pack("--target=sm_80", f"-I{header.parent}", "--depfile=k.d", "--header=k.h", output=output)
        self.call("cc", "-Wall", "-Werror", "-c", output, "-o", "k.o")
        self.assertIn("k9______bundle_data", self.call("nm", "k.o").stdout)
        self.write("Makefile", "include k.d\n%.c:\n\ttrue\n")
        self.call("make", "-q", output)
        os.utime(header, (2**32, 2**32))
        self.call("make", "-q", output, status=1)
        self.assertIn("cannot name", self.pack("--target=sm_80", "--symbol=a;b", output="k.c", status=1).stderr)
        self.assertIn("a depfile cannot", self.pack("--target=sm_80", "--depfile=k.d", output="a\nb", status=1).stderr)

    def test_inputs_are_never_overwritten(self):
        self.with_nvrtc()
        self.write("k.cu", '#include "k.h"\n')
        self.write("k.h", KERNEL)
        (self.folder / "link").symlink_to("k.cu")
        for output, options in (("k.cu", []), ("link", []), ("k.c", ["--header=./k.h"])):
            self.assertIn("is an input", self.pack("--target=sm_80", *options, output=output, status=1).stderr)
        self.assertEqual((self.folder / "k.h").read_text(), KERNEL)

    def test_an_output_that_is_a_link_stays_one(self):
        self.with_nvrtc()
        (self.folder / "link").symlink_to("k.bundle")
        for target in ("sm_80", "sm_90"):  # to no file, and then to one
            self.pack("--target", target, output="link")
            self.assertEqual(((self.folder / "link").is_symlink(), list(self.entries())), (True, [target]))

    def test_amd_targets_on_many_threads(self):
        self.env |= {"GPUSHIM_HIPRTC": None, "GPUSHIM_HIP_RUNTIME": tap.need("TEST_ROCM_5")}
        for _ in range(6):
            self.pack("--target=gfx908,gfx90a,gfx1030", "--jobs=3")
            self.assertEqual(len(self.entries()), 3)

    def test_a_long_build_shows_progress(self):
        slow = self.write("slow", f'#!/bin/sh\nsleep 1.5\nexec "{tap.need("GPUSHIM_HOSTC")}" "$@"\n')
        slow.chmod(0o755)
        self.assertRegex(self.pack("--target=host", GPUSHIM_HOSTC=slow).stderr, r"\[0/\d\] compiling k.cu\n\[1/")
        self.assertEqual(self.pack("--target=host", "--quiet").stderr, "")

    def test_mistakes_are_named(self):
        self.with_nvrtc()
        self.assertIn("absent.cu", self.pack(source="absent.cu", status=1).stderr)
        self.assertIn("cannot write no/k", self.pack("--target=sm_80", output="no/k", status=1).stderr)
        self.assertIn("not a block size", self.pack("--block=big", status=1).stderr)
        self.assertIn("--frobnicate", self.pack("--frobnicate", status=2).stderr)
        self.assertIn("[SUBCOMMAND]", self.call(COMMAND, status=2).stderr)


if __name__ == "__main__":
    tap.main()
