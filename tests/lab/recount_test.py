"""Every table of the report, against a count that is made apart from it."""

import json
import math
import tomllib
from collections import namedtuple

import pytest
from harness import ROOT
from lab_support import journal_lines, lab, only, pick, report
from recount_run import ANALYSIS, Run
from recount_tables import Recount, tables_of_one

# Between them they have lost and delayed messages, totals and feelings that some runs never
# report, levels that some lack, and agents who are not followed.
BATCHES = {
    "town": ("--runs=20", "--ticks=300", "--vary=loss=0,0.4", "--set=network.jitter=2"),
    "quest": ("--runs=5", "--ticks=400"),
    "school": ("--runs=2", "--ticks=200", "--vary=coping.adapts=true,false")}

Study = namedtuple("Study", "found counted found_in_one counted_in_one")


def study_of(world, folder):
    lab("batch", world, *BATCHES[world], "--out", folder)
    (folder / "a.toml").write_text(ANALYSIS)
    found = report(folder, "--analysis", folder / "a.toml")
    outcomes = {}
    for line in sorted(map(json.loads, journal_lines(folder)),
                       key=lambda line: (line["setting"], line["seed"])):
        prefix = f"setting{line['setting']}-" if found["varied"] else ""
        run = Run(folder / f"runs/{prefix}seed{line['seed']}.hamlet", line["seed"],
                  found["settings"][line["setting"] - 1]["label"])
        outcomes[run] = {**line["outcome"], "ends because": line["reason"]}
    return Study(found["tables"], Recount(list(outcomes), outcomes.get).tables,
                 report(run.path, "--analysis", folder / "a.toml")["tables"], tables_of_one(run))


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    return {world: study_of(world, tmp_path_factory.mktemp(world)) for world in BATCHES}


def differences_between(found, counted):
    """The first rows that differ, in the columns that were counted."""
    columns = list((counted or found or [{}])[0])
    found, counted = (sorted(([row.get(column) for column in columns] for row in rows), key=order)
                      for rows in (found, counted))
    unlike = [(a, b) for a, b in zip(found, counted) if not all(map(is_same, a, b))]
    return (len(found), len(counted), columns, unlike[:3]) if (
        unlike or len(found) != len(counted)) else None


def order(cells):
    return ([cell for cell in cells if isinstance(cell, str)],
            [round(cell or 0, 3) for cell in cells if not isinstance(cell, str)])


def is_same(a, b):
    if a is None or b is None or isinstance(a, str):
        return a == b
    return math.isclose(a, b, rel_tol=2e-4, abs_tol=2e-3)


@pytest.mark.parametrize("world", BATCHES)
def test_each_table_holds_what_was_counted(world, studies):
    study = studies[world]
    pairs = {name: (study.found[name], rows) for name, rows in study.counted.items()}
    pairs |= {name: (study.found_in_one[name], rows) for name, rows in study.counted_in_one.items()}
    assert {name: unlike for name, pair in pairs.items()
            if (unlike := differences_between(*pair))} == {}


def test_no_table_goes_unchecked(studies):
    filled = {name for study in studies.values()
              for name, rows in (study.counted | study.counted_in_one).items() if rows}
    # report_test.py has these.
    assert set(studies["town"].found) - filled == {"differences", "distinct_outcomes",
                                                   "level_ranges", "map"}
    moved = [row for row in pick(studies["quest"].found["means"], topic="reported")
             if row["least"] == 0]
    assert moved and all(row["runs"] == 5 for row in moved)
    assert any(row["runs"] == 1 for row in pick(studies["school"].found["means"], topic="reported"))


def test_changes_and_differences_are_those_between_the_counts(studies):
    found, counted, *_ = studies["town"]
    figures = {}
    for table, value in [("rates", "percent"), ("means", "mean")]:
        for row in counted[table]:
            figures[row["topic"], row["figure"], table, row["setting"]] = row | {"x": row[value]}
    for table, topic in [("emotions", "emotion"), ("deed_counts", "deed"),
                         ("scene_times", "scene")]:
        for row in counted[table]:
            figures[topic, f"{row['who']}: {row[topic]}", "means", row["setting"]] = (
                row | {"x": row["mean"]})

    def check(row, table):
        a, b = (figures[row["topic"], row["figure"], table, f"loss={x}"] for x in (0.4, 0))
        change = a["x"] - b["x"]
        assert is_same(row["change"], change)
        below = math.hypot(a["x"] - a["low"], b["high"] - b["x"])
        above = math.hypot(a["high"] - a["x"], b["x"] - b["low"])
        assert is_same(row["change_low"], change - below)
        assert is_same(row["change_high"], change + above)
        return b["x"], a["x"]

    for table in ("rates", "means"):
        for row in pick(found[table], setting="loss=0.4", runs=20):
            check(row, table)
            # So far from 0, it survives any allowance for the number of figures.
            if abs(row["change"]) > 1.5 * (row["change_high"] - row["change_low"]):
                assert pick(found["differences"], topic=row["topic"], figure=row["figure"])
    assert found["differences"]
    for row in found["differences"]:
        first, value = check(row, "rates" if row["unit"] == "% of runs" else "means")
        assert is_same(row["first"], first) and is_same(row["value"], value)
        assert row["change_low"] * row["change_high"] > 0


def test_the_map_is_that_of_the_worlds_files(studies):
    rows = studies["town"].found["map"]
    lines = (ROOT / "worlds/town/map.txt").read_text().splitlines()
    bounds = only(rows, kind="bounds")
    assert (bounds["x2"], bounds["y2"]) == (len(lines[0]), len(lines))
    assert {(x, row["y1"]) for row in pick(rows, kind="wall")
            for x in range(row["x1"], row["x2"])} == {
        (x, y) for y, line in enumerate(lines) for x, cell in enumerate(line) if cell == "#"}
    places = tomllib.loads((ROOT / "worlds/town/streets.toml").read_text())["places"]
    assert {row["name"]: [row["x1"], row["y1"], row["x2"] - 1, row["y2"] - 1]
            for row in pick(rows, kind="place")} == {
        name: place.get("from", place.get("at")) + place.get("to", place.get("at"))
        for name, place in places.items()}
