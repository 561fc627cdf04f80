"""Owning what the library made, so that no thread can free it under another."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any

from .capi import check, ffi
from .errors import ClosedError


def create(kind: str, make: Callable[..., int], *arguments: Any, free: Callable[..., int]) -> Any:
    """A pointer to a new object, which is freed with the last reference to the pointer."""
    made = ffi.new(f"{kind} **")
    check(make(*arguments, made))
    return ffi.gc(made[0], free)


# Its release is in C, where a KeyboardInterrupt cannot come between a block's end and it.
_RLock: Any = type(threading.RLock())


class Handle(_RLock):  # type: ignore[misc]
    """`with handle as pointer` waits for this thread's turn with the object. It may be nested."""

    def __new__(cls, noun: str, pointer: Any) -> Any:
        return super().__new__(cls)

    def __init__(self, noun: str, pointer: Any) -> None:
        self.has_threads = False
        self._noun = noun
        self._pointer = pointer
        self._why_closed = "is closed"
        # The next in line holds this, or a thread that steps in a loop would never let it in.
        self._line = threading.Lock()
        _HANDLES.add(self)

    def __enter__(self) -> Any:
        self._open_pointer()
        is_nested = self._is_owned()
        try:
            if is_nested:
                self.acquire()
            else:
                with self._line:
                    self.acquire()
            return self._open_pointer()
        except BaseException:
            if self._is_owned():
                self.release()
            raise

    def _open_pointer(self) -> Any:
        pointer = self._pointer
        if pointer is None:
            raise ClosedError(f"the {self._noun} {self._why_closed}")
        return pointer

    @property
    def closed(self) -> bool:
        return self._pointer is None

    def close(self) -> None:
        with contextlib.suppress(ClosedError), self:
            self._pointer = None

    def _survive_fork(self) -> None:
        """Only the forking thread goes on, so what needs another can never be used or freed."""
        self._line = threading.Lock()
        is_free = self.acquire(blocking=False)
        if is_free:
            self.release()
        if not self.closed and (self.has_threads or not is_free):
            ffi.gc(self._pointer, None)
            self._pointer = None
            self._why_closed = "needs threads that a fork left behind; make it in this process"


_HANDLES: weakref.WeakSet[Handle] = weakref.WeakSet()


def _after_fork() -> None:
    for handle in list(_HANDLES):
        handle._survive_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
