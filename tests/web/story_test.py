"""The sentences and the looks that pages are sent."""

import json
import re

import pytest
from harness import HAMLET, run, serve
from web_port import Page, ask

import hamlet


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def told_in(segments):
    return [each["told"] for segment in segments for frame in segment["frames"]
            for each in frame.get("events", []) + frame.get("speech", []) if "told" in each]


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
    ("fields.fog.cover = [0.5]", "two numbers"), ('marks.exit.shap = "dot"', "shape")])
def test_a_mistake_in_the_looks_names_its_line(tmp_path, line, cause):
    (tmp_path / "world.toml").write_text("size = 4\n")
    (tmp_path / "looks.toml").write_text(f"[looks]\n{line}\n")
    done = run(HAMLET, "check", tmp_path)
    assert done.returncode != 0 and "looks.toml:2" in done.stderr and cause in done.stderr
