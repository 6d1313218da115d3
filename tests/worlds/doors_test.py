"""A door that was drawn in Tiled, as each kind of agent and each reader of recordings meets it."""

import json
import sys

import pytest
from harness import HAMLET, Scripted, run, succeed

import hamlet

MAP = """<map orientation="orthogonal" tilewidth="10" tileheight="10" width="9" height="3">
<objectgroup name="walls">
<object x="40" y="0" width="10" height="10"/><object x="40" y="20" width="10" height="10"/>
<object name="gate" type="door" x="40" y="10" width="10" height="10">
<properties><property name="key" value="key"/></properties></object>
<object name="vault" type="place" x="80" y="10" width="10" height="10"/>
<object name="key" type="item" x="5" y="15"/><object type="start" x="5" y="15"/>
</objectgroup></map>"""

ASL = """!g.
+!g <- ?door(gate, key, Kind); ?item(Id, Kind); pick_up(Id); go_to(vault).
+cell(X, Y, _, Kind) : .cell(X, Y, Kind) & .cell(X, 0, 0, wall) <- say(Kind).
"""
BOTS = {
    "bot.asl": ASL,
    "bot.py": """import hamlet
class Bot(hamlet.Bot):
    def think(self, turn):
        if turn.tick == 1:
            turn.pick_up(1)
        if turn.tick == 2:
            turn.go_to("vault")
        if any(event.kind == "cell" for event in turn.events):
            is_open = turn.world.map.is_open(hamlet.Cell(4, 1))
            assert turn.world.map.cells.count("#") == 3 - is_open
            turn.say("floor" if is_open else "wall")
hamlet.bot_main(Bot())
""",
    "bot.js": """import * as hamlet from "hamlet-client";
hamlet.botMain({ think(turn) {
  if (turn.tick === 1) turn.pickUp(1);
  if (turn.tick === 2) turn.goTo("vault");
  if (!turn.events.some((event) => event.kind === "cell")) return;
  const isOpen = turn.world.map.isOpen(new hamlet.Cell(4, 1));
  if (turn.world.map.cells[13] !== (isOpen ? "." : "#")) throw new Error("stale cells");
  turn.say(isOpen ? "floor" : "wall");
} });
"""}


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.tmx").write_text(MAP)
    (tmp_path / "world.toml").write_text('map = "map.tmx"\nticks = 30\n')
    (tmp_path / "cast.toml").write_text('map = "map.tmx"\nticks = 30\ncast.Ada.mind = "bot.asl"\n')
    for name, text in BOTS.items():
        (tmp_path / name).write_text(text)


def hash_of(*arguments):
    return json.loads(succeed(*arguments, "--json").splitlines()[-1])["hash"]


def rows_of(recording, kind):
    rows = map(json.loads, succeed("export", recording).splitlines())
    return [row for row in rows if row["type"] == kind]


def test_check_lists_it_and_finds_the_vault_within_reach():
    assert "doors: gate [4, 1]" in succeed("check", ".")


@pytest.mark.parametrize("bot, transport", [("bot.asl", "text"), ("bot.py", "text"),
                                            ("bot.py", "grpc"), ("bot.js", "text")])
def test_the_map_of_each_kind_of_bot_follows(bot, transport):
    programs = {"bot.py": f"'{sys.executable}' bot.py", "bot.js": f"'{HAMLET}' bot bot.js"}
    story = succeed("run", ".", f"--cast=Ada={programs.get(bot, bot)}", f"--transport={transport}",
                    "--record=a.hamlet")
    assert "Ada opens the gate" in story
    assert [row["text"] for row in rows_of("a.hamlet", "say")] == ["floor", "wall"]


def test_a_recording_verifies_forks_and_is_served_again():
    played = hash_of("run", "cast.toml", "--transport=inproc", "--record=a.hamlet")
    assert hash_of("replay", "a.hamlet", "--verify") == played
    opened, shut = rows_of("a.hamlet", "map")
    assert [(row["cells"], row["text"]) for row in (opened, shut)] == [([13], "."), ([13], "#")]
    for tick in (0, opened["tick"], opened["tick"] + 2, shut["tick"] + 1):
        assert hash_of("replay", "a.hamlet", f"--fork={tick}", "--transport=inproc",
                       f"--record={tick}.hamlet") == played
    succeed("replay", "a.hamlet", "--as=Ada", "--cast=Ada=bot.asl")


def test_a_fork_may_change_what_a_door_does_but_not_where_it_is():
    succeed("run", "cast.toml", "--transport=inproc", "--record=a.hamlet")
    fork = ("replay", "a.hamlet", "--fork=2", "--transport=inproc", "--record=b.hamlet")
    refusal = run(HAMLET, *fork, "--set=doors.b.at=[2,2]").stderr
    assert "too late to change where the doors" in refusal
    branch = hash_of(*fork, "--set=doors.gate.stays_open=true")
    assert hash_of("replay", "b.hamlet", "--verify") == branch
    assert '"type":"map"' in run(HAMLET, "diff", "a.hamlet", "b.hamlet").stdout


def test_a_map_that_a_script_keeps_changing_forks_alike_with_minds_that_read_it(tmp_path):
    (tmp_path / "quake.lua").write_text("""return { step = function(world)
      world:set_cell(math.random(0, 11), math.random(0, 11), 0, math.random() < 0.3 and "#" or ".")
    end }""")
    (tmp_path / "shy.asl").write_text("""
      +cell(X, Y, _, wall) : .cell(Y, X, floor) <- !go(Y, X).
      +!go(X, Y) <- go_to(X, Y).
      -!go(_, _) <- say(no).""")
    (tmp_path / "quake.toml").write_text("""size = 12
      ticks = 300
      senses.sight = 4
      rules.quake.script = "quake.lua"
      cast = {Ada.mind = "shy.asl", Bo.mind = "shy.asl"}""")
    played = hash_of("run", "quake.toml", "--record=a.hamlet")
    assert len(rows_of("a.hamlet", "arrived")) > 3
    assert hash_of("replay", "a.hamlet", "--verify") == played
    assert hash_of("replay", "a.hamlet", "--fork=150", "--record=b.hamlet") == played


def test_drivers_share_no_changes_and_pass_on_only_news():
    welcome = hamlet.Welcome(map=hamlet.Grid(hamlet.Cell(2, 1, 1), ".#"))
    bot = Scripted(lambda turn: turn.say(turn.world.map.cells))
    ada, bo = hamlet.BotDriver(bot, welcome), hamlet.BotDriver(bot, welcome)
    dug = hamlet.Event("cell", detail=".", attributes={"cell": [1, 0, 0]})
    outside = hamlet.Event("cell", detail="#", attributes={"cell": [-1, 0, 0]})
    assert ada.answer(hamlet.Batch(events=[dug, dug, outside])).commands[0].text == ".."
    assert bot.batches[0].events == [dug, outside]
    assert bo.answer(hamlet.Batch()).commands[0].text == ".#"
