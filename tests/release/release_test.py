"""What users stored with release 0.1.0 (commit ec59944) still opens. Never make these afresh."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from class_server import serve_class
from harness import HAMLET, ROOT, run, succeed

STORED = Path(__file__).parent / "0.1.0"
# As `hamlet run --json` printed them. The sandbox was played with the rule module `tag`.
SUMMARIES = json.loads((STORED / "recordings/summaries.json").read_text())
MINER = "!dig. +!dig <- go_to(2, 7); pick_up(1)."
GOLD = ("--ticks=12", "--set=items=[{kind='gold', at=[2,7]}]", "--cast=Red1=miner.asl",
        "--set=scores=[{deliver='gold', to='red', points=50}]", "--transport=inproc")

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def rows_of(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


@pytest.mark.parametrize("path", sorted(STORED.rglob("*.hamlet")), ids=lambda path: path.stem)
def test_the_rules_give_what_was_recorded(path):
    succeed("replay", path, "--verify")


@pytest.mark.parametrize("world", SUMMARIES)
def test_a_recording_opens_whole(world):
    summary = json.loads(succeed("replay", STORED / f"recordings/{world}.hamlet", "--json"))
    assert {key: summary[key] for key in SUMMARIES[world]} == SUMMARIES[world]


def test_a_batch_folder_gives_the_same_table_and_a_report():
    shutil.copytree(STORED / "batch", "batch")
    Path("batch/runs.csv").unlink()
    succeed("batch", "batch")
    stored = rows_of((STORED / "batch/runs.csv").read_text())
    assert len(stored) == 4
    for was, now in zip(stored, rows_of(Path("batch/runs.csv").read_text()), strict=True):
        assert {key: now[key] for key in was if was[key]} == {
            key: value for key, value in was.items() if value}
    assert json.loads(succeed("report", "batch", "--json"))["runs"] == 4


def test_gather_pays_gold_by_its_own_score_and_the_old_way_still_verifies():
    """The recording is of this same run, in which gold was paid as a berry."""
    Path("miner.asl").write_text(MINER)
    now = succeed("run", "gather", *GOLD, "--record=now.hamlet", "--json")
    assert json.loads(now)["outcome"].items() >= {"score.Red1": 50, "red": 0}.items()
    succeed("replay", "now.hamlet", "--verify")
    branch = succeed("replay", STORED / "recordings/gold.hamlet", "--fork=1", "--json",
                     "--cast=Red1=miner.asl", "--record=branch.hamlet")
    assert json.loads(branch)["outcome"].items() >= {"score.Red1": 1, "red": 1}.items()
    succeed("replay", "branch.hamlet", "--verify")


def test_a_batch_goes_on_only_where_its_rules_are_still_the_same():
    shutil.copytree(STORED / "batch", "batch")
    succeed("batch", "batch", "--runs=3")
    manifest = json.loads(Path("batch/batch.json").read_text())
    manifest["options"]["set"] += ["items=[{kind='gold', at=[3,7]}]"]
    Path("batch/batch.json").write_text(json.dumps(manifest))
    assert "Hamlet's version" in run(HAMLET, "batch", "batch", "--runs=4").stderr


def test_a_batch_of_a_built_in_world_goes_on_though_the_world_has_gained_looks():
    shutil.copytree(ROOT / "worlds/town", "town", ignore=shutil.ignore_patterns("looks.toml"))
    succeed("batch", "./town", "--ticks=4", "--runs=1", "--out=old")
    succeed("batch", "town", "--ticks=4", "--runs=2", "--out=old")
    assert len(rows_of(Path("old/runs.csv").read_text())) == 2


@pytest.mark.parametrize("names", [("Ann", "Zoë B", "Ben"), ("Ann",), ()])
def test_a_class_folder_keeps_its_tokens_marks_and_removals(names):
    shutil.copytree(STORED / "class", "class")
    tokens = {row["name"]: row["token"] for row in rows_of(Path("class/tokens.csv").read_text())}
    with serve_class("--lesson=1", names=names) as room:
        assert room.teacher.token == (STORED / "class/teacher.token").read_text().strip()
        assert [room[name].token for name in ("Ann", "Zoë B")] == [tokens["Ann"], tokens["Zoë_B"]]
        assert [row["01-connect best run"] for row in room.gradebook()] == ["10", "0"]
        last, = room["Zoë B"].get(room.path(1) + "/runs")
        check = room["Zoë B"].result(last["id"])["result"]["checks"][1]
        assert (check["name"], check["tick"]) == ("says hello", 120) and "hint" in check["text"]
        assert "Sphinx" in room["Zoë B"].text(f"replays/run/{last['id']}/0/segment?tick=1")
        room["Zoë B"].run(1, (ROOT / "lessons/01-connect/solution.py").read_text())
        marks = rows_of(Path("class/marks-01-connect.csv").read_text())
        assert [(row["student"], row["runs"], row["best"]) for row in marks] == [
            ("Ann", "1", "10"), ("Zoë_B", "2", "10"), ("Ben", "0", "")]
        refused = run(HAMLET, "bot", ROOT / "lessons/01-connect/solution.py", "--connect", room.url,
                      "--token", tokens["Ben"])
        assert "removed" in refused.stdout + refused.stderr
