"""Tournaments in a teacher's own world."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import HAMLET, csv_rows, run
from own_game import write_entries, write_game


def sheet(name, folder="cup"):
    return csv_rows(f"{folder}/{name}.csv")


def cup(*options, status=0):
    done = run(HAMLET, "tournament", "entries", "--world=game", "--out=cup", "--stall-timeout=50",
               *options)
    assert done.returncode == status, done.stderr
    return done.stderr


def recordings():
    return {path: path.stat().st_mtime_ns for path in Path("cup").rglob("*.hamlet")}


def test_three_uneven_teams_rotate_and_a_neutral_keeps_its_mind():
    write_game({"north": 1, "south": 2, "seed": 1}, '[cast.Crow]\nmind = "crow.asl"\n')
    Path("game/crow.asl").write_text('!caw. +!caw <- say("Caw").\n')
    write_entries(ada=3, ben=2, cy=1)
    cup("--rounds=1")
    matches = sheet("matches")
    sides = {"north": "north", "south": "south", "seed": "team.seed"}
    for team, column in sides.items():
        seats = 2 if team == "south" else 1
        assert {match[column]: int(match[f"{team}_points"]) for match in matches} == {
            "ada": 3 * seats, "ben": 2 * seats, "cy": seats}
    standings = sheet("standings")
    assert [(row["entry"], row["won"], row["drawn"], row["lost"]) for row in standings] == [
        ("ada", "5", "0", "1"), ("ben", "3", "1", "2"), ("cy", "0", "1", "5")]
    assert "Caw" in run(HAMLET, "export", "cup/matches/1.hamlet").stdout
    assert all(Path("cup", match["replay"]).exists() for match in matches)


@pytest.mark.parametrize("options, words", [
    (["--world=town"], "has no teams"),
    (["--set=ticks=0"], "has no time limit"),
    (["--set=teams.third.colour='#123456'"], "the team 'third' of 'game' has no seat"),
    (["--set=tournament.references=['gone.asl']"], "gone.asl"),
    (["--set=tournament.references=['map.txt']"], "'map.txt' is not a .cpp"),
    (["--set=tournament.references=[]", "--references"], "no reference bots"),
    (["--system=swiss", "--rank=points"], "ranks by wins"),
    (["--world=entries/game"], "is among the files of the entry 'game'"),
    (["--sbatch=--time=1"], "needs --slurm")])
def test_what_makes_no_tournament_is_refused_before_anything_is_written(options, words):
    write_game()
    write_entries(ada=1, ben=2)
    shutil.copytree("game", "entries/game")
    assert words in cup(*options, status=2)
    assert not Path("cup").exists()


def test_reference_bots_come_from_the_world():
    write_game()
    write_entries(ada=1)
    cup("--references", "--rounds=1", "--out=usual")
    assert [row["entry"] for row in sheet("standings", "usual")] == ["ada", "reference/idle"]

    write_game(more='[tournament]\nreferences = ["bots/best.asl", "bots/best.py"]\n')
    write_entries("game/bots", plans=3)
    Path("game/bots/best.asl").write_text('{ include("plans.asl") }\n')
    Path("game/bots/best.py").write_text(
        "import hamlet, os\nprint(*os.listdir())\nclass Idle(hamlet.Bot):\n"
        "    def think(self, turn): pass\nhamlet.bot_main(Idle())\n")
    cup("--references", "--rounds=1")
    assert [(row["entry"], row["forfeited"]) for row in sheet("standings")] == [
        ("reference/best.asl", "0"), ("ada", "0"), ("reference/best.py", "0")]
    assert Path("cup/matches/6-Left1.log").read_text() == "best.py\n"
    Path("game/bots/best.asl").write_text("+!oops <- \n")
    assert "best.asl:" in run(HAMLET, "check", "game").stderr


def test_a_changed_world_is_noticed_and_the_folder_goes_on_from_its_copy():
    write_game()
    write_entries(ada=1, ben=2)
    cup("--rounds=1", "--rank=wins")
    before = recordings()
    Path("game/idle.asl").write_text("changed.\n")
    assert "differs in the world's files (idle.asl)" in cup("--rounds=2", status=2)
    shutil.rmtree("game")
    os.mkdir("elsewhere")
    done = run(HAMLET, "tournament", "../cup", "--rounds=2", cwd="elsewhere")
    assert done.returncode == 0, done.stderr
    assert len(sheet("matches")) == 4 and before.items() < recordings().items()
    assert json.loads(Path("cup/tournament.json").read_text())["rank"] == "wins"
    write_entries(ben=3)
    assert "its entries (ben)" in run(HAMLET, "tournament", "cup").stderr


def test_an_entry_cannot_read_the_world_even_beside_its_toolchain():
    write_game()
    write_entries(ada=1)
    os.mkdir("shared")
    os.rename("game", "shared/game")
    Path("shared/library.txt").write_text("")
    paths = [os.path.abspath(path) for path in
             ("shared/library.txt", "shared/game/world.toml", "cup/world/game/world.toml")]
    Path("entries/curious.py").write_text(
        f"for path in {paths}:\n    try: open(path); print('read')\n"
        "    except OSError: print('hidden')\n")
    env = {**os.environ, "PYTHONPATH": os.path.abspath("shared")}
    run(HAMLET, "tournament", "entries", "--world=shared/game", "--out=cup", "--rounds=1", env=env)
    run(HAMLET, "tournament", "cup", "--rounds=2", env=env)
    for match in (1, 3):
        log = Path(f"cup/matches/{match}-Right1.log").read_text()
        assert log.split() == ["read", "hidden", "hidden"]


def test_a_swiss_tournament_finds_the_best_in_few_matches_and_resumes_alike():
    write_game()
    write_entries(**{f"bot{n}": n for n in range(1, 8)})
    Path("entries/essay.txt").write_text("No bot.\n")
    swiss = ("--system=swiss", "--seed=1")
    cup(*swiss, "--rounds=3", "--jobs=3", "--out=whole")
    cup(*swiss, "--rounds=2", "--jobs=1")
    Path("cup/matches/2.hamlet").unlink()
    cup("--rounds=3")
    matches, standings = sheet("matches"), sheet("standings")
    assert (matches, standings) == (sheet("matches", "whole"), sheet("standings", "whole"))
    assert len(matches) == 3 * 6
    sides = Counter((match["left"], match["right"]) for match in matches)
    assert set(sides.values()) == {1} and all((b, a) in sides for a, b in sides)
    assert (standings[0]["entry"], standings[0]["score"]) == ("bot7", "6.0")
    assert (standings[-1]["entry"], standings[-1]["byes"]) == ("essay", "0")
    assert sorted(row["byes"] for row in standings) == list("00000111")
    assert "--system (it has swiss)" in cup("--system=round-robin", status=2)


def test_an_error_in_the_worlds_script_stops_it_and_blames_nobody():
    write_game(more='[rules.bug]\nscript = "bug.lua"\n')
    Path("game/bug.lua").write_text(
        "return {\n  act = function(world, agent, act)\n    error('no such act')\n  end,\n}\n")
    write_entries(ada=1, ben=2)
    Path("entries/cy.asl").write_text("!go. +!go <- act(dance).\n")
    words = cup("--rounds=1", "--jobs=1", status=1)
    assert "the world failed in match 3 (ada, cy)" in words and "bug.lua:3" in words
    assert [match["fault"] for match in sheet("matches")] == ["", ""] + ["not played yet"] * 4
    assert len(recordings()) == 3
    assert "bug.lua:3" in cup(status=1) and sheet("standings")[0]["won"] == "2"
