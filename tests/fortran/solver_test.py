"""examples/heat under mpirun, on whatever back end the node has."""

import os
import re

import tap


class Solver(tap.Case):
    def setUp(self):
        super().setUp()
        self.env["GPUSHIM_BACKEND"] = None
        self.env["LSAN_OPTIONS"] = "detect_leaks=0"  # Open MPI keeps memory in plug-ins that it has closed
        tap.need("GPUSHIM_HOSTC")

    def solve(self, ranks, *arguments, binding=(), status=0):
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", *binding, "-n", ranks]
        return self.call(*launcher, tap.need("TEST_SOLVER"), *arguments, status=status)

    def last(self, name, done):
        return re.findall(rf"{name} +(\S+)", done.stdout)[-1]

    def test_the_field_and_its_picture_do_not_depend_on_the_ranks(self):
        results = set()
        for ranks in (1, 2, 4):
            done = self.solve(ranks, 30, 103)  # 30 planes do not divide by 4
            self.assertEqual(len(re.findall("^step", done.stdout, re.MULTILINE)), 5)
            results.add(
                (self.last("checksum", done), self.last("error", done), (self.folder / "heat.ppm").read_bytes())
            )
        self.assertEqual(len(results), 1)
        picture = results.pop()[2]
        self.assertTrue(picture.startswith(b"P6 510 510 255\n"))
        self.assertEqual(len(picture), 15 + 3 * 510**2)
        self.assertGreater(len(set(picture)), 100)

    def test_it_approaches_the_analytic_solution_at_second_order(self):
        coarse = float(self.last("error", self.solve(2, 19, 40)))
        fine = float(self.last("error", self.solve(2, 39, 160)))
        self.assertLess(fine, 1e-3)
        self.assertAlmostEqual(coarse / fine, 4, delta=0.2)

    def test_ranks_share_the_cores(self):
        self.env["GPUSHIM_BACKEND"] = "host"
        done = self.solve(2, 8, 1, binding=["--bind-to", "none"])
        threads = [int(count) for count in re.findall(r"(\d+) processors", done.stdout)]
        self.assertEqual(len(threads), 2)
        self.assertLessEqual(sum(threads), max(len(os.sched_getaffinity(0)), 2))

    def test_a_bad_size_is_explained(self):
        self.assertIn("argument 1 must be a whole number", self.solve(1, "many", status=2).stderr)


if __name__ == "__main__":
    tap.main()
