"""One case's dice, its record of calls, and its watch for a hang."""

import math
import os
import random
import signal
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"

# In seconds of the processor for one call, and of the clock for one that waits.
HANG, DEADLOCK = 30, 600
# After so many seconds of the processor, a case makes no more calls.
PATIENCE = 1.5

EXTREMES = [math.nan, math.inf, -math.inf, 0.0, -0.0, -1.0, 5e-324, 1e-300, 1e-30, 1e30, 1e308]
NUMBERS = [*EXTREMES, -1e308, -1e9, -1e6, 0.5, 1.0, 89.999, 90.0, 180.0]
FAR = [1e-12, 1e-9, 1e-6, 1e6, 1e9, 1e12]
# The ends of ranges are mostly among these.
POWERS = [*FAR, 1e-4, 1e-3, 1e-2, 1.0, 1e1, 1e2, 1e3, 1e4]
TEXTS = ["", " ", 'a<b&"c"', "=1+1", "%s%n", "x" * 5000, "a..b", "klöt 球", "a\nb", "'", "time"]
TEXTS = [b"\xff\xfe", *(text.encode() for text in TEXTS)]
# These set how much work is wanted, so a long call with much of it is no hang.
EFFORTS = ("iterations", "passes", "substep", "threads", "duration")


class Watch(random.Random):
    def __new__(cls, case, _):
        return super().__new__(cls, case)

    def __init__(self, case, echo):
        super().__init__(case)
        self.tally, self.echo, self.wildness = Counter(), echo, 0.0
        # A bold case spoils only numbers, and by values that are often accepted.
        self.is_bold = self.random() < 0.5
        self.record = os.open("calls", os.O_WRONLY | os.O_CREAT)

    def is_wild(self, share=1.0):
        return not self.is_bold and self.random() < self.wildness * share

    def number(self, name, usual, is_costly=False):
        if self.random() >= self.wildness:
            return usual
        if name.endswith(EFFORTS):
            return self.choice(EXTREMES)
        # So do millimetre cells, which a blade turns into a million particles.
        if is_costly or name == "cell":
            return self.choice(EXTREMES + FAR)
        near = [usual * factor for factor in (-1, 0.1, 10)]
        return self.choice([*POWERS, *near, 0.0, 1e-300, -1e3, -1e6] + NUMBERS * (not self.is_bold))

    def wild_integer(self, name, usual, bits):
        near = [] if name.endswith(EFFORTS) else [usual + 1, usual * 2, 99, 1 << 16]
        far = [(1 << bits) - 1, 1 << bits - 1, (1 << bits - 1) - 1]
        return self.choice([0, 1, 2, 3, *near, *far]) % (1 << bits)

    def begin(self, call):
        line = f"{call}\n".encode()
        for file in [self.record, 1][: 1 + self.echo]:
            os.write(file, line)
        signal.setitimer(signal.ITIMER_PROF, HANG)
        signal.alarm(DEADLOCK)

    def has_time(self):
        return self.echo or sum(os.times()[:2]) < PATIENCE
