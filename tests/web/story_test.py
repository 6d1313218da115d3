"""The sentences and the looks that pages are sent."""

import json
import re
import subprocess
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import HAMLET, run, serve
from web_port import Page, ask

import hamlet

WORLDS = Path(__file__).parents[2] / "worlds"

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def told_in(segments):
    return [each["told"] for segment in segments for frame in segment["frames"]
            for each in frame.get("events", []) + frame.get("speech", []) if "told" in each]


def segments_of(world, ticks):
    """What a page is sent of a run's recording."""
    done = run(HAMLET, "run", world, "--transport=inproc", f"--ticks={ticks}", "--record=a.hamlet",
               "--json")
    last = json.loads(done.stdout)["ticks"]
    with subprocess.Popen([HAMLET, "replay", "a.hamlet", "--watch", "--port=0", "--json"],
                          stdout=subprocess.PIPE) as replay:
        try:
            server = SimpleNamespace(**json.loads(replay.stdout.readline()))
            return [json.loads(ask(server, f"/segment?tick={tick}")[1])
                    for tick in range(1, last + 1, 240)]
        finally:
            replay.terminate()


def test_a_live_page_has_the_terminals_sentences_in_every_segment():
    # The terminal varies and joins its sentences, so both are given one way to tell talk.
    town = ("run", "town", "--transport=inproc", "--ticks=720",
            """--set=story.lines.talk='{who} tells {whom}{where}: "{speech}"'""")
    with hamlet.LocalServer(*town, "--watch", "--speed=0.01") as server, Page(server) as page:
        page.do("SPEED {Value 100}")
        page.status(lambda status: status["last"] >= 480)
        page.do("PAUSE")
        told = told_in(json.loads(ask(server, f"/segment?tick={tick}")[1]) for tick in (1, 241))
    lines = re.findall(r"^ +([01]):\d\d  (.*?)(?:  \[never.*)?$", run(HAMLET, *town).stdout, re.M)
    spoken = [(minute, text) for minute, text in lines if ': "' in text]
    assert {minute for minute, _ in spoken} == {"0", "1"}
    assert [text for _, text in spoken if text not in told] == []
    assert any(re.fullmatch(r"\w+ says yes to \w+", text) for text in told)


@pytest.mark.parametrize(
    "world", ["amends", "fire", "gather", "heirs", "mines", "quest", "school", "tower", "town"])
def test_a_built_in_world_has_words_for_its_log_and_its_own_look_for_each_thing(world):
    segments = segments_of(world, 720)
    told = {re.sub(r': ".*', "", text) for text in told_in(segments)}
    assert len(told) > 5
    assert [text for text in told if re.search(r'_|[A-Z]{3}|does "|the cue|\(', text)] == []

    frames = [frame for segment in segments for frame in segment["frames"]]
    items = {event["item"]["kind"] for frame in frames for event in frame.get("events", [])
             if "item" in event}
    items |= {prop["kind"] for segment in segments for prop in segment["opening"]["props"]}
    marks = {mark["kind"] for frame in frames for mark in frame.get("display", {}).get("marks", [])}
    file = WORLDS / ("town" if world == "amends" else world) / "looks.toml"
    looks = tomllib.loads(file.read_text())["looks"]
    for table, kinds in {"items": items, "marks": marks - {"", "door", "open_door"}}.items():
        assert [kind for kind in kinds if "shape" not in looks.get(table, {}).get(kind, {})] == []


def test_a_cue_is_told_in_the_worlds_words_or_the_narrators(tmp_path):
    (tmp_path / "world.toml").write_text("""
        size = 4
        places.pond.at = [1, 1]
        story.places.pond = "by the pond"
        story.cues.hum = "{who} is to hum {tune}"
        cast.Ann.mind = "idle.asl"
        director.start.do = [
          { cue = "meet", agent = "Ann", with = "Ben", place = "pond", sets_out = 30 },
          { cue = "hum", agent = "Ann", tune = "a waltz" },
          { cue = "hum", agent = "Ann" },
          { cue = "go_home", agent = "Ann", by = 5 },
        ]""")
    (tmp_path / "idle.asl").write_text("idle.")
    assert told_in(segments_of(tmp_path, 4))[1:] == [
        "Ann is to meet Ben by the pond", "Ann is to hum a waltz", 'Ann gets the cue "hum"',
        'Ann gets the cue "go home"']


def looks_of(world):
    with serve(world=world) as server:
        return json.loads(ask(server, "/session")[1])["vocabulary"]["looks"]


def test_a_world_has_its_own_looks_and_borrows_the_tables_that_it_leaves_out(tmp_path):
    (tmp_path / "world.toml").write_text("size = 4\n")
    assert looks_of(tmp_path)["items"]["rose"]["shape"] == "flower"
    (tmp_path / "looks.toml").write_text('[looks]\nitems.gem.shape = "ball"\nbodies = {}\n')
    looks = looks_of(tmp_path)
    assert looks["items"] == {"gem": {"shape": "ball"}} and looks["bodies"] == {}
    assert looks["fields"]["fire"]["flames"]


@pytest.mark.parametrize("line, cause", [
    ('actions.KISS = "leanin"', "lean_in"), ('items.gem.colour = "red;"', "expected a colour"),
    ("fields.fog.cover = [0.5]", "two numbers"), ('marks.exit.shap = "dot"', "shape"),
    ('figures.plot = "hidden"', "never")])
def test_a_mistake_in_the_looks_names_its_line(tmp_path, line, cause):
    (tmp_path / "world.toml").write_text("size = 4\n")
    (tmp_path / "looks.toml").write_text(f"[looks]\n{line}\n")
    done = run(HAMLET, "check", tmp_path)
    assert done.returncode != 0 and "looks.toml:2" in done.stderr and cause in done.stderr
