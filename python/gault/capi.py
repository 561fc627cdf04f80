"""The whole C API through cffi, read from gault.h. Every call releases the GIL."""

import ctypes
import re
from typing import Any

from cffi import FFI

from . import errors
from ._files import HEADER, LIBRARY

__all__ = ["UNSET", "check", "ffi", "lib"]


def _declarations() -> str:
    """The header without what cffi cannot read: all directives but the integer constants."""
    text = HEADER.read_text(encoding="utf-8")
    text = re.sub(r"(?s)#ifdef __cplusplus.*?#endif", "", text)
    return re.sub(r"(?m)^(#(?!define \w+ \d+$)| *//).*", "", text)


def _open() -> Any:
    try:
        loaded = ctypes.CDLL(str(LIBRARY))
    except OSError as error:
        raise ImportError(
            f"cannot load {LIBRARY}: {error}. In a checkout, `make build` makes it"
        ) from None
    # Given a path, cffi would unload the library at exit, under any thread that is still in it.
    return ffi.dlopen(ffi.cast("void *", loaded._handle))


ffi: Any = FFI()
ffi.cdef(_declarations())
lib: Any = _open()

VERSION: str = ffi.string(lib.gault_version()).decode()
UNSET = -1.0

_ERRORS: dict[int, type[errors.Error]] = {
    lib.GAULT_ERROR_NULL_POINTER: errors.InvalidValueError,
    lib.GAULT_ERROR_INVALID_VALUE: errors.InvalidValueError,
    lib.GAULT_ERROR_INVALID_ID: errors.InvalidValueError,
    lib.GAULT_ERROR_NOT_FOUND: errors.NotFoundError,
    lib.GAULT_ERROR_INVALID_CALL: errors.InvalidCallError,
    lib.GAULT_ERROR_FILE: errors.FileError,
    lib.GAULT_ERROR_INVALID_STATE: errors.InvalidStateError,
    lib.GAULT_ERROR_LIMIT: errors.LimitError,
    lib.GAULT_ERROR_DIVERGED: errors.DivergedError,
    lib.GAULT_ERROR_BUFFER_TOO_SMALL: errors.InvalidValueError,
    lib.GAULT_ERROR_BUSY: errors.InvalidCallError,
}


def error_of(status: int, message: Any) -> errors.Error:
    """The exception for a gault_status and a C string."""
    return _ERRORS.get(status, errors.Error)(ffi.string(message).decode())


def check(status: int) -> None:
    """Raises this thread's last error, unless `status` is GAULT_OK."""
    if status:
        raise error_of(status, lib.gault_last_error())
