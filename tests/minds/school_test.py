"""The world `school`, as its users run it."""

import sys
from xml.etree import ElementTree

import pytest
from harness import HAMLET, ROOT, run
from runs import fault_of, last_notes, play, rows_of

SHORT = ("ticks=1200", "rules.school.term=150")
OUTGOING = [f"cast.Ada.learned.when.feeling_{mood}_{standing}='0 meet_stranger 9'"
            for mood in ("happy", "calm", "sad") for standing in ("lonely", "content")]


def study(recording, *arguments):
    export = run(HAMLET, "export", recording, "--format=jsonl")
    return run(sys.executable, ROOT / "lab/studies/school.py", *arguments, input=export.stdout)


def preferences(recording, child):
    """In the situation that the child has met most often."""
    lines = [line.split() for (name, key), line in last_notes(rows_of(recording)).items()
             if name == child and key.startswith("learned.when.")]
    words = max(lines, key=lambda words: int(words[0]))
    return dict(zip(words[1::2], map(int, words[2::2])))


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("school") / "school.hamlet"
    play("school", *SHORT, *OUTGOING, "coping.beliefs=shunned(ada)", record=path)
    return path


def test_children_differ_only_if_they_adapt():
    adapted = play("school", "ticks=2400")["outcome"]
    control = play("school", "ticks=2400", "coping.adapts=false")["outcome"]
    assert adapted["clusters"] >= 3 and adapted["silhouette"] > 0.4
    assert control["clusters"] == 1
    assert adapted["friendships"] > 0


def test_a_child_who_is_always_rebuffed_learns_to_avoid_strangers(recording, tmp_path):
    learned = preferences(recording, "Ada")
    assert learned.pop("meet_stranger") < max(learned.values())
    assert max(learned["play"], learned["read"]) >= 5

    welcome = tmp_path / "welcome.hamlet"
    play("school", "ticks=400", *OUTGOING, record=welcome)
    assert preferences(welcome, "Ada")["meet_stranger"] >= 8


def test_a_learned_personality_goes_into_another_run(recording, tmp_path):
    saved = study(recording, "save", "ben").stdout.strip()
    assert "weights" in saved and "when." in saved
    again = tmp_path / "again.hamlet"
    play("school", "ticks=2", "coping.adapts=false", f"cast.Tess.learned={saved}", record=again)
    notes = last_notes(rows_of(again))
    for (name, key), line in last_notes(rows_of(recording)).items():
        if name == "Ben" and key.startswith("learned."):
            assert notes["Tess", key] == line


def test_the_plot_has_every_child_and_every_friendship(recording):
    plot = ElementTree.fromstring(study(recording, "plot").stdout)
    figures = {row["name"]: row["value"] for row in rows_of(recording) if row["type"] == "figure"}
    assert len(plot.findall("{*}circle")) == 20
    assert len(plot.findall("{*}path")) == figures["friendships"]


def test_a_recording_verifies(recording):
    assert run(HAMLET, "replay", recording, "--verify").returncode == 0


@pytest.mark.parametrize("setting, cause", [
    ("cast.Ada.learned.when.sad='3 play 12'", "from 0 to 9"),
    ("cast.Ada.learned.weights='wealth 1'", "no variable 'wealth'"),
    ("coping.variables=[]", "from 1 to 16"),
    ("coping.adapt=false", "did you mean 'adapts'"),
])
def test_a_bad_setting_names_its_cause(setting, cause):
    assert cause in fault_of("school", setting)
