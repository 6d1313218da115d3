"""What pages are sent of a map that changes, and of a script's error."""

import json
from pathlib import Path

import pytest
from harness import serve
from web_port import Page, ask

WIDTH = 13
NEAR, FAR = 1 * WIDTH + 2, 1 * WIDTH + 10
JOIN = "INIT {Name Ada} {Protocol 1}"


@pytest.fixture(autouse=True)
def rooms(tmp_path, monkeypatch):
    """Two rooms that cannot see each other. Each gains a wall at tick 3."""
    monkeypatch.chdir(tmp_path)
    Path("rooms").mkdir()
    Path("rooms/map.txt").write_text("#" * WIDTH + "\n" + "#.....#.....#\n" * 3 + "#" * WIDTH)
    Path("rooms/world.toml").write_text("""
        map = "map.txt"
        guests.start = "west"
        places.west.at = [4, 3]
        doors.vault = { at = [10, 3], key = "ruby" }
        rules.walls.script = "walls.lua"
    """)
    Path("rooms/walls.lua").write_text("""return { step = function(world)
        if world.tick == 3 then
          world:set_cell(2, 1, 0, "#")
          world:set_cell(10, 1, 0, "#")
          world:mark("trap", "door", 2, 1, 0, "secret word")
        end
        if world.tick == 8 then error("the answer is 42") end
    end }""")


TOKENS = ("--token=play", "--control-token=control", "--wait-for=1")


def step_to(teacher, tick):
    """A tick is told once the next has begun."""
    for _ in range(tick + 1):
        teacher.do("STEP")
    teacher.status(lambda status: status["last"] >= tick)


def test_a_player_is_sent_only_the_changes_and_doors_that_it_has_seen_and_no_traceback():
    with serve(*TOKENS, "--speed=100", world="rooms") as server, \
            Page(server, "control") as teacher, Page(server, "play") as player:
        player.do(JOIN)
        sent = list(player.events())
        watched = list(teacher.events())
    assert [(tick["tick"], tick["cells"]) for name, tick in sent
            if name == "perceived" and "cells" in tick] == [(3, {"indices": [NEAR], "kinds": "#"})]
    assert {(tick["tick"] >= 3, *mark["at"]) for name, tick in sent if name == "perceived"
            for mark in tick.get("display", {}).get("marks", [])} == {(True, 500, 300, 100)}
    for hidden in ("vault", "trap", "secret word"):
        assert hidden not in str(sent) and hidden in str(watched)
    assert "the answer is 42" not in str(sent) and "error" in sent[-1][1]["remark"]
    assert "walls.lua:7: the answer is 42\n" in watched[-1][1]["remark"]


def test_only_a_watcher_is_told_what_an_agent_knows_of_the_map():
    with serve(*TOKENS, "--speed=100", world="rooms") as server, \
            Page(server, "control") as teacher, Page(server, "play") as player:
        teacher.do("PAUSE")
        player.do(JOIN)
        step_to(teacher, 4)
        known = json.loads(ask(server, "/known?tick=4&agent=1", token="control")[1])
        segment = json.loads(ask(server, "/segment?tick=4", token="control")[1])
        assert ask(server, "/known?tick=4&agent=1", token="play")[0] == 401
    assert [(step["tick"], step["cells"]["indices"]) for step in known["steps"]] == [
        (1, []), (3, [NEAR])]
    assert segment["frames"][2]["cells"]["indices"] == [NEAR, FAR]


def test_a_player_who_reads_late_still_gets_the_changes_of_the_ticks_that_it_skipped():
    Path("rooms/walls.lua").write_text("""return {
      step = function(world) if world.tick == 1500 then world:set_cell(2, 1, 0, "#") end end,
      perceive = function(world, agent, percepts)
        for i = 1, 30 do percepts["ballast" .. i] = string.rep("x", 200) end
      end,
    }""")
    with serve(*TOKENS, "--speed=1000", world="rooms") as server, \
            Page(server, "control") as teacher, Page(server, "play") as player:
        player.do(JOIN)
        teacher.status(lambda status: status["last"] >= 1800)
        teacher.do("PAUSE")
        ticks = {}
        for name, data in player.events():
            if name == "perceived":
                ticks[data["tick"]] = data.get("cells")
            elif name == "status" and data["paused"]:
                break
    assert 1500 not in ticks
    assert [cells for cells in ticks.values() if cells] == [{"indices": [NEAR], "kinds": "#"}]
