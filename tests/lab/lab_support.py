"""Running the lab's commands, and reading what they write."""

import csv
import json
import shlex
import sys
import time
from pathlib import Path

from harness import HAMLET, PATIENCE, run

ACTOR = shlex.join([sys.executable, str(Path(__file__).with_name("actor.py"))])


def lab(*arguments, status=0, **options):
    result = run(HAMLET, *arguments, **options)
    assert result.returncode == status, result.stderr
    return result


def report(source, *arguments):
    return json.loads(lab("report", source, "--json", *arguments).stdout)


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def journal_lines(folder):
    return [line for path in sorted(folder.glob("results/*.jsonl"))
            for line in path.read_text().splitlines()]


def wait_until(holds):
    """Files and Slurm give no sign of changing, so this looks again and again."""
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pick(rows, **wanted):
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def only(rows, **wanted):
    (row,) = pick(rows, **wanted)
    return row
