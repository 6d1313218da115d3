"""What the Python tests share. By hand, they find the programs of ./dev build."""

import contextlib
import csv
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hamlet

ROOT = Path(__file__).resolve().parents[2]
HAMLET = Path(os.environ.setdefault("HAMLET_PROGRAM", str(ROOT / "build/bin/hamlet")))
os.environ["PYTHONPATH"] = str(ROOT / "client/python")
os.environ["BROWSER"] = "none"
for variable in ("URL", "NAME", "TOKEN", "CONTROL_TOKEN", "WATCH_TOKEN", "CA", "MODEL_URL",
                 "MODEL", "MODEL_KEY", "MODEL_CALLS", "MODEL_TOKENS", "MODEL_TIMEOUT"):
    os.environ.pop(f"HAMLET_{variable}", None)

GREETERS = {"cpp": [str(HAMLET.with_name("greeter"))],
            "python": [sys.executable, str(ROOT / "client/python/examples/greeter.py")]}
SDKS = {**GREETERS, "js": ["node", str(ROOT / "client/js/examples/greeter.js")]}
WAYS = [(sdk, transport) for sdk in SDKS for transport in ("text", "grpc", "websocket")
        if (sdk, transport) != ("js", "grpc")]
LOCKSTEP = ("--speed=max", "--deadline=none")
PATIENCE = 60

both_transports = pytest.mark.parametrize("transport", ["text", "grpc"])
both_sdks = pytest.mark.parametrize("sdk", GREETERS)
every_sdk = pytest.mark.parametrize("sdk", SDKS)
every_way = pytest.mark.parametrize("sdk, transport", WAYS)
slow = pytest.mark.skipif("HAMLET_FULL_TESTS" not in os.environ,
                          reason="it takes minutes, so only ./dev test --full runs it")


def serve(*arguments, world="sandbox"):
    return hamlet.LocalServer("serve", world, *arguments)


def url_of(server, transport):
    return getattr(server, "url" if transport == "text" else f"{transport}_url")


def run(*command, timeout=PATIENCE, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=timeout, **options)


def succeed(*arguments, **options):
    """Runs hamlet, which must exit with 0, and returns its standard output."""
    done = run(HAMLET, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def csv_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def complaint(sdk, url, *flags, status=1):
    """The one line with which that SDK's greeter gives up."""
    done = run(*SDKS[sdk], "--connect", url, *flags)
    assert done.returncode == status and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def optional_program(name):
    """Its path, or None. ./dev brings some from conda-forge if it can."""
    return shutil.which(name) or shutil.which(Path.home() / ".cache/hamlet/conda/bin" / name)


def await_log(server, text, count=1):
    """The log is a file, which gives no sign of growing, so this polls it."""
    deadline = time.monotonic() + PATIENCE
    while server.log.count(text) < count:
        assert time.monotonic() < deadline, f"no {text!r} in:\n{server.log}"
        time.sleep(0.005)


def await_true(condition):
    """For files and other people's processes, which give no sign of changing."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)
    return result


def children_of(pid):
    with contextlib.suppress(OSError):
        return [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return []


def descendants_of(pid):
    return [each for child in children_of(pid) for each in (child, *descendants_of(child))]


def is_running(pid):
    with contextlib.suppress(OSError):
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


class Scripted(hamlet.Bot):
    """Keeps its batches, and lets a function act on each turn."""

    def __init__(self, act=lambda turn: None):
        self.act = act
        self.batches = []

    def think(self, turn):
        self.batches.append(turn.batch)
        self.act(turn)


class Raw:
    """A plain socket with default options, as a first client in any language would have."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._lines = self.socket.makefile(encoding="utf-8", errors="replace")

    def send(self, *lines):
        for line in lines:
            self.socket.sendall(line.encode() + b"\r\n")

    def until(self, word):
        """The pairs of the next line of that type."""
        for line in self._lines:
            if line.split()[:1] == [word]:
                return dict(re.findall(r"\{(\S+) ([^}]*)\}", line))
        raise AssertionError(f"the connection closed with no {word}")

    def close(self):
        self._lines.close()
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.close()
