#!/usr/bin/env python3
"""Times the paper's study, and larger ones: lab_bench [RUNS...]. It stands beside hamlet."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HAMLET = Path(__file__).with_name("hamlet")
LOSS = "action=0.12,proposal=0.10,conversation=0.23"


def measure(runs, *arguments):
    start = time.monotonic()
    child = subprocess.Popen([HAMLET, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"hamlet {arguments[0]} failed")
    print(f"{runs:6} {arguments[0]:8} {time.monotonic() - start:8.1f}"
          f" {usage.ru_utime + usage.ru_stime:8.1f} {usage.ru_maxrss / 1024:20.0f}", flush=True)


print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
print("  runs command    wall s    CPU s  largest process, MB", flush=True)
for count in sys.argv[1:] or ["357", "1000", "3570"]:
    with tempfile.TemporaryDirectory() as folder:
        measure(count, "batch", "town", "--runs", count, "--loss", LOSS, "--out", f"{folder}/b")
        measure(count, "report", f"{folder}/b", "--out", f"{folder}/b.html")
        measure(count, "find", f"{folder}/b", "action text=SLAP to=$by",
                "--after", "action text=KISS", "--within", "60")
