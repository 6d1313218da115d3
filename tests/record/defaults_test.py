"""What is recorded when nobody asks, and what a reader that goes away costs."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import HAMLET, PATIENCE, ROOT, run, serve

BRIEF = ("serve", "sandbox", "--port=0", "--speed=1000", "--ticks=3", "--json")
TOWN = ROOT / "tests/release/0.1.0/recordings/town.hamlet"

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def summary_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_serve_records_under_a_fresh_name_and_says_so():
    for name in ("sandbox-seed1.hamlet", "sandbox-seed1-2.hamlet"):
        done = run(HAMLET, *BRIEF)
        assert summary_of(done)["recording"] == name and f"recording in {name}" in done.stderr
        assert summary_of(run(HAMLET, "replay", name, "--verify", "--json"))["ticks"] == 3


def test_serve_leaves_nothing_if_told_not_to_or_started_for_a_test_or_never_begun():
    assert "recording" not in summary_of(run(HAMLET, *BRIEF, "--no-record"))
    with serve("--speed=1000", "--ticks=3") as server:
        assert server.wait()["ticks"] == 3
    assert run(HAMLET, *BRIEF, "--wait-for=1", "--stall-timeout=0.001").returncode == 1
    assert os.listdir() == []


def test_serve_goes_on_where_it_cannot_write_unless_a_recording_was_asked_for():
    done = run(HAMLET, *BRIEF, cwd="/proc")
    assert summary_of(done)["ticks"] == 3 and "this session is not recorded" in done.stderr
    assert run(HAMLET, *BRIEF, "--record=a.hamlet", cwd="/proc").returncode == 2


def unread(*arguments):
    """As `hamlet ... | head`, with the reader gone from the start."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        return subprocess.run([HAMLET, *arguments], stdout=pipe, stderr=subprocess.PIPE, text=True,
                              timeout=PATIENCE)


def test_a_run_that_nobody_reads_ends_quietly_with_its_recording_whole():
    done = unread("run", "town", "--transport=inproc", "--ticks=200")
    assert (done.returncode, done.stderr) == (0, "")
    summary = summary_of(run(HAMLET, "replay", "town-seed1.hamlet", "--json"))
    assert (summary["complete"], summary["ticks"]) == (True, 200)


@pytest.mark.parametrize("arguments", [
    ("replay", TOWN), ("export", TOWN), ("export", TOWN, "--format=html"), ("diff", TOWN, TOWN),
    ("report", TOWN, "--json"), ("check", "town"), ("lessons",), ("--help",)], ids=lambda a: a[0])
def test_any_command_that_nobody_reads_ends_quietly(arguments):
    done = unread(*arguments)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_program_that_prints_for_ever_ends_with_its_reader():
    Path("chatter.asl").write_text('!talk. +!talk <- .print("more"); !!talk.')
    done = unread("asl", "chatter.asl")
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


def test_output_that_cannot_be_written_is_still_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([HAMLET, "replay", TOWN], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write the output" in done.stderr
