"""The table of calls is whole, and its ways agree."""

import re
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]


class Calls(tap.Case):
    def setUp(self):
        super().setUp()
        self.bench = tap.need("TEST_BENCH")
        self.rows = [line.split("\t") for line in self.call(self.bench, "--list").stdout.splitlines()]

    def test_every_export_has_a_row_with_a_peer_or_a_reason(self):
        symbols = self.call("nm", "-D", "--defined-only", tap.need("TEST_LIBRARY")).stdout
        exported = set(re.findall(r" T gpushim_(\w+)", symbols))
        self.assertIn("launch", exported)
        self.assertEqual({word for name, _ in self.rows for word in name.split(":")[0].split()}, exported)
        self.assertEqual([name for name, peer in self.rows if not peer], [])

    def test_the_languages_agree_on_the_host(self):
        tap.need("GPUSHIM_HOSTC")
        kernels = ROOT / "tools/bench/calls/kernels.cu"
        self.call(tap.need("TEST_COMMAND"), "pack", kernels, "-o", "k.bundle", "--target=host")
        output = self.call(self.bench, f"--kernels={kernels}", "--image=k.bundle", "--seconds=0").stdout
        # The host has no driver to find a symbol in.
        self.assertIn(f"checked: {len(self.rows) - 1}\nskipped: 1\n", output)


if __name__ == "__main__":
    tap.main()
