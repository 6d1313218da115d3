"""Dramas that are no romances: ties, facts, what a deed needs, and the world `heirs`."""

import csv
import shutil
from collections import Counter

import pytest
from harness import HAMLET, ROOT, run, succeed
from runs import fault_of, last_notes, play, rows_of

# Nobody is attracted to anyone.
OFFICE = """
map = "map.txt"
ticks = 480
reach = 2.5
senses = { sight = 14 }
places = { desk = { from = [0, 0], to = [2, 2] }, safe = { from = [9, 0], to = [11, 2] } }
items = [{ kind = "key", at = [1, 1] }]
[cast]
Ada = { mind = "fsm", start = "desk", actions = ["THANK", "SCOLD", "BYE"], proposals = "lunch" }
Bo = { mind = "fsm", start = "safe", actions = ["THANK", "SCOLD", "BYE"] }
[actions]
THANK = { tone = "kind", above = 0.2 }
SCOLD = { tone = "hostile", below = -0.2 }
BYE = { farewell = true }
[proposals]
lunch = { go_to = "safe", above = 0.2, again = 5 }
[manners]
hesitation = 0
"""
FRIENDS = ("cast.Ada.feelings.Bo=1", "cast.Bo.feelings.Ada=1")
SECRET = ("facts.theft={says='Cy took the money.', about='Cy', chance=1}", "cast.Ada.knows=theft",
          "cast.Cy={mind='fsm', start=[30, 1], haunts=[]}",
          "appraisal.fact_theft={towards='target', appealingness=-0.8}")
ENDINGS = ("exposed", "confessed", "contested", "hushed_up")


@pytest.fixture
def office(tmp_path):
    (tmp_path / "map.txt").write_text(("." * 32 + "\n") * 3)
    (tmp_path / "world.toml").write_text(OFFICE)
    return tmp_path


class Day:
    def __init__(self, office, *settings):
        recording = office / "day.hamlet"
        recording.unlink(missing_ok=True)
        self.summary = play(office, *settings, record=recording)
        self.rows = rows_of(recording)

    def said(self, who, words):
        return sum(row["type"] == "say" and row["from"] == who and words in row["text"]
                   for row in self.rows)

    def knows(self, who):
        return last_notes(self.rows).get((who, "knows"))

    def feeling(self, who, whom):
        return self.summary["agents"][who]["feelings"].get(whom, 0)


@pytest.mark.parametrize("ties", [FRIENDS, ("cast.Ada.kin=Bo", "cast.Bo.kin=Ada")])
def test_friends_and_kin_seek_each_other_out(office, ties):
    day = Day(office, *ties)
    assert day.said("Ada", "ACTION THANK") and day.said("Bo", "proposal lunch accepted")
    succeed("check", office, *(f"--set={each}" for each in ties))


def test_so_do_rivals(office):
    day = Day(office, "cast.Ada.feelings.Bo=-1")
    assert day.said("Ada", "ACTION SCOLD") and not day.said("Ada", "proposal")


def test_kin_are_never_courted(office):
    courting = (*FRIENDS, "cast.Ada.attracted_to=male", "cast.Bo.shown.gender=male",
                "actions.THANK.to=attractive")
    assert Day(office, *courting).said("Ada", "THANK")
    assert not Day(office, *courting, "cast.Ada.kin=Bo").said("Ada", "THANK")


def test_check_says_that_strangers_can_never_act(office):
    assert not any(row["type"] == "say" for row in Day(office).rows)
    done = run(HAMLET, "check", office)
    assert done.returncode == 2
    assert "world.toml:9: Ada can never act" in done.stderr and "Bo can never act" in done.stderr
    for_guests = run(HAMLET, "check", office, "--set=guests.start=desk")
    assert for_guests.returncode == 0 and "Ada can never act until a guest" in for_guests.stderr
    succeed("check", office,
            "--set=director.d.do={cue='meet', agent='Ada', with='Bo', place='desk'}")


@pytest.mark.parametrize("settings, cause", [
    (["actions.THANK.has=gold"], "Ada can never do THANK: this world has no 'gold'"),
    (["proposals.lunch.gives=key"], "Ada can never propose lunch: nobody `collects` the 'key'"),
    (["actions.THANK.to=attractive"], "`attracted_to` nobody"),
    (["actions.THANK.to=kin"], "no `kin`"),
    (["actions.THANK.mutual=true"], "no proposal leads to it"),
    (["facts.x.says=Psst", "actions.THANK.knows=x"], "nothing can tell them the fact 'x'"),
    (["facts.x={}", "cast.Bo.knows=x", "actions.THANK.unless_knows=x"], "'x' from the start"),
    (["facts.x.found_at=desk", "actions.THANK.knows=x", "actions.THANK.unless_knows=x"],
     "and not to know it"),
    (["cast.Bo.actions=[]", "cast.Cy.actions=[]", "actions.THANK.whom=Ada"], "only themselves"),
    (["facts.x={}", "actions.THANK.knows=y"], "actions.THANK.knows"),
    (["facts.x.says='Psst!'", "facts.y.says=psst"], "differ from every other fact's"),
    (["actions.THANK.whom=Bob"], "did you mean 'Bo'"),
])
def test_check_says_why_a_deed_can_never_be_done(office, settings, cause):
    done = run(HAMLET, "check", office, *(f"--set={each}" for each in (*FRIENDS, *settings)))
    assert done.returncode == 2 and cause in done.stderr


def test_a_fact_is_told_once_and_changes_feelings_for_its_subject(office):
    day = Day(office, *FRIENDS, *SECRET)
    assert day.said("Ada", "Cy took the money.") == 1 and not day.said("Bo", "Cy took")
    assert day.knows("Bo") == "theft" and day.feeling("Bo", "Cy") < -0.5
    assert day.knows("Cy") is None


@pytest.mark.parametrize("settings", [SECRET, SECRET[:-1]])
def test_the_story_tells_who_learns_a_fact_whether_it_moves_them_or_not(office, settings):
    Day(office, *FRIENDS, *settings)
    assert 'Bo learns of "theft"' in succeed("replay", office / "day.hamlet")


@pytest.mark.parametrize("reason", [["facts.theft.above=2"],
                                    ["facts.theft.about_below=0.5", "cast.Ada.feelings.Cy=0.6"]])
def test_a_secret_is_kept_for_want_of_trust_or_out_of_loyalty(office, reason):
    assert Day(office, *FRIENDS, *SECRET, *reason).knows("Bo") is None


def test_a_fact_is_overheard_and_its_subject_resents_the_teller(office):
    day = Day(office, *FRIENDS, *SECRET, "senses.hearing=global", "senses.sight=40",
              "appraisal.fact_theft_told={appealingness=-0.8}")
    assert not day.said("Ada", "To:Cy")
    assert day.knows("Cy") == "theft" and day.feeling("Cy", "Ada") < -0.5


def test_its_subject_tells_a_fact_only_in_words_of_their_own(office):
    own = (*FRIENDS, "facts.theft={says='Ada took it.', about='Ada'}", "cast.Ada.knows=theft")
    assert Day(office, *own).knows("Bo") is None
    day = Day(office, *own, "facts.theft.admits=It was me.")
    assert day.said("Ada", "It was me.") == 1 and day.knows("Bo") == "theft"


def test_a_fact_is_found_in_a_place_or_on_an_item(office):
    day = Day(office, "facts.empty.found_at=safe", "facts.code.found_on=key",
              "cast.Ada.haunts=desk", "cast.Ada.collects=key")
    assert (day.knows("Ada"), day.knows("Bo")) == ("code", "empty")


@pytest.mark.parametrize("row, deed", [("actions.THANK", "ACTION THANK"),
                                       ("proposals.lunch", "making proposal lunch")])
def test_a_deed_has_needs_words_and_effects_and_may_happen_once(office, row, deed):
    world = (*FRIENDS, "facts={code={}, open={}}", "proposals.lunch.go_to=[]",
             "cast.Bo.actions=BYE", "cast.Cy={mind='fsm', start=[30, 1], haunts=[]}")
    assert Day(office, *world).said("Ada", deed) > 1
    assert Day(office, *world, f"{row}.once=true").said("Ada", deed) == 1
    for need in ("knows=code", "has=key", "whom=Cy"):
        assert not Day(office, *world, f"{row}.{need}").said("Ada", deed), need
    day = Day(office, *world, "cast.Ada={knows='code', collects='key'}", "senses.sight=5",
              f"{row}={{knows='code', gives='key', reveals='open', says='Take it.', whom='Bo'}}")
    assert day.said("Ada", "Take it.") == day.said("Ada", deed) == 1
    assert day.knows("Bo") == "open"
    assert any(each["type"] == "give" for each in day.rows)


def test_the_heirs_come_to_many_ends_and_change_sides(tmp_path):
    succeed("batch", "heirs", "--runs=100", "--no-recordings", "--out", tmp_path)
    runs = list(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))
    ends = Counter(next((end for end in ENDINGS if row[end] != "0"), "stands") for row in runs)
    assert min(ends[end] for end in ENDINGS) >= 5 and max(ends.values()) <= 50, ends
    sides = {tuple(row[key] for key in row if key.endswith("_allied")) for row in runs}
    assert len(sides) >= 5


def test_the_heirs_end_follows_from_what_they_know_and_feel():
    for seed in range(1, 6):
        unknown = play("heirs", "items=[]", "cast.Hobbs.knows=[]", "cast.Tom.actions=BYE",
                       seed=seed)
        assert not any(unknown["outcome"][end] for end in ENDINGS)
    assert "Edith can never do EXPOSE" in fault_of("heirs", "items=[]")


def test_a_copy_of_the_heirs_borrows_the_towns_english(tmp_path):
    copy = shutil.copytree(ROOT / "worlds/heirs", tmp_path / "mine")
    assert play(copy)["hash"] == play("heirs")["hash"]
