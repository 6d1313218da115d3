"""Games with rules in Lua, through the program: runs, recordings, batches and the host."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, Raw, await_true, optional_program, run, serve
from web_port import ask, start_session

import hamlet

DIGGING = """return { step = function(world)
  local seen = world.memory.seen or {}
  for _, agent in ipairs(world:agents()) do seen[agent.name] = (seen[agent.name] or 0) + agent.x end
  for name, sum in pairs(seen) do world:figure(name, sum) end
  world.memory.seen = seen
  world:set_cell(math.random(0, 7), math.random(0, 7), 0, math.random() < 0.3 and "#" or ".")
  assert(world.tick ~= world.settings.breaks_at, "boom")
end }"""
WANDERER = "!go. +!go <- go_to(math.floor(math.random * 8), 4); !go. -!go <- .wait(250); !go."


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("worlds/dig").mkdir(parents=True)
    Path("worlds/dig/world.toml").write_text(
        "size = 8\nticks = 60\n[teams.moles]\nseats = 2\nmind = 'mole.asl'\n"
        "[rules.dig]\nscript = 'dig.lua'\n")
    Path("worlds/dig/dig.lua").write_text(DIGGING)
    Path("worlds/dig/mole.asl").write_text(WANDERER)


def output(*arguments, status=0):
    done = run(HAMLET, *arguments)
    assert done.returncode == status, done.stderr
    return done.stdout if status != 2 else done.stderr


def summary(*arguments, status=0):
    return json.loads(output(*arguments, "--json", status=status))


def test_one_seed_gives_one_history_and_the_recording_alone_verifies_and_forks():
    hashes = {summary("run", "worlds/dig", "--seed=5", "--speed=max", f"--transport={way}",
                      f"--record={way}.hamlet")["hash"] for way in ("inproc", "text", "grpc")}
    assert len(hashes) == 1
    shutil.rmtree("worlds")
    output("replay", "text.hamlet", "--verify")
    assert summary("replay", "text.hamlet", "--fork=30", "--record=same.hamlet")["hash"] in hashes
    other = summary("replay", "text.hamlet", "--fork=30", "--seed=6", "--record=other.hamlet")
    assert other["hash"] not in hashes
    output("replay", "other.hamlet", "--verify")


def test_a_batch_folder_holds_the_script():
    output("batch", "worlds/dig", "--runs=1", "--out=runs")
    shutil.rmtree("worlds")
    output("batch", "runs", "--runs=2")
    rows = list(csv.DictReader(Path("runs/runs.csv").read_text("utf-8-sig").splitlines()))
    assert [row["complete"] for row in rows] == ["true", "true"]


@pytest.mark.parametrize("way", ["inproc", "text"])
def test_an_error_ends_the_run_and_leaves_a_whole_recording(way):
    done = run(HAMLET, "run", "worlds/dig", "--set=rules.dig.breaks_at=9", "--speed=max",
               f"--transport={way}", "--record=broken.hamlet")
    assert done.returncode == 1
    assert "worlds/dig/dig.lua:7: boom\nhamlet: stack traceback:\n" in done.stderr
    recorded = json.loads(run(HAMLET, "replay", "broken.hamlet", "--json").stdout)
    assert (recorded["ticks"], recorded["complete"]) == (9, False)
    output("replay", "broken.hamlet", "--verify")


def test_agents_are_not_told_what_the_error_was():
    with serve("--set=rules.dig.breaks_at=2", "--speed=max", world="worlds/dig") as server:
        with Raw(server.ports["bot"]) as agent, Raw(server.ports["bot"]) as mate:
            agent.send("INIT {Name Moles1} {Protocol 1} {FreeRunning True}")
            mate.send("INIT {Name Moles2} {Protocol 1} {FreeRunning True}")
            assert agent.until("FIN") == {"Reason": "the world's rules have an error"}


def test_check_plays_a_few_ticks_with_a_stranger_who_tries_things():
    assert "No faults" in output("check", "worlds/dig")
    said = output("check", "worlds/dig", "--set=rules.dig.breaks_at=9", status=2)
    assert "dig.lua:7: boom" in said
    Path("worlds/dig/dig.lua").write_text(
        "return { act = function(_, _, _, target)\n print(target.name) end }")
    assert "dig.lua:2: attempt to index a nil value" in output("check", "worlds/dig", status=2)


@pytest.mark.parametrize("slip, occasion", [
    ("print(target.name)", "with no target"),
    ("if target and agent:reaches(target) and target.team ~= agent.team then error('boom') end",
     "on each other"),
])
def test_check_tries_each_act_that_a_script_names(slip, occasion):
    output("new", "gems", "--game")
    Path("gems/rules.lua").write_text(
        "return { act = function(world, agent, act, target)\n"
        "  if act == 'BOW' then world:finish() end\n"
        f"  if act == 'TACKLE' and agent.team then {slip} end end }}")
    said = output("check", "gems", status=2)
    assert "rules.lua:3: " in said and f"tried the act TACKLE {occasion}" in said


def test_an_error_ends_no_other_session_of_a_host():
    with hamlet.LocalServer("host", "--out=out", "--worlds=worlds") as host:
        def ended(session):
            def state():
                return json.loads(ask(host, f"/api/sessions/{session['id']}")[1])
            await_true(lambda: not state()["live"])
            return state()

        broken, sound = (start_session(host, world="dig", speed="max", deadline="none",
                                       set={"rules.dig.breaks_at": tick}) for tick in (3, 0))
        assert (ended(broken)["complete"], ended(broken)["ticks"]) == (False, 3)
        assert (ended(sound)["complete"], ended(sound)["ticks"]) == (True, 60)


def test_a_new_game_is_sound_and_its_bot_passes_its_lesson():
    output("new", "gems", "--game")
    assert "No faults" in output("check", "gems")
    assert "Passed: 10 of 10" in output("grade", "./gems", "--", "gems/bot.py")


def test_the_language_server_knows_the_api_and_finds_our_scripts_sound():
    server = optional_program("lua-language-server")
    if not server:
        pytest.skip("lua-language-server is not installed")
    output("new", "gems", "--game")
    for script in ROOT.glob("worlds/*/*.lua"):
        shutil.copy(script, "gems")
    Path("gems/slip.lua").write_text(
        "---@type Rules\nreturn { step = function(world) world:agents()[1]:add_scor(1) end }")
    found = run(server, "--check=gems", "--checklevel=Warning", "--logpath=log", "--metapath=meta")
    assert "add_scor" in found.stdout and "1 problems found" in found.stdout, found.stdout


def test_in_mines_those_who_hold_doors_win_in_either_language():
    assert len((ROOT / "worlds/mines/mines.lua").read_text().splitlines()) < 150
    bot = f"{HAMLET} bot {ROOT / 'worlds/mines/miner.py'}"
    for seats in ((), ("Red1",), ("Red2",)):
        outcome = summary("run", "mines", "--speed=max", "--no-record",
                          *(f"--cast={seat}={bot}" for seat in seats))["outcome"]
        assert outcome["team.red"] > outcome["team.blue"] > 0, seats


RAID = {
    "world.toml": """size = 8
ticks = 20
doors.hatch = { at = [4, 4], key = "key" }
items = [{ kind = "key", at = [1, 1] }]
scores = [{ pick_up = "coin" }]
rules.raid.script = "raid.lua"
learning = { planes = ["item.coin", "percept.door.hatch.state=open"], actions = ["act.SHOUT"] }
""", "raid.lua": """return {
  start = function(world) world:add_item("coin", 2, 2) end,
  step = function(world) world:figure("opened", #world:events("door_opened")) end,
  act = function(world, agent, act) if act == "SHOUT" then world:event("score") end end,
  perceive = function(world) local _ = world:events("score") end,
}""", "README.md": "Do not SPOUT.", "lesson.toml": """title = "Raid"
seats = ["Ada"]
checks = [{ name = "a", points = 1, expect = { kind = "pick_up", text = "key" } },
          { name = "b", expect = { kind = "door_opened", text = "hatch" } },
          { name = "c", expect = { kind = "act", text = "SHOUT|SPOUT|WAVE", at_most = 0 } }]
"""}


@pytest.mark.parametrize("file, right, wrong, words", [
    ("world.toml", 'pick_up = "coin"', 'pick_up = "coins"', ":5: this world has no 'coins'"),
    ("world.toml", "item.coin", "item.coim", "did you mean 'coin'"),
    ("world.toml", "door.hatch", "door.hach", "did you mean 'hatch'"),
    ("world.toml", "act.SHOUT", "act.SHUOT", "did you mean 'SHOUT'"),
    ("world.toml", '"raid.lua"', "“raid.lua”", "use straight quotes"),
    ("world.toml", '"raid.lua"', r'"C:\Users\raid.lua"', "write / in place of"),
    ("raid.lua", "door_opened", "door_open", ":3: no event is of the kind 'door_open'"),
    ("lesson.toml", '"key"', '"kye"', "did you mean 'key'"),
    ("lesson.toml", '"hatch"', '"hach"', "did you mean 'hatch'"),
    ("lesson.toml", "SHOUT", "SHUOT", "did you mean 'SHOUT'"),
    ("lesson.toml", '"Ada"', '"Red 1"', ":2: seats")])
def test_check_names_a_slip_in_any_of_a_games_files(file, right, wrong, words):
    Path("raid").mkdir()
    for name, text in RAID.items():
        Path("raid", name).write_text(text)
    assert "No faults." in output("check", "raid")
    Path("raid", file).write_text(RAID[file].replace(right, wrong))
    error = output("check", "raid", status=2)
    assert f"raid/{file}:" in error and words in error


def test_a_file_that_notepad_gave_another_ending_is_named():
    Path("worlds/dig/world.toml").rename("worlds/dig/world.toml.txt")
    assert "rename world.toml.txt" in output("check", "worlds/dig", status=2)
