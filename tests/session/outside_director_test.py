"""The example of a director outside the server."""

import json
import subprocess
import sys

import hamlet
from harness import HAMLET, PATIENCE, ROOT, Raw, run


def test_its_cues_are_recorded_inputs(tmp_path):
    path = tmp_path / "it.hamlet"
    quarrel = ("director.quarrel={when={time=5}, "
               "do={cue='set_feeling', agent='Anne', towards='Clementine', value=-2}}")
    with hamlet.LocalServer("run", "town", "--transport=inproc", "--ticks=60", "--record", path,
                            "--set", quarrel, "--wait-for=5") as server:
        with Raw(server.ports["control"]) as control, Raw(server.ports["bot"]) as guest:
            control.send("PAUSE")
            control.until("OK")
            guest.send("INIT {Protocol 1}")
            guest.until("SPW")
            control.send("STEP")
            control.until("STEPPED")
        subprocess.run([sys.executable, ROOT / "client/python/examples/director.py",
                        str(server.ports["control"])], timeout=PATIENCE, check=True)
        assert server.wait()["complete"]
    rows = [json.loads(line) for line in run(HAMLET, "export", path).stdout.splitlines()]
    summoned = {row["from"] for row in rows
                if row["type"] == "cue" and row.get("attributes", {}).get("place") == "lawn"}
    assert summoned == {"Anne", "Clementine"}
    assert run(HAMLET, "replay", path, "--verify").returncode == 0
