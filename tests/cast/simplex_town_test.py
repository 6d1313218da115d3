"""SIMPLEX through the command: a trace, the town, and a mind in AgentSpeak."""

import csv
import re

import pytest
from harness import HAMLET, ROOT, run, succeed
from runs import fault_of, play, report_on, rows_of

DAY = """step,event,goal,change,likelihood,agency,elicitor
1,exam,career,0.8,0.5,,
3,exam,career,0.8,,self,
4,review,career,-0.5,,other,Bo
"""


def trace(tmp_path, *settings):
    path = tmp_path / "day.csv"
    path.write_text(DAY)
    return run(HAMLET, "affect", path, "--steps=4", *(f"--set={each}" for each in settings))


def test_hope_ends_in_satisfaction_and_pride(tmp_path):
    result = trace(tmp_path, "goal.career=1", "model=simplex")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [float(row["Hope"]) for row in rows] == [0, 0.375, 0.35, 0, 0]
    assert float(rows[3]["Satisfaction"]) == 0.375
    assert float(rows[3]["Pride"]) == 0.775


def test_a_trace_shows_goals_and_relationships(tmp_path):
    rows = list(csv.DictReader(trace(tmp_path, "goal.career=1", "model=simplex").stdout.split()))
    assert [float(row["goal.career"]) for row in rows[:4]] == [0.5, 0.5, 0.5, 0.89]
    assert float(rows[4]["with_p.Bo"]) < 0 == float(rows[3]["with_p.Bo"])


@pytest.mark.parametrize("settings, cause", [
    ([], "day.csv:2: a goal needs --set model=simplex"),
    (["model=simplex", "goal.carreer=1"], "day.csv:2: unknown goal 'career'; did you mean"),
    (["model=simplex", "goal.career=2"], "expected a number from 0 to 1"),
])
def test_a_bad_trace_names_its_cause(tmp_path, settings, cause):
    result = trace(tmp_path, *settings)
    assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize("world, setting, cause", [
    ("town", "cast.Anne.goals.romanse=1", "did you mean 'romance'"),
    ("town", "consequences.alone.mine.company=3", "consequences.alone.mine.company"),
    ("town", "affect.simplex.pesimism=1", "did you mean 'pessimism'"),
    ("sandbox", "affect.model=simplex", "SIMPLEX needs [goals]"),
])
def test_a_bad_world_names_its_cause(world, setting, cause):
    assert cause in fault_of(world, setting)


def town(seed, *settings):
    return play("town", "affect.model=simplex", *settings, seed=seed)


def test_the_town_still_loves_and_quarrels():
    outcomes = [town(seed)["outcome"] for seed in range(1, 21)]
    assert any(each["bruno_and_anne_in_love"] for each in outcomes)
    assert any(each["anne_and_clementine_enemies"] for each in outcomes)
    assert any(each["hostile_acts"] > 0 for each in outcomes)


def test_goals_shape_the_story_and_the_appraisal_table_does_not():
    usual = town(1)["hash"]
    assert town(1, "appraisal.player_together={desirability=-1}")["hash"] == usual
    assert town(1, "goals.company=0")["hash"] != usual


def test_a_report_tells_the_two_models_stories_apart(tmp_path):
    succeed("batch", "town", "--runs=20", "--vary=affect.model=alma,simplex", "--out", tmp_path)
    tables = report_on(tmp_path)
    assert sum(row["topic"] == "emotion" for row in tables["differences"]) > 5
    kisses = [row for row in tables["deed_counts"]
              if (row["who"], row["deed"]) == ("Bruno", "KISS to Anne")]
    assert [row["setting"] for row in kisses] == ["affect.model=alma", "affect.model=simplex"]
    assert all(row["mean"] > 0 for row in kisses)


@pytest.fixture
def office(tmp_path):
    """The manual's example."""
    manual = (ROOT / "docs/reference/simplex.md").read_text()
    for name, text in re.findall(r"\n(?:#|//) office/(\S+)\n([^`]*)", manual):
        (tmp_path / name).write_text(text)
    return tmp_path


def test_agentspeak_minds_value_one_event_differently_and_act_on_what_they_feel(office):
    play(office, record=office / "day.hamlet", transport="text")
    rows = rows_of(office / "day.hamlet")
    assert [row["from"] for row in rows if row["type"] == "say" and "How dare" in row["text"]] == [
        "Ann"]

    def course(group, name):
        return [row["value"] for row in rows if row["type"] == "level" and row["from"] == "Ann"
                and (row["group"], row["name"]) == (group, name)]
    assert course("prospect", "review") == [0.4, 0]
    assert course("sympathy", "Boss")[-1] < 0 < max(course("emotion", "disappointment"))
    assert course("emotion", "anger")[-1] < max(course("emotion", "anger"))


@pytest.mark.parametrize("call, cause", [
    ("simplex.experience(x, [carer(1)])", "did you mean 'career'"),
    ("simplex.experience(x, [career(2)])", "change"),
    ("simplex.experience(x, [career])", "goal(Change)"),
    ("simplex.experience(x, [], [when(1)])", "by(Who)"),
    ("X = simplex.emotion(angr)", "did you mean"),
    ("X = simplex.mood(plesure)", "did you mean 'pleasure'")])
def test_a_bad_call_fails_its_plan_with_the_cause(office, call, cause):
    (office / "clerk.asl").write_text(f"!go. +!go <- {call}.")
    result = run(HAMLET, "run", office, "--transport=inproc", "--no-record")
    assert result.returncode == 0 and cause in result.stderr and "clerk.asl:1" in result.stderr
