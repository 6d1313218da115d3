#!/usr/bin/env python3
"""Times whatif on the first slap of town runs: whatif_bench [SEED...]. It stands beside hamlet."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HAMLET = Path(__file__).with_name("hamlet")
MOST_SECONDS = 30


def measure(seed: str, recording: str) -> float:
    subprocess.run([HAMLET, "run", "town", "--transport=inproc", "--loss=0.1", f"--seed={seed}",
                    "--record", recording], stdout=subprocess.DEVNULL, check=True)
    before, start = os.times(), time.monotonic()
    out = subprocess.run([HAMLET, "whatif", recording, "action text=SLAP", "--jobs=2", "--json"],
                         capture_output=True, check=True).stdout
    wall, after = time.monotonic() - start, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    changes = [json.loads(line) for line in out.splitlines()]
    print(f"{seed:>4} {changes[0]['match_tick']:6} {changes[0]['tried']:6}"
          f" {sum(change['matters'] for change in changes):7} {wall:7.1f} {cpu:6.1f}", flush=True)
    return wall


print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
print("seed   tick  tried  matter  wall s  CPU s", flush=True)
with tempfile.TemporaryDirectory() as folder:
    slowest = max(measure(seed, f"{folder}/{seed}.hamlet") for seed in sys.argv[1:] or "124")
if slowest > MOST_SECONDS:
    sys.exit(f"the slowest took over {MOST_SECONDS} s")
