#!/usr/bin/env python3
"""Makes format-N.hamlet, the sample of today's format version, and notes what it holds.

Run it once for each new version: the samples of released versions are never made again.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HAMLET = os.environ.get("HAMLET_PROGRAM", HERE / "../../build/bin/hamlet")


def hamlet(*arguments):
    return subprocess.check_output([HAMLET, *arguments])


def facts_of(sample):
    tables = {name: hashlib.sha256(hamlet("export", sample, "--table", name)).hexdigest()
              for name in ("minds", "positions", "appraisals", "proposals")}
    rows = {}
    for line in hamlet("export", sample).splitlines():
        kind = json.loads(line)["type"]
        rows[kind] = rows.get(kind, 0) + 1
    return {"summary": json.loads(hamlet("replay", sample, "--json")), "rows": rows,
            "tables": tables}


def main():
    with tempfile.TemporaryDirectory() as folder:
        # A branch, long enough for a keyframe, with losses, delays and a rule module.
        trunk, branch = Path(folder, "trunk.hamlet"), Path(folder, "branch.hamlet")
        hamlet("run", "town", "--transport=inproc", "--ticks=1220", "--loss=0.1",
               "--set=network.jitter=2", "--set=rules.tag={}", "--record", trunk)
        hamlet("replay", trunk, "--fork=100", "--seed=2", "--without=Anne", "--without=Emohawk",
               "--record", branch)
        data = branch.read_bytes()
    sample = HERE / f"format-{int.from_bytes(data[10:12], 'little')}.hamlet"
    if sample.exists() and "--overwrite" not in sys.argv:
        sys.exit(f"{sample} exists; add --overwrite if its version was never released")
    sample.write_bytes(data)
    sample.with_suffix(".json").write_text(json.dumps(facts_of(sample), indent=1) + "\n")


if __name__ == "__main__":
    main()
