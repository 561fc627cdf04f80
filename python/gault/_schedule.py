"""The steps and the rows of a run, which are those of `gault run`."""

import math
from collections.abc import Iterator

from .errors import InvalidValueError

# A difference of less than this share of a step is rounding.
_ROUNDING = 1e-6


def schedule(duration: float, step: float, interval: float | None) -> Iterator[tuple[float, bool]]:
    """The length of each step, and whether a row comes before it. One more follows the last."""
    if not 0 <= duration / step < 2**53:
        raise InvalidValueError(f"duration is {duration}; it must be zero or a positive time")
    if interval is not None and not interval > 0:
        raise InvalidValueError(f"interval is {interval}; it must be positive")
    steps = math.ceil(duration / step - _ROUNDING)
    steps_per_row = 1.0 if interval is None else max(interval / step, 1.0)
    rest = duration - (steps - 1) * step
    last_step = rest if rest < step * (1 - _ROUNDING) else step
    last_row = -1
    for done in range(steps):
        row = int((done + _ROUNDING) / steps_per_row)
        yield last_step if done + 1 == steps else step, row > last_row
        last_row = row
