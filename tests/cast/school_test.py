"""The world `school`, as its users run it."""

import json
import re

import pytest
from harness import HAMLET, ROOT, run, succeed
from runs import fault_of, last_notes, play, report_on, rows_of

KINDS = ["visit_friend", "play", "read"]


def figures(tables, topic, setting=""):
    return {row["figure"]: row["mean"] for row in tables["means"]
            if row["topic"] == topic and row["setting"] == setting}


def learned(recording, child):
    return {key: line for (name, key), line in last_notes(rows_of(recording)).items()
            if name == child and key.startswith("learned.")}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    succeed("batch", "school", "--runs=5", "--ticks=2400", "--vary=coping.adapts=true,false",
            "--one-at-a-time", "--out", folder)
    return folder


@pytest.fixture(scope="module")
def tables(study):
    return report_on(study)


@pytest.fixture(scope="module")
def recording(study):
    return study / "runs/setting1-seed1.hamlet"


def test_clusters_are_distinct_and_stable_only_if_children_adapt(tables):
    adapted = figures(tables, "clusters", "baseline")
    control = figures(tables, "clusters", "coping.adapts=false")
    assert adapted["number of clusters"] >= 3 and control["number of clusters"] < 1.5
    assert adapted["silhouette"] > 0.7 > 0.3 > control["silhouette"]
    assert adapted["stability"] > 0.6
    assert "% in the largest" in [row["figure"] for row in tables["differences"]]


def test_no_kind_of_child_takes_over(tables):
    shares = figures(tables, "kind", "baseline")
    assert sum(shares.values()) == pytest.approx(100, abs=0.01)
    assert all(10 < shares[kind] < 60 for kind in KINDS), shares


def test_the_report_finds_what_the_worlds_observer_found(recording):
    found = report_on(recording)
    outcome, clusters = figures(found, "outcome"), figures(found, "clusters")
    assert len(found["ties"]) == outcome["friendships"] > 0
    assert clusters["number of clusters"] == outcome["clusters"]
    assert clusters["% in the largest"] == 5 * outcome["largest_cluster"]
    for name in ("silhouette", "stability"):
        assert clusters[name] == pytest.approx(outcome[name], abs=0.001)
    assert len({row["who"] for row in found["cluster_members"]}) == 20


def test_a_child_who_is_always_rebuffed_avoids_strangers_and_keeps_its_other_tastes(tmp_path):
    manual = (ROOT / "docs/studies/school.md").read_text()
    (tmp_path / "outgoing.toml").write_text(re.search(r"# outgoing.toml\n([^`]*)", manual)[1])
    succeed("batch", "school", "--runs=5", "--ticks=1200", "--vary=coping.beliefs=[],shunned(ada)",
            f"--set=cast.Ada.learned=@{tmp_path}/outgoing.toml", "--out", tmp_path / "study")
    found = report_on(tmp_path / "study")
    welcome, shunned = (
        {name.removeprefix("Ada.preference."): value
         for name, value in figures(found, "reported", f"coping.beliefs={beliefs}").items()
         if name.startswith("Ada.preference.")} for beliefs in ("[]", "shunned(ada)"))
    assert shunned.pop("meet_stranger") < min(welcome["meet_stranger"] - 1.5, max(shunned.values()))
    assert len(shunned) >= 3 and all(value > 4.5 for value in shunned.values())

    def late_tries(setting):
        return sum(row["type"] == "act" and row["from"] == "Ada" and row["tick"] > 600
                   and row["text"].lower() == "meet_stranger"
                   for path in tmp_path.glob(f"study/runs/setting{setting}-seed[12].hamlet")
                   for row in rows_of(path))
    assert late_tries(2) < 10


def test_a_learned_personality_goes_into_another_run(recording, tmp_path):
    saved = tmp_path / "ben.toml"
    saved.write_text(succeed("export", recording, "--learned", "ben"))
    again = tmp_path / "again.hamlet"
    play("school", "ticks=2", "coping.adapts=false", f"cast.Tess.learned=@{saved}", record=again,
         transport="text")
    taught = learned(recording, "Ben")
    assert "learned.weights" in taught and len(taught) > 4
    # She may add a plan that he never had the chance of.
    for key, line in taught.items():
        assert set(line.split()) <= set(learned(again, "Tess")[key].split())
    saved.unlink()
    succeed("replay", again, "--verify")


def test_a_loaded_personality_acts_as_it_did(recording, tmp_path):
    members = report_on(recording)["cluster_members"]
    reader = next(row["who"] for row in reversed(members) if row["kind"] == "read")
    (tmp_path / "reader.toml").write_text(succeed("export", recording, "--learned", reader))
    pupils = ["Ada", "Ben", "Cleo", "Dev", "Eli"]
    play("school", "ticks=600",
         *(f"cast.{name}.learned=@{tmp_path}/reader.toml" for name in pupils),
         seed=2, record=tmp_path / "again.hamlet")
    kinds = {row["who"]: row["kind"]
             for row in report_on(tmp_path / "again.hamlet")["cluster_members"]}
    assert sum(kinds[name] == "read" for name in pupils) >= 4


@pytest.mark.parametrize("arguments, cause", [
    (["--learned=Bem"], "did you mean 'Ben'"),
    (["--learned=Ben", "--format=csv"], "does not go with --learned")])
def test_a_bad_export_names_its_cause(recording, arguments, cause):
    result = run(HAMLET, "export", recording, *arguments)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


@pytest.mark.parametrize("text, cause", [
    ("", "holds no settings"),
    ("\nweights = 'ease 1", "saved.toml:2"),
    ("when.sad = '3 play 12'", "from 0 to 9")])
def test_a_bad_personality_file_names_its_cause(text, cause, tmp_path):
    (tmp_path / "saved.toml").write_text(text)
    assert cause in fault_of("school", f"cast.Ada.learned=@{tmp_path}/saved.toml")


def test_a_file_of_settings_may_hold_any_value(tmp_path):
    text = "\ufeffbeliefs = [\r\n'says(\"hi\")',\r\n]\r\nadapts = false\r\nspread = 0.25\r\n"
    (tmp_path / "a.toml").write_bytes(text.encode())
    succeed("batch", "school", "--runs=1", "--ticks=1", f"--set=coping=@{tmp_path}/a.toml",
            "--out", tmp_path / "b")
    assert json.loads((tmp_path / "b/batch.json").read_text())["options"]["set"] == [
        r'coping.beliefs=["says(\"hi\")"]', "coping.adapts=false", "coping.spread=0.25"]


@pytest.mark.parametrize("setting, cause", [
    ("cast.Ada.learned=@nowhere.toml", "nowhere.toml"),
    ("cast.Ada.learned.weights='wealth 1'", "no variable 'wealth'"),
    ("coping.variables=[]", "from 1 to 16"),
    ("coping.adapt=false", "did you mean 'adapts'"),
    ("analysis.clusters.deeds=[]", "from 1 to 16 deeds"),
])
def test_a_bad_setting_names_its_cause(setting, cause):
    assert cause in fault_of("school", setting)
