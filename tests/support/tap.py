"""What the Python tests share. They report each case in TAP, so that Meson counts it and its skips."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


class Case(unittest.TestCase):
    """A test with a folder and a cache of its own, on the host back end."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="gpushim-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.cache = self.folder / "cache"
        self.env = os.environ | {"GPUSHIM_BACKEND": "host", "GPUSHIM_CACHE_DIR": self.cache}

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def start(self, *command, cwd=None, **env):
        """Keywords are environment variables, and None removes one."""
        env = {name: str(value) for name, value in (self.env | env).items() if value is not None}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
        return subprocess.Popen([str(word) for word in command], cwd=cwd or self.folder, env=env, **pipes)

    def finish(self, process, status=0):
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, f"{process.args}\n{output}\n{errors}")
        return subprocess.CompletedProcess(process.args, status, output, errors)

    def call(self, *command, status=0, **keywords):
        return self.finish(self.start(*command, **keywords), status)

    def call_with_own_mounts(self, script, *arguments, **env):
        if subprocess.run("unshare -rm true", shell=True, capture_output=True, check=False).returncode != 0:
            self.skipTest("cannot make a mount namespace")
        return self.call("unshare", "-rm", "sh", "-c", script, *arguments, **env)


def need(variable):
    """A path that the build passes in. Without it, the test is skipped."""
    path = os.environ.get(variable, "")
    if not os.path.exists(path):
        raise unittest.SkipTest(f"{variable} names no file in this build")
    return Path(path)


class Result(unittest.TextTestResult):
    def startTest(self, test):
        super().startTest(test)
        self.before = len(self.failures) + len(self.errors), len(self.skipped)

    def stopTest(self, test):
        super().stopTest(test)
        failed = len(self.failures) + len(self.errors) > self.before[0]
        skip = f" # SKIP {self.skipped[-1][1]}" if len(self.skipped) > self.before[1] and not failed else ""
        print(
            f"{'not ok' if failed else 'ok'} {self.testsRun} - {test.id().removeprefix('__main__.')}{skip}", flush=True
        )


def main():
    result = unittest.main(testRunner=unittest.TextTestRunner(resultclass=Result, verbosity=0), exit=False).result
    print(f"1..{result.testsRun}")
    sys.exit(0 if result.wasSuccessful() else 1)
