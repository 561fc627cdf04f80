"""Where the library, the command, the header and the scenes are."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them all. In a checkout, they are where Cargo leaves them.
if (_PACKAGE / "_bundle").is_dir():
    _ROOT = _PACKAGE / "_bundle"
    _BUILT = _ROOT / "bin"
else:
    _ROOT = _PACKAGE.parents[1]
    _BUILT = _ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"

_LIBRARIES = {"win32": "gault.dll", "darwin": "libgault.dylib"}

LIBRARY = _BUILT / _LIBRARIES.get(sys.platform, "libgault.so")
PROGRAM = _BUILT / ("gault.exe" if sys.platform == "win32" else "gault")
HEADER = _ROOT / "include" / "gault.h"
SCENES = _ROOT / "scenes"
