"""Python's values as the one-line TOML that an override takes."""

import json
import numbers
import os
from collections.abc import Mapping, Sequence

import numpy as np


def inline(key: str, value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, str):
        # TOML has JSON's escapes, and forbids one more character.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pair(f"{key}.", *item) for item in value.items()) + "}"
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return "[" + ", ".join(inline(key, item) for item in value) + "]"
    raise TypeError(
        f"{key} is {value!r}; a scene holds only numbers, text, booleans, lists and dicts"
    )


def document(tables: Mapping[str, object]) -> str:
    return "".join(_pair("", *item) + "\n" for item in tables.items())


def _pair(above: str, key: object, value: object) -> str:
    return f"{inline(above, str(key))} = {inline(f'{above}{key}', value)}"
