"""An installation of the build, outside the checkout, and the environment in which a user would work with it."""

import os
import subprocess
import tempfile
from pathlib import Path

import tap


def install(prefix):
    """It is made elsewhere and then moved, as users may do."""
    with tempfile.TemporaryDirectory(dir=prefix.parent) as first:
        command = ["meson", "install", "-C", tap.need("TEST_BUILD"), "--no-rebuild", "--quiet", "--destdir", first]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return Path(first + os.environ["TEST_PREFIX"]).rename(prefix)


def library(prefix):
    return next(prefix.rglob("libgpushim.so"))


def environment(prefix):
    own_compiler = any(prefix.rglob("gpushim-hostc"))
    return {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": library(prefix).parent / "pkgconfig",
        "CMAKE_PREFIX_PATH": prefix,
        "GPUSHIM_HOSTC": None if own_compiler else os.environ.get("GPUSHIM_HOSTC"),
    }
