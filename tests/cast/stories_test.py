"""How the built-in worlds' stories read, judged from the printed text alone."""

import functools
import re
import tomllib
from collections import Counter

import pytest
from harness import ROOT, succeed

WORLDS = sorted(path.parent.name for path in ROOT.glob("worlds/*/world.toml"))
WITHOUT_CAST = ("crowd", "sandbox")
WITH_CAST = [world for world in WORLDS if world not in WITHOUT_CAST]
THINGS = ("berry berries melons? pumpkins? nuggets? rose tulip flower letter rope sword bomb key "
          "treasure block animals football films music space jokes dragons cars").split()
NUMBER = r"(?:two|three|four|five|six|seven|eight|nine|\d+)"


@functools.cache
def settings_of(path):
    """The tables of a world's file and of those that it includes."""
    own = tomllib.loads(path.read_text())
    return [own] + [table for name in own.get("include", [])
                    for table in settings_of(path.parent / name)]


def story_of(world, seed, *options):
    text = succeed("run", world, f"--seed={seed}", "--transport=inproc", "--no-record", *options)
    return re.findall(r"^ *\d+:\d\d  (.*)$", text, re.M)


def patterns_in(line, world):
    """Its clauses, with blanks for people, places, things, numbers and what is quoted."""
    files = settings_of(ROOT / "worlds" / world / "world.toml")
    places = [words for file in files for words in file.get("story", {}).get("places", {}).values()]
    names = [name for file in files for name in file.get("cast", {})] + [r"(?:Red|Blue)\d"]
    things = THINGS + [item["kind"] for file in files for item in file.get("items", [])]
    line = re.sub(r'".*"', "Q", line)
    for place in sorted(places, key=len, reverse=True):
        line = line.replace(" " + place, "")
    line = re.sub(rf"\b(?:{'|'.join(names)})\b", "N", line)
    line = re.sub(r"\bN(?:, N)*(?: and N)?\b", "N", line)
    article = rf"(?:(?:the|an?|{NUMBER}) )?(?:first |second |third )?"
    line = re.sub(rf"\b{article}(?:{'|'.join(things)})\b", "T", line, flags=re.I)
    line = re.sub(rf" (?:twice|{NUMBER} times)\b", "", line)
    # A verb's singular and plural are one pattern.
    line = re.sub(r"\bN (?:is|are)\b", "N be", re.sub(r"\bN has\b", "N have", line))
    line = re.sub(r"\bN (\w+?)e?s?\b", r"N \1", line)
    return {re.sub(r"^(?:and|but) ", "", clause) for clause in line.split(", ")}


def overused(lines, world):
    """The patterns that repeat, and are in more than a tenth of the sentences."""
    counts = Counter(pattern for line in lines for pattern in patterns_in(line, world))
    return {pattern: count for pattern, count in counts.items()
            if count > 1 and count > len(lines) / 10}


def test_the_measure_sees_through_names_places_things_numbers_and_joints():
    same = ["Anne takes the rose", "Anne and Bruno take two tulip in the park",
            "Bruno takes a rose twice, stung by the insult",
            "Emohawk hisses, and Anne takes a rose"]
    assert overused(same + [f"Line {'x' * n}" for n in range(35)], "town") == {"N tak T": 4}
    assert overused(same + [f"Line {'x' * n}" for n in range(36)], "town") == {}


@pytest.mark.parametrize("world", WITH_CAST)
def test_no_pattern_is_over_a_tenth_of_a_story(world):
    for seed in (*range(1, 4), *range(1001, 1021)):
        lines = story_of(world, seed)
        assert len(lines) >= 3
        assert overused(lines, world) == {}, f"seed {seed}, of {len(lines)} sentences"
        unworded = r"\bdoes [A-Z_]{2,}|\bproposes \w+ to |\bscores for |[{}_]| \([a-z ]+\)"
        assert [line for line in lines if re.search(unworded, re.sub(r'".*"', "", line))] == []


@pytest.mark.parametrize("world", WORLDS)
def test_every_world_has_its_words(world):
    files = settings_of(ROOT / "worlds" / world / "world.toml")
    assert any("story" in file for file in files)


def test_a_branch_retells_its_past_in_the_same_words_and_before_its_mark(tmp_path):
    recording = tmp_path / "town.hamlet"
    whole = succeed("run", "town", "--transport=inproc", "--ticks=600", f"--record={recording}")
    branch = tmp_path / "branch.hamlet"
    played = succeed("replay", recording, "--fork=400", "--seed=9", "--transport=inproc",
                     f"--record={branch}")
    for told in (played, succeed("replay", branch)):
        before, after = told.split("--- A branch begins")
        assert whole.startswith(before[:before.rindex("  0:")])
        assert min(re.findall(r"^ +(\d:\d\d)  ", after, re.M)) >= "1:40"


def test_the_quest_ends_when_its_plot_does():
    text = succeed("run", "quest", "--seed=2", "--transport=inproc", "--no-record")
    lines = re.findall(r"^ +\d:\d\d  (.*)$", text, re.M)
    assert lines[-1] == "Come what may, Hero has won Victim's heart"
    assert any("treasure" in line for line in lines[-10:])
    assert "victim loves hero: yes" in text and "the quest is fulfilled" in text
