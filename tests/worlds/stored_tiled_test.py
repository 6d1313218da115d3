"""A batch that release 0.1.0 made from a Tiled map that now reads otherwise. Never make it afresh.

That release filled the polyline, took the round start and the apple for walls, and took the shed
for a place.
"""

import json
import shutil
from pathlib import Path

import pytest
from harness import HAMLET, run, succeed

RECORDING = "batch/runs/seed1.hamlet"


@pytest.fixture(autouse=True)
def own_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parent / "tiled-0.1.0", "batch")


def hash_of(*arguments):
    return json.loads(succeed("replay", *arguments, "--json").splitlines()[-1])["hash"]


def test_the_map_now_reads_otherwise():
    assert succeed("check", "batch/world/yard/map.tmx", "--draw").split()[3] == ".#...#........"


@pytest.mark.parametrize("tick", ["0", "30"])
def test_its_recording_verifies_and_forks_on_the_walls_that_it_had(tick):
    played = hash_of(RECORDING, "--verify")
    assert hash_of(RECORDING, "--fork", tick, "--transport=inproc", "--record=b.hamlet") == played
    assert hash_of("b.hamlet", "--verify") == played


def test_a_fork_that_chooses_other_walls_reads_the_map_anew():
    branch = hash_of(RECORDING, "--fork=0", "--set=walls=none", "--transport=inproc",
                     "--record=b.hamlet")
    assert branch != hash_of(RECORDING)
    assert hash_of("b.hamlet", "--verify") == branch


def test_the_folder_opens_but_takes_no_runs_on_other_walls():
    assert json.loads(succeed("batch", "batch", "--json"))["complete"] == 1
    assert json.loads(succeed("report", "batch", "--json"))["runs"] == 1
    refused = run(HAMLET, "batch", "batch", "--runs=2")
    assert refused.returncode == 2 and "version" in refused.stderr
