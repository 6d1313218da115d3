"""`hamlet find`, against a recount of the exported events."""

import json
import re
import shlex
import shutil

import pytest

from harness import ROOT
from lab_support import lab

ACTION = re.compile(r"To:(\w+), ACTION (\w+)")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("find") / "the study"
    lab("batch", "town", "--runs=3", "--loss=0.2", "--vary=affect.model=alma,simplex",
        "--out", folder)
    return folder


@pytest.fixture(scope="module")
def events(study):
    rows = map(json.loads, lab("export", study).stdout.splitlines())
    return [row for row in rows if row["type"] in ("say", "lost", "level")]


@pytest.fixture(scope="module")
def actions(events):
    return [(row["run"], row["tick"], row["from"], *found.groups()) for row in events
            if row["type"] == "say" and (found := ACTION.fullmatch(row["text"]))]


def find(*arguments, **options):
    return [*map(json.loads, lab("find", *arguments, "--json", **options).stdout.splitlines())]


def deeds(matches):
    return [(row["run"], row["tick"], row["by"], row["to"], row["text"]) for row in matches]


def test_it_finds_every_slap_in_order_with_any_number_of_readers(study, actions):
    slaps = [row for row in actions if row[4] == "SLAP"]
    assert len({row[0] for row in slaps}) > 1
    for jobs in (1, 4):
        assert deeds(find(study, "action text=SLAP", "--jobs", jobs)) == slaps


def test_a_match_has_its_sentence_its_settings_and_a_command(study):
    match = find(study, "action text=SLAP")[0]
    assert match["sentence"] == f"{match['by']} slaps {match['to']}"
    assert match["settings"] == {"affect.model": "alma"}
    assert shlex.split(match["command"]) == [
        "hamlet", "replay", str(study / f"runs/{match['run']}.hamlet"), "--watch", "--tick",
        str(match["tick"])]
    assert match["command"] in lab("find", study, "action text=SLAP").stdout


@pytest.mark.parametrize("typed", [
    "ACTION BY=anne TEXT=slap|kiss", "  action  by = Anne  text = SLAP|KISS ",
    "kind=action text='KISS|SLAP' by=\"Anne\"", "*ction by=An* text=*LAP|KISS"])
def test_a_pattern_reads_as_people_type_it(study, actions, typed):
    wanted = [row for row in actions if row[2] == "Anne" and row[4] in ("SLAP", "KISS")]
    assert wanted
    assert deeds(find(study, typed)) == wanted


def test_one_thing_after_another(study, actions):
    def recount(seconds):
        return [row for row in actions if row[4] == "SLAP" and any(
            (run, by, what) == (row[0], row[3], "INSULT") and 0 < row[1] - tick <= 4 * seconds
            for run, tick, by, _, what in actions)]

    assert 0 < len(recount(3)) < len(recount(600))
    for seconds in (3, 600):
        found = find(study, "action text=SLAP to=$by", "--after", "action text=INSULT",
                     "--within", seconds)
        assert deeds(found) == recount(seconds)


def test_losses_have_their_messages(study, events):
    lost = [(row["run"], row["message"], row["to"]) for row in events
            if row["type"] == "lost" and row["addressed"]]
    found = find(study, "lost")
    assert lost and sorted((row["run"], row["message"], row["to"]) for row in found) == sorted(lost)
    assert found[0]["sentence"].endswith(f"[never reaches {found[0]['to']}]")


def test_a_feeling_matches_as_it_crosses_the_bound(study, events):
    crossings, last = [], {}
    for row in events:
        if (row.get("group"), row.get("from"), row.get("name")) == ("feeling", "Anne", "Bruno"):
            if row["value"] > 2 and last.get(row["run"], 0) <= 2:
                crossings.append((row["run"], row["tick"]))
            last[row["run"]] = row["value"]
    found = find(study, "feeling by=Anne to=Bruno above=2")
    assert crossings and [(row["run"], row["tick"]) for row in found] == crossings


def test_place_and_time_narrow_it(study):
    everywhere = find(study, "say")
    wanted = [row for row in everywhere if row["in"] == "cinema" and row["tick"] >= 400]
    assert 0 < len(wanted) < len(everywhere)
    assert find(study, "say in=cinema from=100") == wanted


@pytest.mark.parametrize("arguments, complaint", [
    (["actoin text=SLAP"], "no kind 'actoin'; did you mean 'action'?"),
    (["slap"], "did you mean 'action text=slap'?"),
    (["action by=Anne|Brnuo"], "no agent 'Brnuo'; did you mean 'Bruno'?"),
    (["action to=Zebedee"], "no agent 'Zebedee'; these runs have Anne, Bruno"),
    (["action text=SLPA"], "no action 'SLPA'; did you mean 'SLAP'?"),
    (["say in=cinmea"], "no place 'cinmea'; did you mean 'cinema'?"),
    (["action txet=SLAP"], "no key 'txet'; it has kind, by, to, text"),
    (["action by=Anne by=Bruno"], "by= is given twice"),
    (["action SLAP"], "one kind and then KEY=VALUE"),
    (["action by="], "by= needs a value"),
    (["say text='hello"], "a quote is not closed"),
    (["say from=Anne"], "from= needs a time such as 200 or 3:20, not 'Anne'; who did it is by="),
    (["act text=SLAP"], "did you mean 'action text=SLAP'?"),
    (["say", "--after=act text=KISS"], "did you mean 'action text=KISS'?"),
    (["action above=1"], "'feeling' alone"),
    (["action to=$by"], "--after"),
    (["action", "--within=5"], "--within needs --after"),
    (["action", "--after=action by=Ann"], "did you mean 'Anne'?"),
    (["say text=" + "x" * 5000], "at most 4096 bytes"),
])
def test_a_mistake_is_an_error_and_never_an_empty_result(study, arguments, complaint):
    result = lab("find", study, *arguments, "--json", status=2)
    assert complaint in result.stderr and result.stdout == ""


def test_a_time_may_be_written_as_it_is_printed(study):
    late = find(study, "action from=200")
    assert find(study, "action from=3:20") == late != find(study, "action")


def test_it_suggests_a_deed_that_the_world_has_and_the_run_has_not(tmp_path):
    lab("run", "heirs", "--ticks=4", "--transport=inproc", "--record", tmp_path / "short.hamlet")
    assert "did you mean 'EXPOSE'?" in lab("find", tmp_path, "action text=EXPOS", status=2).stderr


def test_what_could_have_happened_and_did_not_is_an_empty_result(study):
    assert find(study, "action by=Bruno to=Bruno") == []
    assert find(study, "died") == []
    assert "text=*evening*" in lab("find", study, "say text=evening").stderr
    assert find(study, "say text=*evening*") != []


def test_a_damaged_recording_is_named_and_the_others_are_searched(study, tmp_path):
    first, second = sorted(study.glob("runs/*.hamlet"))[:2]
    shutil.copy(second, tmp_path / "whole.hamlet")
    data = bytearray(first.read_bytes())
    (tmp_path / "cut.hamlet").write_bytes(data[:len(data) // 2])
    data[len(data) // 2] ^= 0xFF
    (tmp_path / "damaged.hamlet").write_bytes(data)
    (tmp_path / "empty.hamlet").write_text("")
    result = lab("find", tmp_path, "join by=Anne", "--json", status=1)
    assert [json.loads(line)["run"] for line in result.stdout.splitlines()] == [
        "cut", "damaged", "whole"]
    assert [name in result.stderr for name in ("cut.", "damaged.", "empty.", "whole.")] == [
        True, True, True, False]


def test_it_searches_what_the_first_release_recorded():
    runs = {row["run"] for row in find(ROOT / "tests/release/0.1.0/recordings", "join")}
    assert {"town", "quest", "fire", "gather"} <= runs
