"""The raw Fortran interfaces against the library's exports, and against what the C compiler makes of the headers."""

import re
from pathlib import Path

import tap

INCLUDE = Path(__file__).resolve().parents[2] / "include"


class Abi(tap.Case):
    def setUp(self):
        super().setUp()
        self.source = tap.need("TEST_FORTRAN_SOURCE").read_text()
        self.header = self.call("cc", "-E", "-P", INCLUDE / "gpushim/gpushim.h").stdout

    def test_every_export_has_an_interface(self):
        symbols = self.call("nm", "-D", "--defined-only", tap.need("TEST_LIBRARY")).stdout
        exported = set(re.findall(r" T (gpushim_\w+)", symbols))
        self.assertIn("gpushim_launch", exported)
        self.assertEqual(set(re.findall(r'bind\(C,[ &\n]*name="(gpushim_\w+)"', self.source)), exported)

    def test_every_function_is_declared_as_in_c(self):
        """gfortran writes the prototypes that it will call; they must pass the same things in the same way."""
        raw = self.write("raw.f90", self.source[: self.source.index("end module gpushim_c")] + "end")
        theirs = self.call("gfortran", "-fsyntax-only", "-fc-prototypes", raw).stdout
        calls = re.findall(r"^([\w *]+?) ?(gpushim_\w+) \((.*)\);", theirs, re.MULTILINE)
        self.assertGreater(len(calls), 80)
        # gfortran gives bind(C) structs their Fortran names, and writes a c_funptr as `int (*name)()`.
        checks = [
            f"using {name}_t = {result}({parameters});\nstatic_assert(alike({name}, ({name}_t*)nullptr));"
            for result, name, parameters in calls
        ]
        program = """#include <gpushim/gpushim.h>
            #include <type_traits>
            #define _Bool bool
            using c_gpushim_kernel_args = gpushim_kernel_args;
            template <class T> constexpr int way = std::is_pointer_v<T> ? 1 : std::is_floating_point_v<T> ? 2 : 3;
            template <class T> constexpr int code = way<T> * 1000 + sizeof(T);
            template <> constexpr int code<void> = 0;
            template <class R, class... A, class S, class... B> constexpr bool alike(R (*)(A...), S (*)(B...)) {
              return code<R> == code<S> && ((code<A> == code<B>) && ...);
            }\n"""
        self.call("c++", "-std=c++17", "-fsyntax-only", "-I", INCLUDE, self.write("a.cpp", program + "\n".join(checks)))

    def test_constants_and_layouts_are_those_of_c(self):
        constants = sorted(set(re.findall(r"\bGPUSHIM_\w+", self.header)))
        structs = re.findall(r"typedef struct \{([^}]*)\} (gpushim_\w+);", self.header)
        self.assertIn("GPUSHIM_ERROR_INTERNAL", constants)
        self.assertIn("gpushim_field_info", [name for _, name in structs])
        pairs = [(name, name) for name in constants]
        variables = []
        for index, (body, name) in enumerate(structs):
            v = f"v{index}"
            variables.append(f"type({'c_' if name == 'gpushim_kernel_args' else ''}{name}), target :: {v}")
            pairs.append((f"sizeof({name})", f"c_sizeof({v})"))
            for member in re.findall(r"(\w+)(?:\[\d+\])?[,;]", body):
                offset = f"transfer(c_loc({v}%{member}), 0_8) - transfer(c_loc({v}), 0_8)"
                pairs.append((f"offsetof({name}, {member})", offset))
                pairs.append((f"sizeof((({name}*)0)->{member})", f"c_sizeof({v}%{member})"))

        prints = "".join(f'printf("%s %ld\\n", "{c}", (long){c});\n' for c, _ in pairs)
        self.write("c.c", f"#include <gpushim/gpushim.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n")
        lines = ["use iso_c_binding", "use gpushim", "implicit none", *variables]
        lines += [f'print "(a, 1x, i0)", "{c}", &\n{fortran}' for c, fortran in pairs]
        self.write("f.f90", "\n".join([*lines, "end\n"]))
        self.call("cc", "-I", INCLUDE, "c.c", "-o", "c")
        self.call("gfortran", "-I", tap.need("TEST_FORTRAN_MODULES"), "f.f90", "-o", "f")
        self.assertEqual(self.call("./f").stdout, self.call("./c").stdout)


if __name__ == "__main__":
    tap.main()
