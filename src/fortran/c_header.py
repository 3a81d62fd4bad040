"""Turn the declarations of gpushim's C headers into the Fortran module gpushim_c."""

import re
from collections.abc import Iterator

NUMBERS = {
    "bool": "logical(c_bool)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "int": "integer(c_int)",
    "size_t": "integer(c_size_t)",
    "ptrdiff_t": "integer(c_ptrdiff_t)",
    **{f"{sign}int{bits}_t": f"integer(c_int{bits}_t)" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
# The friendly layer has its own type of this name.
RENAMED = {"gpushim_kernel_args": "c_gpushim_kernel_args"}
DEFAULTS = {("gpushim_dim3", "y"): " = 1", ("gpushim_dim3", "z"): " = 1", ("gpushim_shape", "shared_bytes"): " = 0"}
# C does not say which pointers are arrays. They are these, those with a length after them, and read-only numbers.
ARRAYS = {("gpushim_kernel_tune", "milliseconds")}


class Header:
    def __init__(self, text: str) -> None:
        self.text = re.sub(r"/\*.*?\*/|^#[^\n]*", "", text, flags=re.DOTALL | re.MULTILINE)
        self.structs = re.findall(r"typedef struct \{(.*?)\} (\w+);", self.text, re.DOTALL)
        self.types = dict(NUMBERS)
        self.types |= {name: f"type({RENAMED.get(name, name)})" for _, name in self.structs}
        self.types |= {name: "type(c_ptr)" for name in re.findall(r"typedef struct \w+\* (\w+);", self.text)}
        self.types |= {name: "type(c_funptr)" for name in re.findall(r"typedef [^;]*?\(\*(\w+)\)", self.text)}
        self.types |= {new: self.types[old] for old, new in re.findall(r"typedef (\w+) (\w+);", self.text)}

    def value_type(self, c_type: str) -> str:
        return "type(c_ptr)" if "*" in c_type else self.types[c_type]

    def constants(self) -> Iterator[str]:
        for body in re.findall(r"enum \{(.*?)\}", self.text, re.DOTALL):
            for name, value in re.findall(r"(\w+) = ([^,\s]+)", body):
                yield f"  integer(c_int32_t), parameter, public :: {name} = {int(value, 0)}"

    def derived_types(self) -> Iterator[str]:
        for body, struct in self.structs:
            name = RENAMED.get(struct, struct)
            yield f"\n  type, bind(C), public :: {name}"
            for c_type, members in re.findall(r"((?:const )?\w+\**) ([^;]+);", body):
                for member in members.split(", "):
                    declared = member.replace("[", "(").replace("]", ")") + DEFAULTS.get((struct, member), "")
                    yield f"    {self.value_type(c_type)} :: {declared}"
            yield f"  end type {name}"

    def dummy(self, c_type: str, name: str, has_length: bool) -> str:
        pointee = re.sub(r"\*( const)?$", "", c_type)
        if pointee == c_type or pointee in {"void", "const void"}:
            return f"{self.value_type(c_type)}, value, intent(in) :: {name}"
        if pointee == "const char":
            return f"character(kind=c_char), intent(in) :: {name}(*)"
        read_only = pointee.endswith("const") or (pointee.startswith("const") and "*" not in pointee)
        pointee = pointee.removeprefix("const ")
        is_struct = any(pointee == struct for _, struct in self.structs)
        is_array = has_length or (read_only and not is_struct)
        intent = "in" if read_only else "inout" if is_struct or is_array else "out"
        return f"{self.value_type(pointee)}, intent({intent}), optional :: {name}{'(*)' if is_array else ''}"

    def interfaces(self) -> Iterator[str]:
        for result, name, parameters in re.findall(r"GPUSHIM_API\s+([^(;]+?)\s+(\w+)\((.*?)\);", self.text, re.DOTALL):
            pairs = [" ".join(item.split()).rsplit(" ", 1) for item in parameters.split(",") if item != "void"]
            names = [pair[1] for pair in pairs]
            kind, suffix = ("subroutine", "") if result == "void" else ("function", " result(outcome)")
            yield f"\n  public :: c_{name}\n  interface"
            yield f'    {kind} c_{name}({", ".join(names)}){suffix} bind(C, name="{name}")'
            yield "      import\n      implicit none (type, external)"
            for (c_type, dummy), following in zip(pairs, [*names[1:], ""], strict=False):
                has_length = following.endswith(("count", "capacity")) or (name, dummy) in ARRAYS
                yield f"      {self.dummy(c_type, dummy, has_length)}"
            if result != "void":
                yield f"      {self.value_type(result)} :: outcome"
            yield f"    end {kind} c_{name}\n  end interface"


def fortran_module(c_text: str) -> str:
    header = Header(c_text)
    body = "\n".join([*header.constants(), *header.derived_types(), *header.interfaces()])
    kinds = sorted(set(re.findall(r"[(=](c_(?!gpushim)\w+)\)", body)))
    return f"""\
!> The C ABI as it stands, with c_ before each function's name. Handles are c_ptr values, and a pointer argument that
!> is left out is NULL. The C headers say what each does.
module gpushim_c
  use, intrinsic :: iso_c_binding, only: {", ".join(kinds)}
  implicit none (type, external)
  private

{body}
end module gpushim_c
"""
