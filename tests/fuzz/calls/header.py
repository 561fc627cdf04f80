"""The C API as `gault.h` declares it, so that a new function is fuzzed without a word here."""

import re
from functools import cache
from typing import NamedTuple

import cffi
from _cffi_backend import new_array_type, new_pointer_type
from watch import BUILT, ROOT

_text = (ROOT / "include/gault.h").read_text()
_text = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif", "", _text, flags=re.DOTALL)
_text = re.sub(r"(?m)//.*|^#(?!define \w+ \d+$).*", "", _text)
ffi = cffi.FFI()
ffi.cdef(_text)
lib = ffi.dlopen(str(BUILT / "libgault.so"))


class Slot(NamedTuple):
    """An argument or a field."""

    name: str
    type: object
    is_const: bool = True


def _arguments(name, listed):
    types = ffi.typeof(getattr(lib, f"gault_{name}")).args
    pairs = zip(listed.split(","), types, strict=True)
    return [Slot(re.findall(r"\w+", it)[-1], kind, "const " in it) for it, kind in pairs]


FUNCTIONS = {
    name: _arguments(name, listed)
    for name, listed in re.findall(r"gault_status\s+gault_(\w+)\(([^)]*)\);", _text)
}


# Parsing a type's name is slow, and each case would do it anew.
for _name in ["char", "char[]", "double[]", "size_t *", "gault_signal_id[]", "gault_world **"]:
    ffi.typeof(_name)
for _name in ["body_state", "soil_def", "simulation_def", "statistics", "signal_info"]:
    ffi.typeof(f"gault_{_name} *")
pointer_to = new_pointer_type


def array_of(kind):
    return new_array_type(pointer_to(kind), None)


def noun(kind):
    return kind.cname.removeprefix("struct ").removeprefix("gault_")


def is_opaque(kind):
    return kind.kind == "struct" and kind.fields is None


@cache
def doubles(kind):
    """Where they are in a value of that type, counted in doubles."""
    if kind.kind == "array":
        step = ffi.sizeof(kind.item) // 8
        return [at * step + inner for at in range(kind.length) for inner in doubles(kind.item)]
    if kind.kind == "struct":
        return [it.offset // 8 + inner for _, it in kind.fields for inner in doubles(it.type)]
    return [0] if kind.cname == "double" else []


def show(value):
    if not isinstance(value, ffi.CData):
        return value if not isinstance(value, list) else [show(it) for it in value[:4]]
    kind = ffi.typeof(value)
    if kind.cname == "char[]":
        return ffi.string(value)[:100]
    if kind.kind == "struct":
        return {name: show(getattr(value, name)) for name, _ in kind.fields}
    return [show(it) for it in value] if kind.kind == "array" else "&" if value else None
