"""Plays a world in one process, and reads what it recorded."""

import json

from harness import HAMLET, run, succeed


def report_on(source):
    return json.loads(succeed("report", source, "--json"))["tables"]


def play(world, *settings, seed=1, record=None, transport="inproc"):
    result = run(HAMLET, "run", world, f"--transport={transport}", "--json", f"--seed={seed}",
                 f"--record={record}" if record else "--no-record",
                 *(f"--set={each}" for each in settings))
    assert result.returncode == 0, result.stderr
    assert ".asl" not in result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def rows_of(recording):
    lines = succeed("export", recording, "--format=jsonl").splitlines()
    return [json.loads(line) for line in lines]


def last_notes(rows):
    return {(row["from"], row["name"]): row.get("value", row.get("text"))
            for row in rows if row["type"] == "note"}


def fault_of(world, setting):
    result = run(HAMLET, "check", world, "--set", setting)
    assert result.returncode == 2
    return result.stderr
