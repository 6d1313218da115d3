"""What a recorder may replace, and when its bytes reach the disk."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import HAMLET, LOCKSTEP, Raw, run, serve

TOWN = ("town", "--transport=inproc", "--ticks=8")
OVER_A = ("--record=a.hamlet", "--overwrite")

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def old():
    assert run(HAMLET, "run", *TOWN, "--ticks=40", "--record=a.hamlet").returncode == 0
    return Path("a.hamlet").read_bytes()


def summary_of(path):
    return json.loads(run(HAMLET, "replay", path, "--verify", "--json").stdout)


def test_overwrite_replaces_a_recording_an_empty_file_or_nothing(old):
    Path("empty").touch()
    for path in ("a.hamlet", "empty", "new.hamlet"):
        assert run(HAMLET, "run", *TOWN, "--record", path, "--overwrite").returncode == 0
        assert summary_of(path)["ticks"] == 8
    assert Path("a.hamlet").stat().st_size < len(old)
    assert run(HAMLET, "run", *TOWN, "--record=/dev/null", "--overwrite").returncode == 0


@pytest.mark.parametrize("target", ["world.toml", "bot.asl", "link.hamlet"])
def test_overwrite_replaces_no_input(target):
    Path("world.toml").write_text("size = 5\n")
    Path("bot.asl").write_text("+!a.")
    Path("link.hamlet").symlink_to("bot.asl")
    before = Path(target).read_text()
    done = run(HAMLET, "run", "world.toml", "--ticks=2", "--cast=Ada=bot.asl", "--record", target,
               "--overwrite")
    assert done.returncode == 2 and "it is not a recording" in done.stderr
    assert Path(target).read_text() == before


def test_a_recording_that_is_being_written_is_not_replaced():
    with serve("--speed=100", "--record=a.hamlet") as server:
        done = run(HAMLET, "run", *TOWN, *OVER_A)
        assert done.returncode == 2 and "another run is recording there" in done.stderr
        ticks = server.stop()["ticks"]
    assert summary_of("a.hamlet")["ticks"] == ticks


def test_a_recording_that_is_being_watched_is_not_replaced(old, start):
    viewer = start(HAMLET, "replay", "a.hamlet", "--watch", "--json", stdout=subprocess.PIPE)
    assert "ports" in viewer.stdout.readline()
    done = run(HAMLET, "run", *TOWN, *OVER_A)
    assert done.returncode == 2 and "it is being replayed" in done.stderr
    assert Path("a.hamlet").read_bytes() == old
    viewer.kill()
    viewer.wait()
    assert run(HAMLET, "run", *TOWN, *OVER_A).returncode == 0


def test_a_run_or_a_branch_that_fails_before_it_starts_keeps_the_old_recording(old):
    shutil.copy("a.hamlet", "b.hamlet")
    for command in (["run", *TOWN], ["replay", "b.hamlet", "--fork=20"]):
        done = run(HAMLET, *command, "--cast=Bruno=false", *OVER_A, "--json")
        assert done.returncode == 1 and "recording" not in json.loads(done.stdout)
        assert Path("a.hamlet").read_bytes() == old
    assert run(HAMLET, "replay", "b.hamlet", "--fork=20", "--seed=2", *OVER_A).returncode == 0
    assert {"seed": 2, "verified": True}.items() <= summary_of("a.hamlet").items()
    assert sorted(os.listdir()) == ["a.hamlet", "b.hamlet"]


@pytest.fixture
def traced(start):
    """Starts hamlet. Gives it, and the (thread, call, file name) of each call as it is made."""
    if not shutil.which("strace") or run("strace", "true").returncode != 0:
        pytest.skip("strace cannot be used here")

    def begin(calls, *arguments):
        # LeakSanitizer cannot work under a tracer.
        options = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        process = start("strace", "-fyqq", "-o/dev/stderr", f"-etrace={calls}", HAMLET, *arguments,
                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                        env={**os.environ, "ASAN_OPTIONS": options})
        pattern = re.compile(r'(\d+) +(\w+)\((?:\d+<([^>]*)>|AT_FDCWD[^,]*, "([^"]*)")?')
        return process, ((found[1], found[2], Path(found[3] or found[4] or "").name)
                         for found in map(pattern.match, process.stderr) if found)
    return begin


def test_a_clock_that_waits_still_has_its_ticks_synced_and_by_another_thread(traced):
    server, calls = traced("execve,write,fsync,fdatasync", "serve", "sandbox", *LOCKSTEP,
                           "--wait-for=1", "--port=0", "--json", "--stop-at-eof",
                           "--record=a.hamlet", "--log-level=error")
    ticking = next(calls)[0]
    with Raw(json.loads(server.stdout.readline())["ports"]["bot"]) as ada:
        ada.send("INIT {Name Ada} {Protocol 1}")
        ada.until("END")
        ada.send("DONE")
        ada.until("END")
        writes, frames_are_synced, name_is_synced = 0, False, False
        while not (frames_are_synced and name_is_synced):
            thread, call, name = next(calls)
            assert thread != ticking or "sync" not in call
            writes += (call, name) == ("write", "a.hamlet")
            frames_are_synced |= (call, name, writes) == ("fdatasync", "a.hamlet", 2)
            name_is_synced |= (call, name) == ("fsync", Path.cwd().name)
        assert summary_of("a.hamlet")["ticks"] == 1


def test_a_batch_counts_a_run_only_once_its_recording_is_on_the_disk(traced):
    _, calls = traced("write,fsync,fdatasync", "batch", "sandbox", "--ticks=2", "--runs=1",
                      "--out=b")
    order = [(call, Path(name).suffix or name) for _, call, name in calls]
    before = order[:order.index(("write", ".jsonl"))]
    assert [call for call, name in before if name == ".hamlet"][-1] == "fdatasync"
    assert ("fsync", "runs") in before


def test_a_fresh_name_among_thousands_is_found_in_a_few_looks(traced):
    for name in ["", *(f"-{number}" for number in range(2, 3001))]:
        Path(f"town-seed1{name}.hamlet").touch()
    process, calls = traced("%file", "run", *TOWN, "--json")
    assert 2 < sum(name.endswith(".hamlet") for _, _, name in calls) < 40
    assert json.loads(process.stdout.read())["recording"] == "town-seed1-3001.hamlet"
