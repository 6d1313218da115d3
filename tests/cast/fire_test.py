"""The world `fire`, as its users run it."""

import csv

import pytest
from harness import HAMLET, run
from runs import fault_of, last_notes, play, rows_of


def test_everyone_escapes_from_a_false_alarm():
    outcome = play("fire", "rules.fire.outbreaks=0")["outcome"]
    assert outcome["alive"] == outcome["escaped"] == 15
    assert 10 < outcome["steps"] < 40


def test_a_world_that_gives_no_points_lists_no_scores():
    assert set(play("fire")["outcome"]) == {"alive", "escaped", "steps"}
    scored = play("fire", "scores=[{reach='back_exit'}]", "rules.fire.outbreaks=0")["outcome"]
    points = [value for name, value in scored.items() if name.startswith("score.")]
    assert len(points) == 15 and set(points) == {0, 1}


def test_an_alarm_gets_through_only_as_an_exception():
    outcome = play("fire", "rules.fire.outbreaks=0", "focus.k=1", "ticks=80")["outcome"]
    assert (outcome["alive"], outcome["escaped"]) == (15, 0)


def test_those_who_attend_to_no_exit_die():
    outcome = play("fire", "focus.interests.exits=0", "focus.k=1")["outcome"]
    assert outcome["alive"] <= 2


def test_weighing_danger_saves_lives():
    def survivors(*settings):
        return sum(play("fire", *settings, seed=seed)["outcome"]["alive"] for seed in range(1, 11))

    assert survivors() > survivors("costs.route=0", "costs.nearby=0")


@pytest.mark.parametrize("focused", [True, False])
def test_the_focus_decides_how_much_is_weighed(tmp_path, focused):
    recording = tmp_path / "fire.hamlet"
    play("fire", f"focus.enabled={str(focused).lower()}", record=recording)
    rows = rows_of(recording)
    notes = last_notes(rows)
    perceived, weighed = (sum(value for (_, name), value in notes.items() if name == total)
                          for total in ("perceived", "weighed"))
    assert 0 < weighed < perceived / 3 if focused else 0 < weighed == perceived
    assert (("Alba", "attention.cells") in notes) == focused
    assert {row["name"] for row in rows if row["type"] == "field"} == {"fire", "heat", "smoke"}
    assert run(HAMLET, "replay", recording, "--verify").returncode == 0


def test_weighing_takes_the_worlds_time_in_proportion():
    def steps(cost):
        settings = ("rules.fire.outbreaks=0", "focus.enabled=false", f"focus.weighing_ms={cost}")
        outcome = play("fire", *settings)["outcome"]
        assert outcome["escaped"] == 15
        return outcome["steps"]

    assert steps(0) < steps(25) < steps(100)


def test_the_focus_saves_lives_when_weighing_takes_time():
    def survivors(focused):
        settings = ("focus.weighing_ms=1", f"focus.enabled={focused}")
        return sum(play("fire", *settings, seed=seed)["outcome"]["alive"] for seed in range(1, 11))

    assert survivors("true") > survivors("false")


def test_a_batch_counts_the_elements_weighed(tmp_path):
    result = run(HAMLET, "batch", "fire", "--runs=1", "--vary=focus.enabled=true,false",
                 "--no-recordings", "--out", tmp_path / "study")
    assert result.returncode == 0, result.stderr
    with (tmp_path / "study/runs.csv").open() as table:
        focused, unfocused = csv.DictReader(table)
    assert 0 < int(focused["Caio.weighed"]) < int(focused["Caio.perceived"])
    assert unfocused["Caio.weighed"] == unfocused["Caio.perceived"]


def test_the_report_tells_each_ones_way_out_or_death(tmp_path):
    recording = tmp_path / "fire.hamlet"
    outcome = play("fire", record=recording)["outcome"]
    assert run(HAMLET, "report", recording, "--csv", tmp_path / "tables").returncode == 0
    with (tmp_path / "tables/scenes.csv").open() as table:
        scenes = list(csv.DictReader(table))
    fates = list({row["who"]: row["scene"] for row in scenes}.values())
    assert 0 < outcome["escaped"] < 15
    assert fates.count("safe") == outcome["escaped"]
    assert fates.count("dead") == 15 - outcome["alive"]
    assert any("I made for the east exit" in row["story"] for row in scenes)


def test_a_layout_fixes_the_seats_and_not_the_fire():
    def alarm_only(layout, seed):
        outcome = play("fire", "rules.fire.outbreaks=0", f"rules.fire.layout={layout}", seed=seed)
        return outcome["outcome"]["steps"]

    assert len({alarm_only(3, seed) for seed in range(1, 6)}) == 1
    assert len({alarm_only(layout, 1) for layout in range(1, 6)}) > 1


def test_one_seed_gives_one_fire_on_every_transport():
    assert play("fire", transport="text")["hash"] == play("fire")["hash"]


@pytest.mark.parametrize("setting, cause", [
    ("focus.k=2", "focus.k"),
    ("focus.weighing_ms=-1", "focus.weighing_ms"),
    ("focus.interests={danger=0,exits=0}", "at least one interest"),
    ("rules.fire.exits=west_exti", "did you mean 'west_exit'"),
    ("rules.fire.exits=[]", "name at least one place"),
    ("cast.Alba.faculty=atention", "did you mean 'attention'"),
])
def test_a_bad_setting_names_its_cause(setting, cause):
    assert cause in fault_of("fire", setting)
