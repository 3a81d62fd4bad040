"""Follows each page as a reader would: saves its files, types its commands and compares what they print.

TEST_KEEP=FOLDER keeps the installation and the programs there. TEST_KEPT=FOLDER runs those again and builds nothing,
so that the folder can be taken to a node that has a GPU and no compilers.
"""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import installation
import manual
import tap

KEEP, KEPT = os.environ.get("TEST_KEEP"), os.environ.get("TEST_KEPT")
# Open MPI 4 and 5 otherwise refuse root, and more ranks than cores.
MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def commands(console):
    """Each command of a console block, with the output that is shown after it."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", console.text, re.MULTILINE)


def starts_a_program(command):
    return re.match(r"(\w+=\S+ |mpirun -n \d+ )*\./", command)


class Programs(tap.Case):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="gpushim-")
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(KEPT or KEEP or scratch.name).resolve()
        cls.prefix = cls.home / "prefix"
        if not KEPT:
            cls.home.mkdir(exist_ok=True)
            shutil.rmtree(cls.prefix, ignore_errors=True)
            installation.install(cls.prefix)

    def setUp(self):
        super().setUp()
        if not KEPT:
            tap.need("GPUSHIM_HOSTC")
        libraries = [str(installation.library(self.prefix).parent), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        self.env |= installation.environment(self.prefix) | MPI
        self.env |= {"LD_LIBRARY_PATH": ":".join(libraries), "GPUSHIM_BACKEND": os.environ.get("GPUSHIM_BACKEND")}

    def has_gpu(self):
        return json.loads(self.call("gpushim", "info", "--json").stdout)["backend"] != "host"

    def follow(self, page, console):
        needs = set(console.settings.get("needs", "").split(","))
        folder = self.home / page.stem
        folder.mkdir(exist_ok=True)
        for block in manual.blocks(page):
            if "file" in block.settings:
                (folder / block.settings["file"]).write_text(block.text)
        steps = [step for step in commands(console) if not KEPT or starts_a_program(step[0])]
        if not steps:
            self.assertTrue(KEPT, "the block has no command")
            self.skipTest("it starts no kept program")
        if "nvrtc" in needs and not KEPT:
            tap.need("TEST_NVRTC_13")
        for program in needs & {word for command, _ in steps for word in command.split()}:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")
        for command, shown in steps:
            if "gpu" in needs and starts_a_program(command) and not self.has_gpu():
                self.skipTest("it was built, and running it needs a GPU")
            printed = self.call("bash", "-eo", "pipefail", "-c", f"exec 2>&1; {command}", cwd=folder).stdout
            if "mpirun" in command:
                printed = re.sub(r"(?ms)^-{70,}$.*?^-{70,}$", "", printed)  # Open MPI's notices
            if shown:
                pattern = ".*".join(re.escape(piece) for piece in shown.strip().split("…"))
                self.assertRegex(printed.strip(), rf"(?s)\A{pattern}\Z", command)

    def compile_kernel(self, block):
        if KEPT:
            self.skipTest("it starts no kept program")
        self.call("gpushim", "pack", self.write("kernel.cu", block.text), "-o", "kernel.bundle", "--target=host")


def add_case(block, body):
    """Cases run in the order of their names, which is the order on the page."""
    page, line = block.place.rsplit(":", 1)
    setattr(Programs, f"test_{Path(page).stem.replace('-', '_')}_line_{int(line):03}", body)


for each_page in manual.PAGES:
    for each in manual.blocks(each_page):
        if each.language == "console":
            add_case(each, lambda self, page=each_page, block=each: self.follow(page, block))
        elif each.language == "cuda" and not each.settings:
            add_case(each, lambda self, block=each: self.compile_kernel(block))

if __name__ == "__main__":
    tap.main()
