"""`hamlet export` of many runs, as text and as SQLite, and the same tables in pandas."""

import csv
import io
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import nbclient
import nbformat
import pandas
import pytest
from harness import HAMLET, ROOT, run
from lab_support import ACTOR, lab, pick, rows_of

from hamlet import InputError
from hamlet.tables import IncompleteData, read_table

TABLES = ["events", "actions", "proposals", "minds", "appraisals", "positions", "runs"]
NAMES = [f"setting{setting}-seed{seed}" for setting in (1, 2, 3, 4) for seed in (9, 10)]
AWKWARD = ["NA", "=1", "null", "007", "1e3", "'=1", 'a,"b"\r\nc', "žluťoučký 😀", "True"]

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "study"
    lab("batch", "town", "--runs=2", "--seed=9", "--vary=loss=0,.5", "--vary=ticks=100,200",
        "--out", folder)
    return folder


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """Ada's lines, of which Bo loses the actions."""
    path = tmp_path_factory.mktemp("scripted") / "lines.hamlet"
    lines = ["To:bo,Cy,BO, ACTION slap", "ACTION wave", "To:Bo, making proposal tea",
             "To:Bo, proposal dance rejected", "To:Bo, hello"]
    script = {1: [["say", line] for line in lines], 2: [["act", "jump"]],
              **{tick: [["say", text]] for tick, text in enumerate(AWKWARD, 3)}}
    ada = f"{ACTOR} {shlex.quote(json.dumps(script))}"
    lab("run", "sandbox", "--ticks=16", "--loss=action=1", f"--cast=Ada={ada}",
        f"--cast=Bo={ACTOR} {{}}", "--record", path)
    return path


def exported(*arguments, **options):
    return [json.loads(line) for line in lab("export", *arguments, **options).stdout.splitlines()]


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


@pytest.mark.parametrize("table", TABLES)
def test_a_batch_is_its_recordings_tables_with_their_run_and_settings(study, table):
    expected = [{"run": name, "loss": 0.5 if name[7] in "34" else 0,
                 "vary.ticks": 200 if name[7] in "24" else 100, **row}
                for name in NAMES
                for row in exported(study / f"runs/{name}.hamlet", "--table", table)]
    assert {row["run"] for row in expected} == set(NAMES)
    assert exported(study, "--table", table) == expected

    lab("export", study, "--format=sqlite", "--out=study.db", "--table", table)
    stored = query("study.db", f"SELECT * FROM {table}")
    text = lab("export", study, "--format=csv", "--table", table).stdout
    cells = list(csv.DictReader(io.StringIO(text)))
    assert list(cells[0]) == list(stored[0])
    assert [row["run"] for row in cells] == [row["run"] for row in expected]
    if table == "events":
        stored = [{**json.loads(row.pop("data") or "{}"),
                   **{key: value for key, value in row.items() if value is not None}}
                  for row in stored]
    assert stored == expected

    section = (ROOT / "docs/reference/export.md").read_text().split(f"## {table}\n")[1]
    if table in ("actions", "runs"):
        assert all(f"`{name}`" in section.split("\n#")[0] for name in list(cells[0])[5:9])


def test_the_runs_table_has_the_batchs_outcomes(study):
    columns = ["seed", "ticks", "kisses", "hostile_acts", "bruno_and_anne_in_love", "complete"]
    assert [[json.dumps(row[name]) for name in columns] for row in exported(study, "--table=runs")
            ] == [[row[name] for name in columns] for row in rows_of(study / "runs.csv")]


def test_an_action_is_a_row_for_each_whom_it_names(scripted):
    rows = [(row["type"], row["from"], row["to"], row["text"], row["delivery"])
            for row in exported(scripted, "--table=actions")]
    assert rows == [("action", "Ada", "Bo", "SLAP", "lost"),
                    ("action", "Ada", "Cy", "SLAP", "out_of_earshot"),
                    ("action", "Ada", None, "WAVE", None),
                    ("proposal", "Ada", "Bo", "tea", "heard"),
                    ("rejected", "Ada", "Bo", "dance", "heard"),
                    ("act", "Ada", None, "jump", None)]
    kinds = {row[0] for row in rows}
    assert [(row["type"], row["from"], row.get("to"), row["text"])
            for row in exported(scripted) if row["type"] in kinds] == [row[:4] for row in rows]


def test_lost_actions_are_those_that_the_batch_counted(study):
    rows = pick(exported(study, "--table=actions"), type="action", delivery="lost")
    counts = Counter(row["run"] for row in rows)
    assert counts and [counts[name] for name in NAMES] == [
        int(row["lost.action"]) for row in rows_of(study / "runs.csv")]


def test_runs_are_named_apart_and_listed_once(study):
    def runs(*paths):
        return [(row["run"], row.get("loss")) for row in exported(*paths, "--table=runs")]

    first = study / "runs/setting1-seed9.hamlet"
    Path("plain").mkdir()
    for name in ("x10.hamlet", "x2.hamlet", "notes.txt", first.name):
        shutil.copy(first, Path("plain", name))
    assert runs("plain") == [("setting1-seed9", None), ("x2", None), ("x10", None)]
    assert runs(study / "runs") == runs(study) == runs(study, first, study)
    assert runs(first, "plain")[:3] == [(str(first.with_suffix("")), 0),
                                        ("plain/setting1-seed9", None), ("x2", None)]
    assert runs(first, "--with-run") == [("setting1-seed9", 0)]
    piped = subprocess.run([HAMLET, "export", "/dev/stdin", "--table=runs"], check=True,
                           input=first.read_bytes(), capture_output=True)
    assert json.loads(piped.stdout)["complete"]


def test_what_holds_no_recordings_is_refused(study):
    lab("batch", "town", "--runs=1", "--ticks=4", "--no-recordings", "--out=bare")
    Path("empty").mkdir()
    Path("notes.txt").write_text("hello")
    for arguments, words in [(["bare"], "a batch without recordings"),
                             (["empty"], "holds no recordings"),
                             (["notes.txt"], "notes.txt: not a Hamlet recording"),
                             (["gone.hamlet"], "gone.hamlet: No such file"),
                             (["--table=action"], "did you mean 'actions'"),
                             (["--table=actions,runs"], "only --format sqlite"),
                             (["--out=a.csv"], "--out needs --format sqlite"),
                             (["--format=html"], "takes one recording")]:
        done = lab("export", study, *arguments, status=2)
        assert words in done.stderr and not done.stdout


def spoil(study):
    """A copy with a cut, a damaged and a deleted recording."""
    runs = shutil.copytree(study, Path("spoilt")) / "runs"
    cut, damaged, gone = (runs / f"{name}.hamlet" for name in NAMES[1:4])
    cut.write_bytes(cut.read_bytes()[:-20])
    data = bytearray(damaged.read_bytes())
    data[-400] ^= 1
    damaged.write_bytes(data)
    gone.unlink()
    return runs.parent


def test_a_bad_recording_among_many_is_named_and_the_rest_is_exported(study):
    done = lab("export", spoil(study), "--format=sqlite", "--out=a.db", status=1)
    for name, words in zip(NAMES[1:], [" is incomplete", ": damaged after tick", ": No such file"]):
        assert f"{name}.hamlet{words}" in done.stderr
    assert "2 of 8 recordings" in done.stderr
    runs = query("a.db", "SELECT run, complete, kisses FROM runs")
    assert [row["run"] for row in runs] == NAMES
    assert [row["run"] for row in pick(runs, complete=0, kisses=None)] == NAMES[1:4]
    assert query("a.db", f"SELECT max(tick) AS last FROM positions WHERE run = '{NAMES[-1]}'") == [
        {"last": 200}]


def test_runs_that_were_not_played_are_mentioned(study):
    folder = shutil.copytree(study, Path("half"))
    for journal in folder.glob("results/*.jsonl"):
        lines = journal.read_text().splitlines(keepends=True)
        journal.write_text("".join(line for line in lines if json.loads(line)["seed"] == 9))
    done = lab("export", folder, "--table=runs")
    assert "4 of 8 runs have not been played yet" in done.stderr
    assert len(done.stdout.splitlines()) == 4


def test_sqlite_replaces_only_an_unchanged_export(study, scripted):
    def refused(path):
        before = Path(path).read_bytes()
        assert str(path) in lab("export", study, "--format=sqlite", "--out", path, status=2).stderr
        assert Path(path).read_bytes() == before

    lab("export", study, "--format=sqlite", "--out=a.db", "--table=runs,actions")
    assert len(query("a.db", "SELECT * FROM runs")) == 8
    lab("export", scripted, "--format=sqlite", "--out=a.db")
    assert [row["name"] for row in query("a.db", "SELECT * FROM sqlite_master WHERE type = 'table'")
            ] == TABLES
    assert query("a.db", "PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert os.listdir() == ["a.db"]
    with closing(sqlite3.connect("a.db")) as connection:
        connection.executescript("UPDATE runs SET reason = 'mine'; VACUUM INTO 'copy.db'")
    for path in ("a.db", "copy.db", scripted):
        refused(path)


def test_pandas_gets_exact_text_and_the_same_types_whatever_the_rows(study, scripted):
    events = read_table(scripted)
    assert list(events[events.type == "say"].text)[-len(AWKWARD):] == AWKWARD
    assert events[events.type == "say"].data.iloc[0]["heard_by"] == ["Bo"]
    assert set(events.run) == {"lines"}
    actions = read_table(study, "actions")
    assert actions.dtypes.astype(str).to_dict() == {
        "run": "string", "loss": "float64", "vary.ticks": "int64", "tick": "int64",
        "seconds": "float64", "type": "string", "from": "string", "to": "string", "text": "string",
        "message": "Int64", "delivery": "string"}
    assert actions.astype(object).to_dict("records") == exported(study, "--table=actions")
    none = read_table([scripted], "appraisals")
    assert none.empty and list(none.dtypes) == list(read_table(study, "appraisals").drop(
        columns=["loss", "vary.ticks"]).dtypes)
    runs = read_table(study, "runs")
    assert (runs.complete.dtype, runs.bruno_and_anne_in_love.dtype) == (bool, pandas.BooleanDtype())


def test_pandas_is_told_of_what_is_missing(study):
    folder = spoil(study)
    with pytest.raises(InputError, match=f"{NAMES[2]}.hamlet: damaged"):
        read_table(folder, "runs")
    with pytest.warns(IncompleteData, match=f"{NAMES[2]}.hamlet: damaged"):
        assert list(read_table(folder, "runs", allow_damaged=True).complete).count(False) == 3
    with pytest.warns(IncompleteData, match="^spoilt/runs/.* is incomplete"):
        read_table(folder / f"runs/{NAMES[1]}.hamlet")
    with pytest.raises(InputError, match="did you mean 'minds'"):
        read_table(study, "mind")


def test_the_base_package_needs_no_pandas():
    done = run(sys.executable, "-c", "import sys; sys.modules['pandas'] = None; import hamlet")
    assert done.returncode == 0, done.stderr


def test_the_notebook_runs_and_counts_the_slaps(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{HAMLET.parent}:{os.environ['PATH']}")
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "jupyter"))
    notebook = nbformat.read(ROOT / "client/python/examples/slaps.ipynb", as_version=4)
    nbformat.validate(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell("print(runs.slaps.sum())"))
    nbclient.execute(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    said = lab("export", "slap-study", "--format=csv").stdout.splitlines()
    slaps = [line for line in said if '"say"' in line and "ACTION SLAP" in line
             and '"reason"' not in line]
    assert slaps and int(outputs[-1].text) == len(slaps)
