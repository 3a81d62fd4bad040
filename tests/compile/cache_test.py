"""The cache as separate processes meet it."""

import os
import signal
import stat
import time

import tap

CLIENT = tap.need("TEST_CLIENT")
KERNEL = "__global__ void answer(int* out) { if (blockIdx.x + threadIdx.x == 0) *out = VALUE; }\n"


def compiled(finished):
    return "\ncompiled " in finished.stderr


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class CacheCase(tap.Case):
    def setUp(self):
        super().setUp()
        self.write("k.cu", KERNEL)

    def entries(self):
        return set(self.cache.glob("*.gpushim-entry"))

    def compiles(self, *options, **env):
        return compiled(self.call(CLIENT, "k.cu", *options, **env))


class OnTheHost(CacheCase):
    def setUp(self):
        super().setUp()
        self.hostc = tap.need("GPUSHIM_HOSTC")

    def expect(self, value, fresh, *options, **env):
        finished = self.call(CLIENT, "k.cu", *options, **env)
        self.assertEqual((finished.stdout, compiled(finished)), (str(value), fresh), finished.stderr)

    def wrap_compiler(self, before="", after=""):
        """Each compile of source adds a line to the file `runs`, and each of a variant to `variants`."""
        lines = ["#!/bin/sh", '[ "$1" = --version ] && exec "$REAL" "$1"']
        lines += ['case "$*" in *--specialize*) echo $$ >>variants; exec "$REAL" "$@";; esac', "echo $$ >>runs", before]
        wrapper = self.write("wrapper", "\n".join([*lines, '"$REAL" "$@" || exit', after, ""]))
        wrapper.chmod(0o755)
        self.env |= {"GPUSHIM_HOSTC": wrapper, "REAL": self.hostc}

    def runs(self):
        return (self.folder / "runs").read_text().split() if (self.folder / "runs").exists() else []

    def test_a_hit_starts_no_compiler_and_keeps_the_warnings(self):
        self.wrap_compiler()
        self.write("k.cu", '#warning "mind this"\n' + KERNEL)
        self.expect(1, True, "-DVALUE=1")
        self.expect(2, True, "-DVALUE=2")
        self.expect(1, False, "-DVALUE=1")
        self.assertRegex(self.call(CLIENT, "k.cu", "-DVALUE=2").stderr, "warnings: .*mind this")
        self.assertEqual(len(self.runs()), 2)

    def test_another_compiler_at_the_same_path_is_noticed(self):
        self.wrap_compiler(before=": a")
        self.expect(1, True, "-DVALUE=1")
        before = (self.folder / "wrapper").stat()
        self.wrap_compiler(before=": b")
        os.utime(self.folder / "wrapper", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.expect(1, True, "-DVALUE=1")

    def test_an_update_of_the_compilers_libraries_is_noticed(self):
        self.write("main.c", f'#include <unistd.h>\nint main(int n, char** v) {{ execv("{self.hostc}", v); }}')
        for version, fresh in ((1, True), (1, False), (2, True)):
            if fresh:
                self.call("cc", "-shared", "-o", "libLLVM-mock.so", self.write("mock.c", f"int version = {version};"))
            if not (self.folder / "starter").exists():
                link = ["-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-lLLVM-mock"]
                self.call("cc", "main.c", "-o", "starter", *link)
            self.expect(1, fresh, "-DVALUE=1", GPUSHIM_HOSTC=self.folder / "starter")

    def test_edited_and_shadowing_headers_are_noticed(self):
        self.write("k.cu", '#include "outer.h"\n' + KERNEL)
        self.write("late/outer.h", "#include <sub/inner.h>\n")
        inner = self.write("late/sub/inner.h", "#define VALUE 1\n")
        folders = ("-Iearly", "-Ilate")
        self.expect(1, True, *folders)
        before = inner.stat()
        inner.write_text("#define VALUE 2\n")
        os.utime(inner, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.expect(2, True, *folders)
        shadow = self.write("early/sub/inner.h", "#define VALUE 3\n")
        self.expect(3, True, *folders)
        shadow.unlink()
        inner.touch()
        self.expect(2, False, *folders)

    def test_a_header_that_changes_during_the_compile_leaves_no_entry(self):
        self.write("k.cu", '#include "value.h"\n' + KERNEL)
        self.write("value.h", "#define VALUE 1\n")
        self.wrap_compiler("sleep 0.02; echo '#define VALUE 2' >value.h", "echo '#define VALUE 1' >value.h")
        self.expect(2, True)
        self.expect(2, True)

    def test_of_64_that_start_together_one_compiles(self):
        self.wrap_compiler()
        processes = [self.start(CLIENT, "k.cu", "-DVALUE=7") for _ in range(64)]
        self.assertEqual({self.finish(process).stdout for process in processes}, {"7"})
        self.assertEqual(len(self.runs()), 1)

    def test_when_the_one_that_compiles_dies_another_takes_over(self):
        self.wrap_compiler('[ -z "$HANG" ] || exec sleep 100')
        first = self.start(CLIENT, "k.cu", "-DVALUE=7", HANG=1)
        wait_until(self.runs)
        others = [self.start(CLIENT, "k.cu", "-DVALUE=7") for _ in range(8)]
        time.sleep(0.3)
        first.kill()
        self.finish(first, -signal.SIGKILL)
        self.assertEqual({self.finish(process).stdout for process in others}, {"7"})
        os.kill(int(self.runs()[0]), signal.SIGKILL)
        self.assertEqual(len(self.runs()), 2)

    def test_nobody_waits_for_ever_on_one_that_hangs(self):
        self.wrap_compiler('[ -z "$HANG" ] || exec sleep 100')
        first = self.start(CLIENT, "k.cu", "-DVALUE=7", HANG=1)
        wait_until(self.runs)
        self.expect(7, True, "-DVALUE=7")
        self.assertIsNone(first.poll())
        os.kill(int(self.runs()[0]), signal.SIGKILL)
        self.finish(first, 1)
        self.expect(7, False, "-DVALUE=7")

    def test_a_failed_compile_fails_everybody_and_leaves_nothing(self):
        for process in [self.start(CLIENT, "k.cu") for _ in range(4)]:
            self.assertIn("VALUE", self.finish(process, 1).stderr)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_block_size_variants_are_cached(self):
        self.wrap_compiler()
        for _ in range(2):
            self.assertEqual(self.call(CLIENT, "k.cu", "-DVALUE=7", CLIENT_UNTIL="specialised").stdout, "7")
            self.assertEqual(len((self.folder / "variants").read_text().split()), 1)


class WithNvrtc(CacheCase):
    """The fake driver stands in for the GPU. NVRTC is real, and quicker than the host compiler."""

    def setUp(self):
        super().setUp()
        self.write("k.cu", "#ifndef VALUE\n#define VALUE 0\n#endif\n" + KERNEL)
        self.env |= {
            "GPUSHIM_BACKEND": "cuda",
            "GPUSHIM_CUDA_DRIVER": tap.need("TEST_FAKE_DRIVER"),
            "GPUSHIM_NVRTC": tap.need("TEST_NVRTC_13"),
        }

    def add(self, *options, **env):
        before = self.entries()
        self.assertTrue(self.compiles(*options, **env))
        return max(self.entries() - before, key=os.path.getsize)

    def test_a_hit_does_not_load_it(self):
        on_path = {"GPUSHIM_NVRTC": None, "LD_LIBRARY_PATH": tap.need("TEST_NVRTC_13").parent}
        self.assertIn("NVRTC is in memory", self.call(CLIENT, "k.cu", **on_path).stderr)
        for env in (on_path, {}):
            self.assertNotIn("NVRTC is in memory", self.call(CLIENT, "k.cu", **env).stderr)

    def test_the_key_has_the_architecture_the_compiler_and_the_options(self):
        cases = [({}, []), ({"FAKE_CUDA_ARCH": 86}, []), ({"GPUSHIM_NVRTC": tap.need("TEST_NVRTC_12")}, [])]
        options = ["-DA", "-DA=2", "-UA", "-Ia", "--std=c++20", "--fast-math", "--kernel=answer", "--nvrtc=-lineinfo"]
        cases += [({}, [option]) for option in options] + [({}, ["-DA", "-UA"]), ({}, ["-UA", "-DA"])]
        for fresh in (True, False):
            self.assertEqual([self.compiles(*words, **env) for env, words in cases], [fresh] * len(cases))

    def test_what_cannot_be_known_beforehand_is_compiled_every_time(self):
        self.write("one.h", "")
        quote = "#define QUOTE(x) #x\n#include QUOTE(one.h)\n"
        for line in ("__device__ char when[] = __TIME__;\n", quote):
            self.write("k.cu", line + KERNEL)
            self.assertEqual([self.compiles("-DVALUE=1") for _ in range(2)], [True, True], line)

    def test_the_toolkits_headers_do_not_stop_caching(self):
        self.write("k.cu", "#include <cuda_fp16.h>\n#include <cuda/std/type_traits>\n" + KERNEL)
        toolkit = tap.need("TEST_NVRTC_13").parent.parent / "include"
        for options in ([], [f"-I{toolkit}", f"-I{toolkit}/cccl"]):
            self.assertEqual([self.compiles("-DVALUE=1", *options) for _ in range(2)], [True, False], options)

    def test_damaged_entries_are_rebuilt(self):
        other = self.add("-DVALUE=1").read_bytes()
        entry = self.add()
        good = entry.read_bytes()
        middle = len(good) // 2
        flipped = good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]
        for bad in (b"", good[:middle], good + b"\0", flipped, other):
            entry.write_bytes(bad)
            self.assertTrue(self.compiles())
            self.assertEqual(entry.read_bytes(), good)

    def test_the_folder_is_private_and_one_that_is_not_is_never_read(self):
        self.cache = self.folder / "base/gpushim"
        self.env |= {"GPUSHIM_CACHE_DIR": None, "XDG_CACHE_HOME": self.cache.parent}
        entry = self.add()
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in (self.cache, entry)], [0o700, 0o600])
        for mode in (0o770, 0o1777):
            self.cache.chmod(mode)
            finished = self.call(CLIENT, "k.cu")
            self.assertTrue(compiled(finished))
            self.assertIn("other users can write", finished.stderr)
        self.cache.chmod(0o755)
        self.assertFalse(self.compiles())
        entry.chmod(0o666)
        self.assertTrue(self.compiles())

    def test_a_folder_of_another_user_is_never_read(self):
        if os.geteuid() != 0:
            self.skipTest("only root can give a folder away")
        self.add()
        os.chown(self.cache, 12345, -1)
        self.assertTrue(self.compiles())

    def test_having_nowhere_to_write_costs_only_time(self):
        nowhere = {"GPUSHIM_CACHE_DIR": None, "XDG_CACHE_HOME": None, "HOME": None}
        for env in ({"GPUSHIM_CACHE_DIR": "k.cu/cache"}, {"GPUSHIM_CACHE_SIZE": 0}, nowhere):
            self.assertTrue(self.compiles(**env))
        self.assertFalse(self.cache.exists())
        # A coverage build would pass the limit itself when it writes its counts.
        self.assertTrue(compiled(self.call("sh", "-c", 'ulimit -f 1; exec "$0" k.cu', CLIENT, GCOV_PREFIX="/dev/null")))

    def test_a_full_or_read_only_disk_costs_only_time(self):
        self.cache.mkdir()
        script = """mount -t tmpfs -o size=64k,mode=700 none cache && "$0" k.cu || exit
            cat /dev/zero >cache/filler 2>/dev/null; "$0" k.cu -DVALUE=1 || exit
            mount -o remount,ro cache && "$0" k.cu -DVALUE=2 && "$0" k.cu && ls cache"""
        finished = self.call_with_own_mounts(script, CLIENT)
        self.assertEqual((finished.stderr.count("\ncompiled "), finished.stderr.count("\nfound ")), (3, 1))
        self.assertNotIn("claim", finished.stdout)

    def test_the_size_is_capped_and_the_oldest_go_first(self):
        self.env["GPUSHIM_CACHE_SIZE"] = "48K"
        self.cache.mkdir(0o700)
        mine = self.write("cache/0123456789abcdef0123456789abcdef", "x" * 100_000)
        added = []
        for value in range(16):
            added.append(self.add(f"-DVALUE={value}"))
            self.assertLessEqual(sum(map(os.path.getsize, self.entries())), 48 * 1024)
        kept = [entry for entry in added if entry.exists()]
        self.assertTrue(2 < len(kept) < len(added))
        self.assertEqual(kept, added[-len(kept) :])
        self.assertTrue(mine.exists())

    def test_a_use_makes_an_entry_young(self):
        entry = self.add()
        os.utime(entry, (0, 0))
        self.assertFalse(self.compiles())
        self.assertGreater(entry.stat().st_mtime, time.time() - 600)

    def test_a_size_that_is_not_understood_is_an_error(self):
        for size in ("lots", "-1", "5T", "99999999999999999999"):
            self.assertIn("valid values", self.call(CLIENT, "k.cu", status=1, GPUSHIM_CACHE_SIZE=size).stderr)

    def test_the_command_shows_and_clears_it(self):
        command = tap.need("TEST_COMMAND")
        self.assertIn(f"{self.cache}\n  0 entries", self.call(command, "cache").stdout)
        self.call(command, "cache", "clear")
        self.assertFalse(self.cache.exists())
        self.add()
        mine = self.write("cache/notes.txt", "mine")
        self.assertIn(f"{len(self.entries())} entries", self.call(command, "cache").stdout)
        self.call(command, "cache", "clear")
        self.assertEqual(list(self.cache.iterdir()), [mine])
        self.assertTrue(self.compiles())


if __name__ == "__main__":
    tap.main()
