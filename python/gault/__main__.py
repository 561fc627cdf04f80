"""The `gault` command, which hands over to the program that came with the package."""

import os
import subprocess
import sys

from ._files import PROGRAM


def main() -> None:
    command = [str(PROGRAM), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PROGRAM, command)
    # Windows cannot replace a process.
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
