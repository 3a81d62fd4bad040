"""With every compiler, files as people save them pack to the same bytes as clean ones."""

import os

import tap

COMMAND = tap.need("TEST_COMMAND")
MARK = b"\xef\xbb\xbf"
HEADER = b"// more\n#define ONE \\\n  1\n+ ONE * __LINE__ // \n#undef ONE\n"
FORMS = [
    lambda text: MARK + text,
    lambda text: text.replace(b"\n", b"\r\n"),
    lambda text: text.replace(b"\n", b"\r"),
    lambda text: text.replace(b"\n", b" \t\n"),
    lambda text: text.replace(b"// ", b"// caf\xe9 "),
    lambda text: text[:-1],
    lambda text: text + b"\\",
    lambda text: text + b"\\\n",
    lambda text: text + b"\x1a",
    lambda text: text + b"\0",
    lambda text: MARK + text.replace(b"\n", b" \r\n") + b"\x1a\r\n",
]


class Pack(tap.Case):
    def pack(self, target, env, status=0):
        return self.call(COMMAND, "pack", self.source, "-o", "k.bundle", "--target", target, status=status, **env)

    def check(self, target, **env):
        place = 'it\'s "é" \\n/'
        includes = "".join(f'#include "é {i}.h"\n' for i in range(len(FORMS)))
        source = f"// sum\n__global__ void k(int* out) {{ *out = __LINE__\n{includes}; }}\n".encode()
        bundles = []
        for forms in ([bytes] * len(FORMS), FORMS):
            self.source = self.write(place + "my k.cu", forms[-1](source))
            for i, form in enumerate(forms):
                self.write(f"{place}é {i}.h", form(HEADER))
            self.pack(target, env)
            bundles.append((self.folder / "k.bundle").read_bytes())
        self.assertEqual(*bundles)
        for encoding in ("utf-16", "utf-16-be"):
            self.write(place + "é 0.h", HEADER.decode().encode(encoding))
            self.assertRegex(self.pack(target, env, status=1).stderr, " 0.h.*UTF-16")

    def test_nvrtc_12(self):
        self.check("sm_80,compute_80", GPUSHIM_NVRTC=tap.need("TEST_NVRTC_12"))

    def test_nvrtc_13(self):
        self.check("sm_80,compute_80", GPUSHIM_NVRTC=tap.need("TEST_NVRTC_13"))

    def test_rocm_5(self):
        self.check("gfx90a", GPUSHIM_HIP_RUNTIME=tap.need("TEST_ROCM_5"))

    def test_rocm_6(self):
        runtime = tap.need("TEST_ROCM_6")
        path = os.pathsep.join(filter(None, [str(runtime.parent), os.environ.get("LD_LIBRARY_PATH")]))
        self.check("gfx90a", GPUSHIM_HIP_RUNTIME=runtime, LD_LIBRARY_PATH=path)

    def test_host(self):
        self.check("host", GPUSHIM_HOSTC=tap.need("GPUSHIM_HOSTC"))


if __name__ == "__main__":
    tap.main()
