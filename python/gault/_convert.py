"""Python's values to C's and back. Every layout comes from the header."""

import functools
import operator
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .capi import check, ffi
from .errors import InvalidValueError

Floats = NDArray[np.float64]
Records = NDArray[np.void]
AnyPath = str | os.PathLike[str]

_SCALARS = {"double": "f8", "int32_t": "i4", "uint32_t": "u4", "uint64_t": "u8", "size_t": "uintp"}
_VECTORS = {"gault_vec2", "gault_vec3", "gault_quat"}
_BOOKKEEPING = {"struct_size", "reserved"}


def text(name: str, value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    if "\0" in value:
        raise InvalidValueError(f"{name} holds a zero character, where C would cut it short")
    # The library refuses what is not UTF-8, and says so.
    return value.encode(errors="surrogatepass")


def count(name: str, value: int) -> int:
    if not 0 <= operator.index(value) < 2**64:
        raise InvalidValueError(f"{name} is {value}; it must be a count that fits in 64 bits")
    return operator.index(value)


def floats(name: str, values: ArrayLike, shape: tuple[int, ...], *, fill: bool = False) -> Floats:
    """A private copy of `values`, which has `shape`. With `fill`, one number stands for all."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InvalidValueError(f"{name} is ragged; it must have the shape {shape}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not {array.dtype.name}")
    if array.shape == shape:
        return array.astype(np.float64, order="C")
    if fill and array.ndim == 0:
        return np.full(shape, array, np.float64)
    raise InvalidValueError(f"{name} has the shape {array.shape}; it must have the shape {shape}")


def vector(name: str, values: ArrayLike, length: int) -> list[float]:
    """What cffi takes for a gault_vec2, a gault_vec3 or a gault_quat."""
    return list(floats(name, values, (length,)))


def doubles(array: Floats) -> Any:
    return ffi.from_buffer("double[]", array)


def output(kind: str, function: Callable[..., int], *arguments: Any) -> Any:
    """The result of a function whose last argument points to a `kind` that never grows."""
    result = ffi.new(f"{kind} *")
    check(function(*arguments, result))
    return result[0]


def struct(kind: str, function: Callable[..., int], *arguments: Any) -> dict[str, Any]:
    """The fields of the struct that a function fills, given a pointer and a size."""
    result = ffi.new(f"{kind} *")
    check(function(*arguments, result, ffi.sizeof(kind)))
    return _fields(result[0])


def _fields(value: Any) -> dict[str, Any]:
    names = (name for name, _ in ffi.typeof(value).fields if name not in _BOOKKEEPING)
    return {name: _plain(getattr(value, name)) for name in names}


def _plain(value: Any) -> Any:
    if not isinstance(value, ffi.CData):
        return value
    kind = ffi.typeof(value)
    if kind.kind == "array":
        if kind.item.cname == "char":
            return ffi.string(value).decode()
        return np.array([_plain(item) for item in value])
    fields = _fields(value)
    return np.array(list(fields.values())) if kind.cname in _VECTORS else fields


@functools.cache
def _dtype(kind: Any) -> np.dtype[Any]:
    if kind.kind == "primitive":
        return np.dtype(_SCALARS[kind.cname])
    if kind.kind == "array":
        is_text = kind.item.cname == "char"
        return np.dtype(f"S{kind.length}" if is_text else (_dtype(kind.item), (kind.length,)))
    if kind.cname in _VECTORS:
        return np.dtype((np.float64, (len(kind.fields),)))
    if [name for name, _ in kind.fields] == ["bits"]:
        return np.dtype(np.uint64)
    return np.dtype(
        {
            "names": [name for name, _ in kind.fields],
            "formats": [_dtype(field.type) for _, field in kind.fields],
            "offsets": [field.offset for _, field in kind.fields],
            "itemsize": ffi.sizeof(kind),
        }
    )


def listing(
    kind: str, function: Callable[..., int], *arguments: Any, grows: bool = False
) -> NDArray[Any]:
    """All that a function lists. It is given the size of an item if that `grows`."""
    size = (ffi.sizeof(kind),) if grows else ()
    length = output("size_t", function, *arguments, ffi.NULL, *size, 0)
    items = np.zeros(length, _dtype(ffi.typeof(kind)))
    if length:
        output("size_t", function, *arguments, ffi.from_buffer(f"{kind}[]", items), *size, length)
    return items


def message(function: Callable[..., int], *arguments: Any) -> str | None:
    """The text that a function lists, if it lists any."""
    length = output("size_t", function, *arguments, ffi.NULL, 0)
    if not length:
        return None
    chars = ffi.new("char[]", length)
    output("size_t", function, *arguments, chars, length)
    return str(ffi.string(chars).decode())
