"""A ladder, in a game of the teacher's own."""

import json
from pathlib import Path

import pytest
from class_server import Refused, serve_class
from harness import await_true

RULES = """return { act = function(world, agent, act)
  if act == "DIG" then agent:add_score(1) end
end }"""
WORLD = """name = "dig"
size = 5
ticks = 12
[teams.north]
seats = 1
mind = "lazy.asl"
[teams.south]
seats = 1
mind = "lazy.asl"
[rules.dig]
script = "dig.lua"
[tournament]
references = ["lazy.asl"]
"""


def digger(times):
    return f'!go. +!go <- .print("plan {times}"); ' + "; ".join(["act(dig)"] * times) + "."


@pytest.fixture
def room():
    Path("dig").mkdir()
    for name, text in {"world.toml": WORLD, "dig.lua": RULES, "lazy.asl": digger(2)}.items():
        Path("dig", name).write_text(text)
    with serve_class("--ladder=./dig", names=["Ann", "Ben", "Cy"]) as room:
        yield room


def enter(room, name, code, language="asl"):
    return room[name].post(room.path("ladder-") + "/entries", language=language, code=code)["id"]


def standings(room):
    ladder = room["Cy"].get(room.path("ladder-") + "/ladder")
    return {one["player"]: one for one in ladder["standings"]}


def settled(room):
    now = standings(room)
    return all(one["is_settled"] or one["is_out"] for one in now.values()) and now


def test_ratings_find_the_order_and_a_new_version_starts_uncertain(room):
    enter(room, "Ann", digger(1))
    first = enter(room, "Ben", digger(3))
    enter(room, "Cy", "syntax error", "py")
    table = await_true(lambda: settled(room))
    assert [name for name in table if name != "Cy"] == ["Ben", "reference/lazy", "Ann"]
    assert (table["Cy"]["is_out"], table["Cy"]["matches"], table["Ben"]["lost"]) == (True, 3, 0)
    with pytest.raises(Refused, match="your entry already"):
        enter(room, "Ben", digger(3))
    # So that nothing is played while the new version is looked at.
    room["Cy"].start(2, "while True:\n    pass\n")
    second = enter(room, "Ben", digger(4))
    new = standings(room)["Ben"]
    assert (new["version"], new["matches"], new["deviation"]) == (2, 0, 350)
    assert table["Ben"]["deviation"] < 200
    assert room["Ann"].get(f"entries/{second}")["earlier"] == first


def test_all_may_watch_a_match_but_code_and_prints_are_their_authors(room):
    entry = enter(room, "Ann", digger(5))
    match = await_true(lambda: room["Ben"].get(f"entries/{entry}")["matches"])[0]
    assert [(side["player"], side["points"]) for side in match["sides"]] == [
        ("Ann", 5), ("reference/lazy", 2)]
    for user, knows in ((room["Ann"], True), (room.teacher, True), (room["Ben"], False),
                        (room.projector, False)):
        for path in (f"api/entries/{entry}", f"api/matches/{match['id']}",
                     f"replays/match/{match['id']}/0/session"):
            assert ("plan 5" in user.text(path)) == knows
    shown = json.loads(room["Ben"].text(f"replays/match/{match['id']}/0/session"))
    assert {player for _, player in shown["players"]} == {"Ann", "reference/lazy"}


def test_a_challenge_is_played_on_either_side_and_is_not_rated(room):
    for seed, times, remark in ((0, 3, "won, 3 to 2"), (1, 1, "lost, 1 to 2")):
        run = room["Ann"].run("ladder-", digger(times), "challenge", "asl", seed=seed,
                              rival="reference/lazy")
        assert run["remark"] == remark and run["result"]["teams"][seed]["is_own"]
        assert "plan 2" not in json.dumps(run)
    assert "Ann" not in standings(room)


def test_a_world_with_no_teams_or_a_broken_rule_says_so(room):
    with pytest.raises(Refused, match="400 'sandbox' has no teams"):
        room.teacher.post("activities", kind="ladder", source="sandbox")
    Path("dig/dig.lua").write_text(RULES.replace("agent:add_score(1)", "error('hidden')"))
    enter(room, "Ann", digger(1))
    path = room.path("ladder-") + "/ladder"
    assert "hidden" in await_true(lambda: room.teacher.get(path)["failure"])
    assert "hidden" not in room["Ann"].get(path)["failure"]
    assert standings(room)["Ann"]["matches"] == 0
