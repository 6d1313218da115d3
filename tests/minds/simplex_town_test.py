"""SIMPLEX through the command: a trace, and the town."""

import csv
import json

import pytest
from harness import HAMLET, run

DAY = """step,event,goal,change,likelihood,agency,elicitor
1,exam,career,0.8,0.5,,
3,exam,career,0.8,,self,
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
    result = run(HAMLET, "check", world, "--set", setting)
    assert result.returncode == 2 and cause in result.stderr


def town(seed, *settings):
    result = run(HAMLET, "run", "town", "--transport=inproc", "--no-record", "--json",
                 f"--seed={seed}", "--set=affect.model=simplex", *settings)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def test_the_town_still_loves_and_quarrels():
    outcomes = [town(seed)["outcome"] for seed in range(1, 21)]
    assert any(each["bruno_and_anne_in_love"] for each in outcomes)
    assert any(each["anne_and_clementine_enemies"] for each in outcomes)
    assert any(each["hostile_acts"] > 0 for each in outcomes)


def test_goals_shape_the_story_and_the_appraisal_table_does_not():
    usual = town(1)["hash"]
    assert town(1, "--set=appraisal.player_together={desirability=-1}")["hash"] == usual
    assert town(1, "--set=goals.company=0")["hash"] != usual
