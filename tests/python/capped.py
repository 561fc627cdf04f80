"""Runs a program with little memory and time."""

import resource
import subprocess

MEMORY, SECONDS = 600 << 20, 20


def capped(*command, memory=MEMORY, seconds=SECONDS):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
