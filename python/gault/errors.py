"""What can go wrong. The messages are the library's own wherever it has one."""

from typing import Any


class Error(Exception):
    """Any failure of gault. A plain one is a bug of the library, and ends that world's use."""


class InvalidValueError(Error, ValueError):
    """An argument, or a key of a scene, has a value that cannot be used."""


class NotFoundError(Error, KeyError):
    """Nothing has that name."""

    # KeyError would put the message in quotes.
    __str__ = Exception.__str__


class InvalidCallError(Error):
    """The call makes no sense for that object, or at this point."""


class ClosedError(InvalidCallError):
    """The world or the batch has been closed."""


class FileError(Error, OSError):
    """A file cannot be read or written, or its content is malformed."""


class InvalidStateError(Error, ValueError):
    """A saved state is damaged, foreign or from a newer release."""


class LimitError(Error):
    """A stated limit would be passed."""


class DivergedError(Error):
    """Numbers left the finite range, or a step passed a limit. A reset or a restore revives it."""


class BatchError(Error):
    """Some worlds of a batch failed, and the others stepped. `errors` goes by their indices."""

    def __init__(self, errors: dict[int, Error]) -> None:
        index, first = next(iter(errors.items()))
        others = f" (and {len(errors) - 1} more failed)" if len(errors) > 1 else ""
        super().__init__(f"world {index}: {first}{others}")
        self.errors = errors

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.errors,)


class SimulationWarning(UserWarning):
    """The run goes on, but perhaps not as you meant."""
