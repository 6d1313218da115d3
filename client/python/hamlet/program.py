"""Where the `hamlet` program is."""

import os
import shutil

from .errors import HamletError


def find_program() -> str:
    """HAMLET_PROGRAM, or the `hamlet` on PATH."""
    program = os.environ.get("HAMLET_PROGRAM") or shutil.which("hamlet")
    if not program:
        raise HamletError("cannot find the hamlet program; put its folder on PATH, or set "
                          "HAMLET_PROGRAM to its path")
    return program
