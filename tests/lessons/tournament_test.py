import csv
import json
import shutil
from pathlib import Path

from harness import HAMLET, ROOT, run, slow


def sheet(name):
    with open(f"tournament/{name}.csv", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def outcome(red, blue, seed, *more):
    minds = [f"--set=cast.{side}{n}.mind={mind}.asl"
             for side, mind in (("Red", red), ("Blue", blue)) for n in (1, 2)]
    result = run(HAMLET, "run", "gather", "--transport=inproc", "--no-record", "--json",
                 f"--seed={seed}", *minds, *more)
    return json.loads(result.stdout)["outcome"]


def test_a_melon_pays_both_lifters_and_never_one_alone():
    shutil.copytree(ROOT / "worlds/gather", "gather")
    Path("gather/idle.asl").write_text("idle.\n")
    Path("gather/lifter.asl").write_text(
        "!go. +!go <- .wait(1000); .findall(p(X, Y), item(I, melon) & at(I, X, Y, _), L);\n"
        ".min(L, p(X, Y)); go_to(X, Y); !lift. +!lift <- act(lift); !lift. -!lift.\n")
    Path("gather/map.txt").write_text(("." * 25 + "\n") * 15)

    def points(*lifters):
        minds = [f"--set=cast.{name}.mind={'lifter' if name in lifters else 'idle'}.asl"
                 for name in ("Red1", "Red2", "Blue1", "Blue2")]
        figures = json.loads(run(HAMLET, "run", "./gather", "--transport=inproc", "--json",
                                 "--ticks=100", "--set=senses.sight=40", *minds).stdout)["outcome"]
        return figures["red"], figures["blue"]

    assert points("Red1") == (0, 0)
    assert points("Red1", "Red2") == (8, 0)
    assert points("Red1", "Blue1") == (4, 4)


def test_the_reference_bots_rise_in_strength():
    for weak, strong in (("novice", "forager"), ("forager", "caller")):
        games = [outcome(weak, strong, seed) for seed in (1, 2, 3)]
        assert sum(game["red"] for game in games) < sum(game["blue"] for game in games)


@slow
def test_identical_bots_win_as_often_from_either_side():
    games = [outcome("forager", "forager", seed) for seed in range(200)]
    lead = sum((game["red"] > game["blue"]) - (game["red"] < game["blue"]) for game in games)
    assert abs(lead) < 3 * len(games) ** 0.5


def test_broken_entries_forfeit_and_the_rest_play():
    Path("entries").mkdir()
    for name in ("twin", "<b>twin"):
        shutil.copy(ROOT / "worlds/gather/forager.asl", f"entries/{name}.asl")
    Path("entries/crash.py").write_text("1 / 0\n")
    Path("entries/essay.txt").write_text("No bot.\n")
    result = run(HAMLET, "tournament", "entries", "--rounds=1", "--set=ticks=200")
    assert result.returncode == 0, result.stderr
    rows = {row["entry"]: row for row in sheet("standings")}
    assert rows["twin"]["rank"] == rows["<b>twin"]["rank"] == "1"
    assert float(rows["twin"]["low"]) < float(rows["twin"]["win_share"]) == 0.833
    assert (rows["crash"]["forfeited"], rows["essay"]["forfeited"]) == ("4", "6")
    assert "&lt;b&gt;twin" in Path("tournament/standings.html").read_text()
    played = [match for match in sheet("matches") if not match["fault"]]
    assert len(played) == 2
    assert run(HAMLET, "replay", "tournament/" + played[0]["recording"], "--verify").returncode == 0
    assert run(HAMLET, "tournament", "entries").returncode == 2
