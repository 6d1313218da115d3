"""What viewers cost a served world: the gaps between its batches, and the server's CPU time.

usage: PYTHONPATH=tests/support:client/python python3 tests/web/viewers_bench.py
"""

import contextlib
import selectors
import time
from pathlib import Path

from harness import Raw
from web_port import Socket

import hamlet

SPEED = 25
TICKS = 800


def cpu_milliseconds(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


def measure(label, viewers, reads):
    with hamlet.LocalServer("run", "town", "--transport=inproc", "--ticks=100000", "--no-record",
                            "--watch", "--page-timeout=0", f"--speed={SPEED}") as server, \
            contextlib.ExitStack() as stack, Raw(server.ports["bot"]) as timer:
        readers = stack.enter_context(selectors.DefaultSelector())
        for _ in range(viewers):
            viewer = stack.enter_context(Socket(server, "/events"))
            viewer.send("HELLO")
            if reads:
                readers.register(viewer.link, selectors.EVENT_READ)
        timer.send("INIT {Name Timer} {Protocol 1} {FreeRunning True}")
        timer.until("END")
        began, cpu = time.monotonic(), cpu_milliseconds(server.process.pid)
        for _ in range(TICKS):
            timer.until("END")
            for reader, _ in readers.select(0):
                reader.fileobj.recv(1 << 20)
        gap = (time.monotonic() - began) * 1000 / TICKS
        cpu = (cpu_milliseconds(server.process.pid) - cpu) / TICKS
    print(f"{label}: a tick every {gap:.2f} ms, with {cpu:.2f} ms of the server's CPU time")


if __name__ == "__main__":
    measure("no viewers", 0, False)
    measure("60 that read", 60, True)
    measure("60 that do not", 60, False)
