import bisect
import fnmatch
import json
import math
import shlex
import shutil
import statistics

import pytest
from harness import ROOT, csv_rows
from lab_support import ACTOR, lab, only, pick, report, rows_of
from recount_tables import edit_distance

WORLDS = sorted(path.parent.name for path in ROOT.glob("worlds/*/world.toml"))
WORLD = """
map = "map.txt"
ticks = 240
speed = 400
senses = { hearing = "global" }
guests = { start = "west" }
places = { west = { from = [0, 0], to = [0, 0] }, porch = { from = [1, 0], to = [2, 0] }, \
east = { from = [3, 0], to = [5, 0] } }

[analysis.scenes]
kept = "company"
[analysis.scenes.parts]
company = [
  { when = { state = "waiting" }, is = "waiting", tell = "I waited" },
  { when = { friend = "?*" }, is = "with {friend}", tell = "I was with {friend}" },
  { when = { state = "!asleep" }, is = "alone", tell = "I was alone" },
]
spot = [{ is = "at {place}" }]

[analysis.words]
west = "Ada's door"
SLAP = "slapped {whom}"

[analysis.endings]
"one-sided" = "Ada.feeling.Bo > 1 and Bo.feeling.Ada <= 0"
"mutual" = ["Ada.feeling.Bo > 1 and Bo.feeling.Ada > 1", "Ada.did.MARRY.*"]
"stormy" = "one-sided and not mutual and *.did.SLAP.* == 1"

[analysis.suspicious]
actions.fickle = { first = "SLAP", second = ["KISS", "propose"] }
scenes.jilted = { first = { company = "with *" }, second = { company = "!{first.company}", \
spot = "at west" } }
changes.trespass = { first = { place = "porch" }, second = { place = "east", friend = "" } }
stretches.idle = { when = { who = "Bo" }, standing = true, lasts = 50 }
stretches.restless = { when = { who = "Ada" }, standing = true, lasts = 50 }
appraisals.gloating = { event = "slapped*", emotions = "!anger" }
"""

# A command takes effect in the next tick; a report belongs to its own. Levels go out once a second.
ADA = {
    1: [["transition", "", "waiting"], ["note", "friend", "Bo"], ["level", "feeling", "Bo", 0.5]],
    41: [["transition", "waiting", "talking"]],
    49: [["note", "friend", ""]],
    61: [["appraisal", "insulted", "Bo"], ["appraisal", "insulted", "Bo"],
         ["level", "feeling", "Bo", -1.5], ["perform", "Bo", "SLAP"]],
    70: [["propose", "Bo", "dance"]],
    81: [["perform", "Bo", "KISS"], ["level", "feeling", "Bo", 1.25]],
    101: [["move", [900, 100, 100]]],
    150: [["perform", "Bo", "WAVE"]],
    201: [["transition", "talking", "asleep"]],
}
BO = {
    1: [["level", "feeling", "Ada", 0], ["transition", "", "</script><b>=1"]],
    62: [["appraisal", "slapped_by", "Ada", {"emotions": {"joy": 0.5}}],
         ["perform", "Ada", "INSULT"]],
    71: [["say_to", "Ada", "PROPOSAL DANCE REJECTED"]],
}


def cast_of(**scripts):
    return [f"--cast={name}={ACTOR} {shlex.quote(json.dumps(script))}"
            for name, script in scripts.items()]


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """A run whose every moment is known."""
    top = tmp_path_factory.mktemp("play")
    (top / "map.txt").write_text("......\n")
    (top / "world.toml").write_text(WORLD)
    lab("run", top, *cast_of(Ada=ADA, Bo=BO), "--record", top / "a play.hamlet")
    return top / "a play.hamlet"


@pytest.fixture(scope="module")
def told(play):
    return report(play)["tables"]


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_sub_scenes_keep_short_meetings_skip_passing_places_and_never_repeat(told):
    scenes = pick(told["scenes"], who="Ada")
    assert [row["scene"] for row in scenes] == [
        "waiting at west", "with Bo at west", "alone at west", "alone at east", ""]
    assert cells(scenes[:2], "from", "to") == [(0, 10), (10, 12)]
    assert [row["from"] for row in scenes[1:]] == [row["to"] for row in scenes[:-1]]
    assert only(told["gaps"], who="Ada")["mean"] == 10


def test_the_papers_sub_scenes_can_be_had_instead(play):
    scenes = pick(report(play, "--set=analysis.scenes.kept=[]")["tables"]["scenes"], who="Ada")
    assert [row["scene"] for row in scenes[:2]] == ["waiting at west", "alone at west"]


def test_each_character_tells_its_own_story(told):
    assert only(told["scenes"], who="Ada", scene="alone at west")["story"] == (
        "I was alone at my door. I slapped Bo. Bo did 'INSULT' to me. I proposed dance to Bo. "
        "Bo turned me down. I did 'KISS' to Bo.")
    assert only(told["scenes"], who="Bo")["story"].startswith(
        "I was alone at Ada's door. Ada slapped me.")


def test_pairs_and_responses(told):
    pairs = pick(told["action_pairs"], who="Ada")
    assert set(cells(pairs, "first", "second", "proposals", "suspicion")) == {
        ("SLAP", "KISS", "passed over", "fickle"), ("SLAP", "propose", "counted", "fickle"),
        ("propose", "KISS", "counted", "")}
    assert set(cells(pick(told["responses"], who="Ada"), "action", "response")) == {
        ("SLAP", "INSULT"), ("propose", "reject"), ("KISS", "nothing"), ("WAVE", "nothing")}
    assert cells(told["proposals"], "proposal", "answer") == [("dance", "rejected")]


def test_a_proposal_to_several_has_an_answer_from_each(play, tmp_path):
    cast = cast_of(Ada={2: [["say", "To:Bo,Cy,Di, making proposal dance"]]},
                   Bo={4: [["say_to", "Ada", "proposal dance rejected"]]},
                   Cy={6: [["say_to", "Ada", "proposal dance accepted"]]}, Di={})
    lab("run", play.parent, *cast, "--ticks=10", "--record", tmp_path / "ball.hamlet")
    assert cells(report(tmp_path / "ball.hamlet")["tables"]["proposals"], "whom", "answer") == [
        ("Bo", "rejected"), ("Cy", "accepted"), ("Di", "ignored")]


def test_an_event_counts_once_with_the_change_that_follows(told):
    change = only(told["event_feeling_changes"], who="Ada")
    assert cells([change], "event", "whom", "count", "mean") == [("insulted", "Bo", 1, -2)]


def test_endings_and_conflicts(told):
    counts = {row["figure"]: row["count"] for row in told["rates"]}
    assert counts.items() >= {"one-sided": 1, "mutual": 0, "stormy": 1, "conflict for Ada": 1,
                              "conflict for Bo": 0, "recovery": 1, "restless": 0}.items()


def test_every_outlier_has_its_tick(told, play):
    found = {(row["finding"], row["who"], row["time"] * 4) for row in told["outliers"]}
    entered = only(told["timelines"], who="Ada", fact="place", value="east")["from"] * 4 + 1
    assert found == {("fickle", "Ada", 62), ("jilted", "Ada", 49), ("trespass", "Ada", entered),
                     ("idle", "Bo", 1), ("gloating", "Bo", 62), ("instant forgiveness", "Ada", 81),
                     ("gap with no sub-scene", "Ada", 201)}
    assert shlex.split(only(told["outliers"], finding="jilted")["command"]) == [
        "hamlet", "replay", str(play), "--watch", "--agent", "Ada", "--tick", "49"]


def test_every_report_has_the_same_tables(told, surveyed):
    assert list(told) == list(surveyed)
    assert told["differences"] == [] == surveyed["timelines"]


def test_ties_are_made_and_broken_by_deeds(play):
    def ties(rule):
        return cells(report(play, f"--set=analysis.ties.t={{{rule}}}")["tables"]["ties"],
                     "who", "whom", "way", "time")
    assert ties("made=['SLAP', 'INSULT']") == [
        ("Ada", "Bo", "one", 15.5), ("Bo", "Ada", "one", 15.75)]
    assert ties("made=['SLAP', 'INSULT'], mutual=true") == [("Ada", "Bo", "both", 15.75)]
    assert ties("made=['SLAP', 'INSULT'], broken='KISS'") == [("Bo", "Ada", "one", 15.75)]
    assert ties("made=['SLAP', 'INSULT'], broken='KISS', mutual=true") == []


def test_characters_are_clustered_by_the_shares_of_their_deeds(play):
    rule = "--set=analysis.clusters={deeds=['SLAP', 'KISS', 'INSULT', 'WAVE', 'prop*'], period=30}"
    members = report(play, rule)["tables"]["cluster_members"]
    assert cells(members, "to", "who", "cluster", "kind", "deed", "percent") == [
        *((30, "Ada", 1, "mixed", deed, 33.3333) for deed in ("SLAP", "KISS", "prop*")),
        (30, "Bo", 2, "INSULT", "INSULT", 100), (60, "Ada", 1, "WAVE", "WAVE", 100)]


def test_parts_can_be_left_out(play, told):
    bare = report(play, "--set=analysis.without=['feelings', 'scenes', 'movement']")["tables"]
    for name in ("event_feeling_changes", "scenes", "stories", "heat", "map"):
        assert told[name] and not bare[name]
    assert bare["actions"] == told["actions"]


def test_the_heat_map_holds_all_the_time(told):
    assert cells(pick(told["heat"], who="Bo"), "x", "y", "seconds_a_run") == [(0, 0, 60)]
    assert sum(row["seconds_a_run"] for row in pick(told["heat"], who="Ada")) == 60


def test_runs_on_another_map_do_not_thin_the_heat_map(tmp_path):
    lab("batch", "crowd", *cast_of(Ada={}), "--ticks=8", "--runs=1", "--vary=size=10,12",
        "--out", tmp_path)
    assert sum(row["seconds_a_run"] for row in report(tmp_path)["tables"]["heat"]) == 2


def test_a_proposal_that_nobody_could_hear_was_not_ignored(play, tmp_path):
    lab("run", play.parent, *cast_of(Ada={2: [["propose", "Bo", "dance"]]}), "--ticks=5",
        "--record", tmp_path / "alone.hamlet")
    assert only(report(tmp_path / "alone.hamlet")["tables"]["proposals"])["answer"] == (
        "out of earshot")


def test_many_settings_are_left_out_of_a_table_and_never_pooled(tmp_path):
    lab("batch", "town", "--ticks=8", "--runs=2", "--out", tmp_path,
        "--vary=speed=" + ",".join(str(speed) for speed in range(101, 134)))
    many = report(tmp_path)
    assert "first 32 settings" in many["warnings"][0]
    for name, count in [("means", 33), ("heat", 32), ("gaps", 32), ("levels_over_time", 8)]:
        assert {row["setting"] for row in many["tables"][name]} == {
            f"speed={101 + i}" for i in range(count)}
    assert only(report(tmp_path, "--only=speed=133")["tables"]["gaps"], who="Anne")["count"] == 2


def test_page_and_csv_hold_the_same_tables_with_text_as_text(told, play, tmp_path):
    lab("report", play, "--out", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "<b>=1" not in page
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    for name, rows in told.items():
        columns, *lists = data["tables"][name]
        assert [dict(zip(columns, row)) for row in lists] == rows
        assert len(rows_of(tmp_path / f"r-tables/{name}.csv")) == len(rows)


def test_a_run_states_its_seed_and_loss_and_a_branch_those_of_each_part(tmp_path):
    lab("run", "town", "--seed=3", "--loss=action=0.5", "--ticks=20", "--set=speed=300",
        "--transport=inproc", "--record=a.hamlet", cwd=tmp_path)
    lab("replay", "a.hamlet", "--fork=8", "--seed=7", "--loss=0", "--record=b.hamlet", cwd=tmp_path)
    run = report(tmp_path / "a.hamlet")
    assert (run["seed"], run["reason"]) == (3, "time is up") and "action=0.5" in run["loss"]
    assert cells(report(tmp_path / "b.hamlet")["terms"], "seed", "loss", "set", "last_tick") == [
        ("3", run["loss"], ["speed=300"], 8), ("7", "0", ["speed=300"], None)]


@pytest.mark.parametrize("world", WORLDS)
def test_each_built_in_world_leads_with_figures_that_it_has(world, tmp_path):
    lab("run", world, "--ticks=60", "--transport=inproc", "--record", tmp_path / "a.hamlet")
    told = report(tmp_path / "a.hamlet")
    assert not [row for row in told["tables"]["scenes"] if "{" in row["story"]]
    lead = told["lead"]
    assert lead["question"] and (lead["figures"] or lead["sections"])
    if world in ("crowd", "sandbox"):  # They have no cast.
        return
    texts = "".join(path.read_text() for path in ROOT.glob(f"worlds/{world}/*.toml"))
    declared = json.loads(texts.split("[analysis.lead]")[1].split("figures = ")[1].split("\n")[0])
    names = [figure["figure"] for figure in lead["figures"]]
    assert [pattern for pattern in declared if not fnmatch.filter(names, pattern)] == []


def test_a_game_has_win_rates(tmp_path):
    lab("batch", "gather", "--runs=6", "--ticks=100", "--set=teams.red.mind=forager.asl",
        "--out", tmp_path)
    leads = [int(row["team.red"]) - int(row["team.blue"]) for row in rows_of(tmp_path / "runs.csv")]
    assert len({(lead > 0) - (lead < 0) for lead in leads}) > 1
    tables = report(tmp_path)["tables"]
    assert cells(pick(tables["rates"], topic="ending"), "figure", "count") == [
        ("red wins", sum(lead > 0 for lead in leads)),
        ("blue wins", sum(lead < 0 for lead in leads)), ("a draw", leads.count(0))]
    # Also where nothing is declared, a mind with no states has a story.
    (tmp_path / "none.toml").write_text("[analysis]\nsimilar = 0.4\n")
    for stories in (tables, report(tmp_path, "--analysis", tmp_path / "none.toml")["tables"]):
        assert all(" > " in row["story"] for row in pick(stories["stories"], who="Red1"))


def test_outcomes_that_only_tell_runs_apart_are_counted(tmp_path):
    lab("batch", "quest", "--runs=36", "--ticks=120", "--no-recordings", "--out", tmp_path)
    plots = {row["plot"] for row in rows_of(tmp_path / "runs.csv")}
    assert len(plots) > 20
    for declared in ("['plot']", "[]"):
        tables = report(tmp_path, f"--set=analysis.distinct={declared}")["tables"]
        assert cells(tables["distinct_outcomes"], "figure", "runs", "distinct") == [
            ("plot", 36, len(plots))]
        assert not [row for row in tables["rates"] if row["figure"].startswith("plot")]


def test_an_outlier_without_a_recording_can_be_played_twice(tmp_path):
    lab("batch", "town", "--runs=1", "--ticks=20", "--no-recordings", "--out=bare", cwd=tmp_path)
    told = lab("report", "bare", "--json", "--set=analysis.suspicious.endings.odd=ticks",
               cwd=tmp_path).stdout
    play, watch = only(json.loads(told)["tables"]["outliers"])["command"].split(" && ")
    for _ in range(2):
        lab(*shlex.split(play)[1:], cwd=tmp_path)
    summary = json.loads(lab("replay", shlex.split(watch)[2], "--json", cwd=tmp_path).stdout)
    assert summary["hash"] == rows_of(tmp_path / "bare/runs.csv")[0]["hash"]
    assert [path.name for path in tmp_path.iterdir()] == ["bare"]


def test_a_far_out_figure_selects_whoever_reported_it(tmp_path):
    lab("batch", "fire", "--runs=20", "--no-recordings", "--out", tmp_path)
    found = [row for row in report(tmp_path)["tables"]["outliers"] if "." in row["finding"]]
    assert found
    for row in found:
        assert row["finding"].startswith(f"far-out {row['who']}.")
        assert f" --agent {row['who']} " in row["command"]


def test_a_long_runs_page_has_a_part_and_its_tables_have_all(tmp_path):
    lab("run", "town", "--ticks=24000", "--transport=inproc", "--record=a.hamlet", cwd=tmp_path)
    lab("report", "a.hamlet", "--out=a.html", "--tick=401", cwd=tmp_path)
    page = (tmp_path / "a.html").read_text()
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    start, end = data["page"]["from"], data["page"]["to"]
    assert start == 100.25 and 600 < end < 3000

    def feeling(rows):
        return [(float(row[3]), float(row[4])) for row in rows
                if list(row[:3]) == ["Anne", "feeling", "Bruno"]]

    whole = feeling(list(row.values()) for row in rows_of(tmp_path / "a-tables/levels.csv"))
    shown = feeling(data["tables"]["levels"])
    assert whole[-1][0] == 6000
    assert shown[1:-1] == [point for point in whole if start < point[0] < end]
    assert shown[0] == (start, [value for time, value in whole if time <= start][-1])

    ranges = pick(rows_of(tmp_path / "a-tables/level_ranges.csv"), who="Anne", name="Bruno")
    times = [time for time, _ in whole]
    assert float(ranges[-1]["to"]) == 6000
    for row in ranges:
        ticks = range(int(float(row["from"]) * 4) + 1, int(float(row["to"]) * 4) + 1)
        values = [whole[bisect.bisect(times, tick / 4) - 1][1] for tick in ticks]
        assert [float(row[name]) for name in ("least", "mean", "most")] == pytest.approx(
            [min(values), statistics.fmean(values), max(values)], abs=1e-4)


def test_a_cut_recording_is_reported_with_a_warning(play, tmp_path):
    (tmp_path / "cut").write_bytes(play.read_bytes()[:-10])
    assert "cut short" in report(tmp_path / "cut")["warnings"][-1]


@pytest.mark.parametrize("declaration, complaint", [
    ('endings.x = "a >> 2"', "a.toml:2: analysis.endings.x: expected <, <="),
    ('endings.x = "a and "', "expected NAME"),
    ("pair_withn = 3", "did you mean 'pair_within'"),
    ("suspicious.scenes.x.first = { plaec = 'a' }", "did you mean 'place'"),
    ("suspicious.actions.x = { first = 'A' }", "needs a pattern")])
def test_a_bad_declaration_names_its_place(declaration, complaint, play, tmp_path):
    (tmp_path / "a.toml").write_text(f"[analysis]\n{declaration}\n")
    result = lab("report", play, "--json", "--analysis", tmp_path / "a.toml", status=2)
    assert complaint in result.stderr


def test_a_page_never_replaces_a_recording(play):
    assert ".html" in lab("report", play, "--out", play, status=2).stderr


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    lab("batch", "town", "--ticks=500", "--runs=10", "--vary=loss=0,0.5", "--out", folder)
    return folder


@pytest.fixture(scope="module")
def surveyed(study):
    return report(study)["tables"]


def test_means_and_their_intervals(study, surveyed):
    rows = pick(rows_of(study / "runs.csv"), loss="0.5")
    values = [float(row["Bruno.feeling.Anne"]) for row in rows]
    mean, half = statistics.mean(values), 2.262157 * statistics.stdev(values) / math.sqrt(10)
    row = only(surveyed["means"], figure="Bruno to Anne", setting="loss=0.5")
    assert cells([row], "mean", "low", "high", "median")[0] == pytest.approx(
        (mean, mean - half, mean + half, statistics.median(values)), abs=1e-4)
    first = only(surveyed["means"], figure="Bruno to Anne", setting="loss=0")
    assert row["change"] == pytest.approx(mean - first["mean"], abs=1e-4)
    assert row["change_high"] - row["change"] == pytest.approx(
        math.hypot(half, first["mean"] - first["low"]), abs=1e-4)


def test_rates_and_their_intervals(study, surveyed):
    rows = pick(rows_of(study / "runs.csv"), loss="0.5")
    row = only(surveyed["rates"], figure="Bruno to Anne > 2", setting="loss=0.5")
    assert row["count"] == sum(float(each["Bruno.feeling.Anne"]) > 2 for each in rows)
    # Wilson's bounds are the shares from which what was seen lies 1.96 deviations away.
    for row in surveyed["rates"]:
        for bound in (row["low"] / 100, row["high"] / 100):
            assert abs(row["percent"] / 100 - bound) == pytest.approx(
                1.959964 * math.sqrt(bound * (1 - bound) / row["runs"]), abs=1e-4)
    lost = only(surveyed["message_loss_by_kind"], kind="action", setting="loss=0.5")["lost"]
    assert lost == sum(int(each["lost.action"]) for each in rows) > 0


@pytest.fixture(scope="module")
def brunos_scenes(study):
    return [pick(report(path)["tables"]["scenes"], who="Bruno") for path in study.glob("runs/*")]


def test_every_outlier_of_a_box_has_its_command(surveyed):
    boxes = surveyed["event_feeling_changes"]
    assert max(box["beyond_whiskers"] for box in boxes) > 2
    for box in boxes:
        listed = pick(surveyed["box_outliers"], table="event_feeling_changes", who=box["who"],
                      subject=box["event"], whom=box["whom"], setting=box["setting"])
        assert len(listed) == box["beyond_whiskers"]
        assert not any(box["low_whisker"] <= row["value"] <= box["high_whisker"] for row in listed)
    row = pick(surveyed["box_outliers"], table="scene_durations")[0]
    _, _, path, *_, tick = shlex.split(row["command"])
    scene = only(report(path)["tables"]["scenes"], who=row["who"], **{"from": (int(tick) - 1) / 4})
    assert (scene["scene"], scene["to"] - scene["from"]) == (row["subject"], row["value"])


def test_settings_that_change_nothing_show_no_difference(tmp_path):
    lab("batch", "town", "--ticks=300", "--runs=6", "--one-at-a-time", "--out", tmp_path,
        "--vary=affect.simplex.pessimism=0,1", "--vary=speed=440,40")
    differences = report(tmp_path)["tables"]["differences"]
    assert {row["setting"] for row in differences} == {"speed=40"}


@pytest.mark.parametrize("share", [0, 0.25, 0.5])
def test_stories_are_grouped_by_edit_distance(share, study, brunos_scenes):
    tables = report(study, f"--set=analysis.similar={share}")["tables"]
    stories = pick(tables["stories"], who="Bruno")
    assert {row["story"] for row in stories} == {
        " > ".join(row["scene"] for row in scenes) for scenes in brunos_scenes}
    leaders = {row["group"]: row["story"] for row in pick(tables["story_groups"], who="Bruno")}

    def near(first, second):
        a, b = first.split(" > "), second.split(" > ")
        return edit_distance(a, b) <= share * max(len(a), len(b))

    assert all(near(row["story"], leaders[row["group"]]) for row in stories)
    assert not any(near(a, b) for a in leaders.values() for b in leaders.values() if a != b)


def test_a_report_does_not_depend_on_jobs(study):
    assert report(study, "--jobs=1") == report(study, "--jobs=3")


def test_only_chooses_settings(study):
    chosen = report(study, "--only=loss=0")
    assert chosen["runs"] == 10
    assert all(row["lost"] == 0 for row in chosen["tables"]["message_loss"])
    assert "takes 0, 0.5" in lab("report", study, "--json", "--only=loss=1", status=2).stderr


def test_figures_outlive_the_recordings(study, surveyed, tmp_path):
    folder = shutil.copytree(study, tmp_path / "bare", ignore=shutil.ignore_patterns("*.hamlet"))
    bare = report(folder)
    assert "20 of the runs count only by their figures" in bare["warnings"][0]
    assert pick(bare["tables"]["rates"], topic="ending") == pick(surveyed["rates"], topic="ending")
    assert not pick(bare["tables"]["rates"], topic="key point")


def test_a_world_that_declares_nothing_gets_stories_too(study, tmp_path):
    (tmp_path / "a.toml").write_text('[analysis.endings]\nslip = "kises > 0"\n')
    plain = report(study, "--analysis", tmp_path / "a.toml")
    assert plain["warnings"] == ["no run has 'kises', so it counts as 0"]
    assert only(plain["tables"]["scene_counts"], who="Emohawk", scene="roam at lawn")["runs"] == 20
    assert pick(plain["tables"]["story_groups"], who="(plot)")


def test_what_is_done_on_arrival_falls_in_that_place(tmp_path):
    lab("new", "gems", "--game", cwd=tmp_path)
    lab("run", "./gems", "--transport=inproc", "--record=a.hamlet", cwd=tmp_path)
    lab("report", "a.hamlet", "--csv=tables", cwd=tmp_path)
    scored = {(row["who"], row["scene"]) for row in csv_rows(tmp_path / "tables/scene_actions.csv")
              if row["action"] == "scored"}
    assert scored == {("Red1", "at red_home"), ("Blue1", "at blue_home")}
