"""`hamlet why`, on bots whose causes are known, and on the town against its own recording."""

import json
import re
import shlex

import pytest

from harness import HAMLET, ROOT
from lab_support import lab

CALLER = """
import hamlet

class Caller(hamlet.Bot):
    def think(self, turn):
        if turn.tick == 4:
            turn.because("it is lonely")
            turn.say_to("Bo", "help")
            turn.because("it is polite")
            turn.say_to("Bo", "please")

hamlet.bot_main(Caller())
"""
ANSWERERS = {"bo.py": """
import hamlet

class Answerer(hamlet.Bot):
    def think(self, turn):
        for line in turn.heard:
            if "help" in line.text:
                turn.act("wave")
                turn.because("someone called", message=line.id)
                turn.say("hm")

hamlet.bot_main(Answerer())
""", "bo.mjs": """
import { botMain } from "hamlet-client";

await botMain({ think(turn) {
  for (const line of turn.heard.filter(({ text }) => text.includes("help"))) {
    turn.act("wave");
    turn.because("someone called", { message: line.id });
    turn.say("hm");
  }
} });
"""}


def find(recording, pattern):
    return [*map(json.loads, lab("find", recording, pattern, "--json").stdout.splitlines())]


def why(recording, pattern, *flags):
    return json.loads(lab("why", recording, pattern, *flags, "--json").stdout)


def main_steps(trail):
    return [step for step in trail["steps"] if step["depth"] == 0]


def play_pair(folder, name, source, *flags, ticks=12):
    (folder / "ada.py").write_text(CALLER)
    (folder / name).write_text(source)
    seats = [f"--cast={seat}={shlex.join([str(HAMLET), 'bot', str(folder / file)])}"
             for seat, file in (("Ada", "ada.py"), ("Bo", name))]
    lab("run", "sandbox", f"--ticks={ticks}", *seats, *flags, "--record", folder / "pair.hamlet")
    return folder / "pair.hamlet"


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    path = tmp_path_factory.mktemp("why") / "town.hamlet"
    lab("run", "town", "--transport=inproc", "--loss=0.15", "--seed=2", "--record", path)
    return path


@pytest.mark.parametrize("name, transport", [("bo.py", "text"), ("bo.py", "grpc"),
                                             ("bo.mjs", "text")])
def test_a_bots_reasons_lead_across_agents(tmp_path, name, transport):
    pair = play_pair(tmp_path, name, ANSWERERS[name], f"--transport={transport}")
    trail = why(pair, "act by=Bo")
    assert [(step["tick"], step["who"], step["kind"]) for step in trail["steps"]] == [
        (6, "Bo", "event"), (5, "Bo", "reason"), (5, "Ada", "speech"), (4, "Ada", "reason")]
    assert [step["text"] for step in trail["steps"][1::2]] == [
        "Bo's reason: someone called", "Ada's reason: it is lonely"]
    assert all(step["stated"] for step in trail["steps"])
    assert trail["end"] == "Ada named nothing that this rests on."
    assert why(pair, "say text=please")["steps"][1]["text"] == "Ada's reason: it is polite"
    unexplained = why(pair, "say by=Bo")["steps"]
    assert unexplained[1]["kind"] == "no_reason" and not unexplained[2]["stated"]


def test_a_message_that_never_arrived_is_no_cause(tmp_path):
    lost = find(play_pair(tmp_path, "bo.py", ANSWERERS["bo.py"], "--loss=1"), "lost")[0]["message"]
    liar = ANSWERERS["bo.py"].replace("for line in turn.heard", "for line in [turn]").replace(
        '"help" in line.text', "turn.tick == 6").replace("line.id", str(lost))
    (tmp_path / "again").mkdir()
    pair = play_pair(tmp_path / "again", "bo.py", liar, "--loss=1")
    assert find(pair, "lost")[0]["message"] == lost
    assert why(pair, "act by=Bo")["end"] == f"Bo names message {lost}, which had not reached Bo."


def test_an_agentspeak_deed_names_its_plan_its_goals_and_what_began_them(tmp_path):
    plans = '+heard(Who, "help") <- !greet(Who).\n\n+!greet(W) : W \\== cy <- act(wave).\n'
    steps = why(play_pair(tmp_path, "bo.asl", plans), "act by=Bo")["steps"]
    assert steps[1]["text"] == \
        "Bo's reason: the plan for +heard(ada,\"help\") > +!greet(ada) : (W \\== cy), at bo.asl:3"
    assert steps[3]["text"] == "Ada's reason: it is lonely"


WAVES = "+!watch : caller(W) <- -caller(W); act(wave); !rest.\n"
IDLES = "+!watch <- act(idle); !rest.\n+!rest <- .wait(250); !watch.\n"


@pytest.mark.parametrize("plans", [
    '+heard(Who, "help") <- +caller(Who).\n' + WAVES,
    '+heard(Who, "help") <- !!note(Who).\n+!note(W) <- .asserta(caller(W)).\n' + WAVES,
    '+heard(Who, "help") <- +called(Who).\n+!watch : called(W) <- -called(W); +caller(W); !watch.\n'
    + WAVES,
    'known(W) :- caller(W).\n+heard(Who, "help") <- +caller(Who).\n'
    '@greet[utility(1)] +!watch : known(W) <- -caller(W); !wave; !rest.\n+!wave <- act(wave).\n'])
def test_an_agentspeak_belief_leads_to_its_source_and_only_while_it_is_used(tmp_path, plans):
    pair = play_pair(tmp_path, "bo.asl", "!watch.\n" + plans + IDLES, ticks=24)
    steps = why(pair, "act by=Bo text=wave")["steps"]
    assert steps[1]["text"].endswith(", believing caller(ada)")
    assert [step["text"] for step in steps[3:]] == ["Ada's reason: it is lonely"]
    later = why(pair, "act by=Bo text=idle", "--tick", steps[0]["tick"])
    assert later["end"] == "Bo named nothing that this rests on."


@pytest.mark.parametrize("plan, informant", [
    ("!r. +!r : fire <- act(run).", "Ada"), ("!r. +!r : fire[source(cy)] <- act(run).", "Cy"),
    ("-fire[source(ada)]; !r. +!r : fire <- act(run).", "Cy"),
    ("+fire; !r. +!r : fire[source(self)] <- act(run).", None),
    (".send(cy, askOne, exit(_), exit(E)); act(E).", "Cy")])
def test_a_belief_with_two_sources_leads_to_the_one_that_was_used(tmp_path, plan, informant):
    programs = {"Ada": "+!go <- .wait(500); .send(bo, tell, fire).",
                "Cy": "exit(west). +!go <- .wait(1000); .send(bo, tell, fire).",
                "Bo": f"+!go <- .wait(2000); {plan}"}
    for name, text in programs.items():
        (tmp_path / f"{name}.asl").write_text("!go. " + text)
    lab("run", "sandbox", "--ticks=16", "--transport=inproc", "--record=a.hamlet",
        *(f"--cast={name}={name}.asl" for name in programs), cwd=tmp_path)
    steps = why(tmp_path / "a.hamlet", "act by=Bo")["steps"]
    assert [step["who"] for step in steps[2:3]] == ([informant] if informant else [])


def test_a_belief_of_a_context_that_failed_is_no_cause(tmp_path):
    plans = ('!watch.\n+heard(Who, "help") <- +caller(Who).\n'
             "+!watch : caller(W) & friend(W) <- act(wave).\n"
             "+!watch : (caller(W) & friend(W)) | true <- act(idle); .wait(250); !watch.\n")
    trail = why(play_pair(tmp_path, "bo.asl", plans), "act by=Bo", "--tick=8")
    assert [step["kind"] for step in trail["steps"]] == ["event", "reason"]


def test_no_cause_of_a_yes_goes_beyond_the_feeling_that_decided_it(town):
    checked = 0
    for yes in find(town, "accepted"):
        steps = main_steps(why(town, f"accepted by={yes['by']}", "--tick", yes["tick"]))
        used = re.search(r"that for \w+ is (\S+)$", steps[1]["text"])
        rise = used and re.search(r"rises from \S+ to ([-\d.]*\d)", steps[2]["text"])
        if rise and steps[2]["tick"] >= steps[1]["tick"] - 1:
            assert float(rise[1]) <= float(used[1]) + 0.01
        checked += bool(rise)
    assert checked > 3


def test_each_slap_has_its_rule_and_a_trail_that_the_recording_bears_out(town):
    rows = [json.loads(line) for line in lab("export", town).stdout.splitlines()]
    said = {(row["tick"], row["from"]) for row in rows if row["type"] == "say"}
    felt = {(row["tick"], row["from"]) for row in rows if row["type"] == "appraisal"}
    feelings = {(row["from"], row["name"], f"{row['value']:.2f}") for row in rows
                if row.get("group") == "feeling"}
    slaps = find(town, "action text=SLAP")
    assert slaps
    for slap in slaps:
        trail = why(town, f"action text=SLAP by={slap['by']}", "--tick", slap["tick"])
        steps = main_steps(trail)
        assert (steps[0]["tick"], steps[0]["text"]) == (slap["tick"], slap["sentence"])
        rule = re.search(rf"SLAP needs a feeling below -1, and that for {slap['to']} is (.*)",
                         steps[1]["text"])
        assert float(rule[1]) <= -1
        assert [step["kind"] for step in steps[2:4]] == ["feeling", "appraisal"]
        assert "falls" in steps[2]["text"] and len({step["who"] for step in steps}) > 1
        assert trail["end"] and steps[-1]["tick"] < slap["tick"]
        for step in trail["steps"]:
            assert step["tick"] <= slap["tick"]
            assert step["kind"] != "speech" or (step["tick"], step["who"]) in said
            assert step["kind"] != "appraisal" or (step["tick"], step["who"]) in felt
            move = re.match(r"(\w+)'s feeling for (\w+) \w+ from \S+ to ([-\d.]+)", step["text"])
            if move:
                assert move.groups() in feelings


def test_a_feeling_that_was_there_at_the_start_is_not_put_down_to_the_first_glance(tmp_path):
    path = tmp_path / "fond.hamlet"
    lab("run", "town", "--set=cast.Anne.feelings.Bruno=2.4", "--ticks=2", "--record", path)
    trail = why(path, "feeling by=Anne to=Bruno above=1")
    assert [step["kind"] for step in trail["steps"]] == ["feeling", "feeling"]
    assert trail["steps"][1]["text"].endswith("to begin with")


def test_a_misspelt_ground_is_named(tmp_path):
    pair = play_pair(tmp_path, "bo.py", ANSWERERS["bo.py"].replace("message=", "mesage="))
    assert why(pair, "act by=Bo")["end"] == \
        "Bo named the ground 'mesage', which no trail follows; did you mean 'message'?"


def test_a_feeling_is_put_down_to_the_change_that_lasted(tmp_path):
    moody = """
import hamlet

STORY = {4: ("insult", -3.0), 12: ("apology", 0.0), 20: ("frown", -1.0), 28: ("shrug", -1.1)}

class Moody(hamlet.Bot):
    def think(self, turn):
        if turn.tick in STORY:
            event, feeling = STORY[turn.tick]
            turn.report.appraisal(event, "Ada", emotions={"anger" if feeling else "joy": 0.5})
            turn.report.level("feeling", "Ada", feeling)
        if turn.tick == 36:
            turn.act("scowl")
            turn.because("it is cross", feeling="Ada")

hamlet.bot_main(Moody())
"""
    steps = why(play_pair(tmp_path, "bo.py", moody, "--ticks=40"), "act by=Bo")["steps"]
    assert [step["text"] for step in steps[2:]] == [
        "Bo's feeling for Ada falls from 0.00 to -1.00, the largest of 2 such changes that lasted",
        "Bo appraises frown (Ada): anger 0.50"]


def test_feeling_ignored_leads_to_the_lost_message(tmp_path):
    path = tmp_path / "deaf.hamlet"
    lab("run", "town", "--transport=inproc", "--ticks=800", "--loss=proposal=1", "--record", path)
    trail = why(path, "appraisal text=proposal_ignore")
    loss = main_steps(trail)[-1]
    lost = find(path, f"lost by={loss['who']} text=*proposal*")
    assert (loss["kind"], loss["tick"]) == ("loss", lost[0]["tick"])
    assert trail["end"] == f"Message {lost[0]['message']} was lost by chance: a first cause."


def test_a_quest_deed_leads_through_its_emotion(tmp_path):
    path = tmp_path / "quest.hamlet"
    lab("run", "quest", "--transport=inproc", "--record", path)
    trails = [main_steps(why(path, f"act by={row['by']}", "--tick", row["tick"]))
              for row in find(path, "act")[:12]]
    coping = [(found[1], steps[2]) for steps in trails
              if (found := re.search(r"\+!cope\((\w+)", steps[1]["text"]))]
    assert coping
    for emotion, step in coping:
        assert step["kind"] == "appraisal" and step["stated"] and emotion in step["text"]


@pytest.mark.parametrize("pattern", ["say", "heard", "lost", "command text=go_to", "enter", "join",
                                     "cue", "arrived", "state text=follow_agent_with",
                                     "emotion text=anger", "feeling below=0"])
def test_every_kind_of_moment_has_a_trail_with_an_end(town, pattern):
    first = find(town, pattern)[0]
    trail = why(town, pattern)
    assert trail["steps"][0]["tick"] == first["tick"]
    assert trail["end"].endswith(".") and "does not hold" not in trail["end"]


def test_an_older_recording_gives_what_it_holds_and_claims_no_more():
    path = ROOT / "tests/release/0.1.0/recordings/town.hamlet"
    steps = main_steps(why(path, "action text=COMPLIMENT", "--tick=200"))
    assert [step["kind"] for step in steps[:4]] == ["speech", "no_reason", "feeling", "appraisal"]
    assert not steps[2]["stated"] and "reason" not in {step["kind"] for step in steps}


def test_reasons_leave_a_town_recording_small(town):
    assert town.stat().st_size < 250_000


@pytest.mark.parametrize("arguments, complaint", [
    (["action by=Ann"], "did you mean 'Anne'?"),
    (["action by=Anne to=Anne"], "matches the pattern"),
    (["join", "--tick=100"], "the last match is at tick 1"),
])
def test_nothing_to_explain_is_an_error(town, arguments, complaint):
    assert complaint in lab("why", town, *arguments, status=2).stderr
