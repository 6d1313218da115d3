import json
import os
import shutil
import statistics
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, csv_rows, run


def sheet(name, folder="tournament"):
    return csv_rows(f"{folder}/{name}.csv")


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


def test_a_pumpkin_needs_a_rival_and_pays_its_owner():
    shutil.copytree(ROOT / "worlds/gather", "gather")
    Path("gather/idle.asl").write_text("idle.\n")
    Path("gather/lifter.asl").write_text(
        "!go. +!go <- go_to(red_patch); !lift. +!lift : ripe(red) <- act(lift); !lift. +!lift.\n")

    def points(*lifters):
        minds = [f"--set=cast.{name}.mind={'lifter' if name in lifters else 'idle'}.asl"
                 for name in ("Red1", "Red2", "Blue1", "Blue2")]
        figures = json.loads(run(HAMLET, "run", "./gather", "--transport=inproc", "--json",
                                 "--ticks=100", *minds).stdout)["outcome"]
        return figures["red"], figures["blue"]

    assert points("Red1", "Red2") == points("Blue1", "Blue2") == (0, 0)
    assert points("Red1", "Blue1") == (10, 0)


def totals(red, blue, *more):
    games = [outcome(red, blue, seed, *more) for seed in (1, 2, 3)]
    return [sum(game[side] for game in games) for side in ("red", "blue")]


def test_talk_pays_the_team_and_deals_pay_both():
    red, blue = totals("caller", "forager")
    assert totals("caller", "forager", "--loss=conversation=1")[0] < 0.85 * red
    red_alone, blue_alone = totals("caller", "forager", "--loss=proposal=1")
    assert red_alone < red and blue_alone < blue


def test_the_reference_bots_rise_in_strength():
    for weak, strong in (("novice", "forager"), ("forager", "caller")):
        red, blue = totals(weak, strong)
        assert red < blue


@pytest.mark.parametrize("bot", ["forager", "caller"])
def test_identical_bots_win_as_often_from_either_side(bot):
    games = [outcome(bot, bot, seed) for seed in range(200)]
    lead = sum((game["red"] > game["blue"]) - (game["red"] < game["blue"]) for game in games)
    assert abs(lead) < 3 * len(games) ** 0.5


def test_broken_entries_forfeit_and_the_rest_play():
    Path("entries").mkdir()
    for name in ("twin", "<b>twin"):
        shutil.copy(ROOT / "worlds/gather/forager.asl", f"entries/{name}.asl")
    Path("entries/crash.py").write_text("1 / 0\n")
    Path("entries/essay.txt").write_text("No bot.\n")
    result = run(HAMLET, "tournament", "entries", "--rounds=1", "--set=ticks=200", "--seed=1")
    assert result.returncode == 0, result.stderr
    rows = {row["entry"]: row for row in sheet("standings")}
    assert rows["twin"]["rank"] == rows["<b>twin"]["rank"] == "1"
    assert float(rows["twin"]["low"]) < float(rows["twin"]["win_share"]) == 0.833
    assert (rows["crash"]["forfeited"], rows["essay"]["forfeited"]) == ("4", "6")
    played = [match for match in sheet("matches") if not match["fault"]]
    assert len(played) == 2
    assert run(HAMLET, "replay", "tournament/" + played[0]["recording"], "--verify").returncode == 0
    assert run(HAMLET, "tournament", "entries").returncode == 2


FAILING = """import atexit, os, sys, time, hamlet
class Failing(hamlet.Bot):
    def think(self, turn):
        if turn.tick == %d:
            %s
hamlet.bot_main(Failing())
"""


@pytest.mark.parametrize("early", ["atexit.register(time.sleep, 0.1); 1 / 0", "os._exit(1)",
                                   "sys.exit(0)"])
@pytest.mark.parametrize("later, forfeits", [(23, ["red", "blue"]), (20, ["red blue"] * 2)])
def test_the_first_to_fail_forfeits(early, later, forfeits):
    Path("entries").mkdir()
    Path("entries/a.py").write_text(FAILING % (20, early))
    Path("entries/b.py").write_text(FAILING % (later, "os._exit(1)"))
    run(HAMLET, "tournament", "entries", "--rounds=1", "--set=ticks=200", "--seed=1")
    assert [match["forfeit"] for match in sheet("matches")] == forfeits
    assert "At tick 21: " in Path("tournament/matches/1.txt").read_text()


@pytest.mark.parametrize("crash", ["1 / 0", "os._exit(1)"])
def test_a_crash_ends_a_run_in_the_next_tick(crash):
    Path("a.py").write_text(FAILING % (20, crash))
    result = run(HAMLET, "run", "sandbox", "--ticks=5000", "--port=0", "--json",
                 f"--cast=Ada={HAMLET} bot a.py")
    assert json.loads(result.stdout.splitlines()[-1])["ticks"] == 21 and result.returncode == 1


def test_a_crash_that_is_slow_to_exit_is_named_with_its_tick():
    os.mkfifo("gate")
    Path("a.py").write_text(FAILING % (2, "atexit.register(open, 'gate'); 1 / 0"))
    Path("b.py").write_text(FAILING % (6, "open('gate', 'w')"))
    result = run(HAMLET, "run", "sandbox", "--ticks=1000000", "--port=0", "--no-record",
                 f"--cast=Ada={HAMLET} bot a.py", f"--cast=Bo={HAMLET} bot b.py")
    assert "exited with status 1, having left at tick 3" in result.stderr


def test_jobs_change_no_result_and_the_interval_is_students():
    for jobs in ("1", "3"):
        result = run(HAMLET, "tournament", "--rounds=2", "--set=ticks=120", "--jobs", jobs,
                     "--out", jobs, "--stall-timeout=50", "--seed=1")
        assert result.returncode == 0, result.stderr
    assert sheet("matches", "1") == sheet("matches", "3")
    best = sheet("standings", "3")[0]
    one, two = (statistics.mean(int(match[side + "_points"]) for match in sheet("matches", "3")
                                for side in ("red", "blue")
                                if (match[side], match["seed"]) == (best["entry"], seed))
                for seed in "12")
    assert float(best["mean_high"]) == pytest.approx((one + two + 12.706 * abs(one - two)) / 2,
                                                     abs=0.06)


def test_settings_can_come_from_a_file():
    Path("brief.toml").write_text("sight = 1\n")
    for out, setting in (("file", "senses=@brief.toml"), ("word", "senses.sight=1")):
        result = run(HAMLET, "tournament", "--rounds=1", "--set=ticks=4", "--set", setting,
                     "--out", out, "--seed=1")
        assert result.returncode == 0, result.stderr
    assert run(HAMLET, "diff", "file/matches/1.hamlet", "word/matches/1.hamlet").returncode == 0


def test_an_entry_that_plays_for_time_forfeits():
    Path("entries").mkdir()
    shutil.copy(ROOT / "worlds/gather/novice.asl", "entries")
    Path("entries/slow.py").write_text(
        "import hamlet, time\nclass Slow(hamlet.Bot):\n    def think(self, turn): time.sleep(0.5)\n"
        "hamlet.bot_main(Slow())\n")
    run(HAMLET, "tournament", "entries", "--rounds=1", "--time-limit=8")
    assert [match["forfeit"] for match in sheet("matches")] == ["blue", "red"]
