"""Characters of one's own, in Python and in C++, playing on a server."""

import json
import sys

import pytest
from harness import HAMLET, ROOT, run, succeed
from runs import rows_of

import hamlet
from hamlet.minds import Alma, Character, Personality, Simplex, Townsperson, state

PEOPLE = ("Bruno", "Anne", "Clementine")
MANUAL = (ROOT / "docs/guides/characters.md").read_text()


def story(casting, settings, flags, record, seed=4):
    return json.loads(succeed(
        "run", "town", "--json", f"--seed={seed}", "--stall-timeout=50", f"--record={record}",
        *flags, *(f"--set={each}" for each in settings),
        *(f"--cast={name}={program}" for name, program in casting.items())).splitlines()[-1])


def perform(bot, tmp_path, *flags, name="Bruno", ticks=600):
    """Plays a role in the town, and returns the bot's own rows of the recording."""
    record = tmp_path / "played.hamlet"
    with hamlet.LocalServer("run", "town", f"--cast={name}=remote", "--seed=4", f"--ticks={ticks}",
                            "--speed=max", "--deadline=none", f"--record={record}",
                            *flags) as server:
        hamlet.run_bot(bot, server.url, name)
        server.wait()
    return [row for row in rows_of(record) if row.get("from") == name]


def of_type(rows, kind):
    return [row for row in rows if row["type"] == kind]


def driver_of(bot):
    """Gives the bot a turn at each call, in which it sees Anne and hears those lines from her."""
    driver, ticks = hamlet.BotDriver(bot, hamlet.Welcome(1, "Bruno", seed=7)), iter(range(1, 9999))
    anne = hamlet.Body(2, "Anne", hamlet.Vec3(100, 0, 0), shown={"gender": "female"})
    return lambda *lines: driver.answer(hamlet.Batch(
        next(ticks), me=hamlet.Body(1, "Bruno"), agents=[anne],
        speech=[hamlet.Speech(0, "Anne", f"To:Bruno, {line}") for line in lines]))


@pytest.mark.parametrize("language, settings, flags", [
    ("python", [], []), ("cpp", [], []),
    ("python", ["affect.model=simplex"], ["--loss=0.2", "--ticks=600"])])
def test_overriding_nothing_gives_the_built_in_story(language, settings, flags, tmp_path):
    (tmp_path / "same.py").write_text(
        "import os, hamlet, hamlet.minds\n"
        "hamlet.bot_main(hamlet.minds.Townsperson("
        f"'town', os.environ['HAMLET_NAME'], settings={settings}))\n")
    program = (f"{sys.executable} {tmp_path}/same.py" if language == "python"
               else HAMLET.with_name("plain_townsperson"))
    own, usual = tmp_path / "own.hamlet", tmp_path / "usual.hamlet"
    played = story(dict.fromkeys(PEOPLE, program), settings, flags, own)
    assert played["hash"] == story({}, settings, [*flags, "--transport=inproc"], usual)["hash"]
    own_rows, usual_rows = rows_of(own), rows_of(usual)
    for kind in ("state", "appraisal", "level", "note"):
        assert of_type(own_rows, kind) == of_type(usual_rows, kind) != []


def test_the_manuals_bruno_has_twenty_lines_and_all_three_parts(tmp_path):
    source = MANUAL.split("```python bruno.py\n")[1].split("```")[0]
    assert len(source.splitlines()) <= 20
    names = {}
    exec(source.replace("hamlet.bot_main(bruno)", ""), names)
    rows = perform(names["bruno"], tmp_path)
    assert "courting" in str(of_type(rows, "state"))
    assert "ACTION COMPLIMENT" in str(of_type(rows, "say"))
    assert "action_compliment_by" in {row["name"] for row in of_type(rows, "appraisal")}
    assert "court" in str(of_type(rows, "note"))
    assert names["bruno"].feeling("Anne") > 1.1


def test_decisions_can_be_overridden(tmp_path):
    class Curt(Townsperson):
        offered = set()

        def choose_words(self, other):
            return f"Hm, {other}."

        def choose_action(self, other, options):
            self.offered.update(options)

        def choose_proposal(self, other, options):
            self.offered.update(options)

        def accepts(self, other, proposal):
            return False

    said = [row["text"] for row in of_type(perform(Curt("town", "Bruno"), tmp_path), "say")]
    assert {"COMPLIMENT", "home"} <= Curt.offered
    assert any("Hm, Anne." in line for line in said)
    assert all(any(word in line for word in ("Hm, ", "BYE", "LEAVE", "rejected")) for line in said)


def test_a_state_can_be_replaced_and_another_added(tmp_path):
    class Dancer(Townsperson):
        def with_somebody(self, turn):
            if turn.seconds < 5:
                return self.go("dancing", f"glad of {self.companion}")
            super().with_somebody(turn)

        @state
        def dancing(self, turn):
            if self.seconds_in_state == 6:
                self.go("follow_agent_with", "tired")

    rows = of_type(perform(Dancer("town", "Bruno"), tmp_path, ticks=60), "state")
    names = [row["name"] for row in rows]
    at = names.index("dancing")
    assert rows[at]["text"] == "glad of Anne" and rows[at + 1]["tick"] - rows[at]["tick"] == 24
    assert names[at + 1:at + 3] == ["follow_agent_with", "with_somebody"]


def test_both_sides_share_one_turn():
    class Mixed(Character):
        def react(self, turn):
            if turn.tick == 1:
                turn.say("first")
                self.perform("Anne", "KISS")
                turn.propose("Anne", "park")
                self.drawn = turn.random.next()

    bot = Mixed("town", "Bruno")
    turn = driver_of(bot)
    assert [each.text for each in turn().commands] == [
        "first", "To:Anne, ACTION KISS", "To:Anne, making proposal park"]
    assert bot.drawn == hamlet.Random(7).next()
    answer = hamlet.chat_body(hamlet.ChatKind.REJECTED, "park")
    assert "proposal_response" in [each.event for each in turn(answer).report.appraisals]


def test_each_part_is_optional():
    assert driver_of(Character())("Hello") == hamlet.Reply(done=1)

    class Touchy(Character):
        def react(self, turn):
            self.appraise("snub", "Anne", desirability=-0.8, praiseworthiness=-0.8, agency="other")

    bot = Touchy(affect=Alma(Personality(neuroticism=0.5)))
    report = driver_of(bot)().report
    assert [(each.event, *each.emotions) for each in report.appraisals] == [("snub", "anger")]
    assert bot.feeling("Anne") < 0 and bot.affect.personality.neuroticism == 0.5
    assert not report.transitions and bot.state == ""
    assert isinstance(Character("town", settings=["affect.model=simplex"]).affect, Simplex)


def test_plans_know_states_and_feelings():
    bot = Character("town", "Bruno")
    bot.add_state("calm", lambda turn: None)
    bot.add_state("cross", lambda turn: None)
    bot.plans.define("mutter", lambda who: bot.turn.say(f"Bah, {who}"))
    bot.plans.load("""
        +did(W, slap, _) : .emotion(anger) > 0.1 <- .enter(cross, "slapped"); +felt(.feeling(W)).
        +state(cross) : .mood(_, _, _) <- .feel(alone); mutter(anne).""")
    turn = driver_of(bot)
    before = (turn(), bot.feeling("Anne"))[1]
    assert turn("ACTION SLAP").report.transitions[0].reason == "slapped"
    assert bot.plans.answers("felt(F)")[0]["F"] < before
    reply = turn()
    assert reply.commands == [hamlet.Say("Bah, anne")]
    assert reply.report.appraisals[0].event == "alone"


@pytest.mark.parametrize("make, words", [
    (lambda: Character("twon"), "town"),
    (lambda: Character("town", "Brono"), "Bruno"),
    (lambda: Character(role="Bruno"), "belong to a world"),
    (lambda: Character("town", settings=["manners.ficklenes=0"]), "fickleness"),
    (lambda: Character("quest", "Villain"), "AgentSpeak"),
    (lambda: Character().go("nowhere"), "no state"),
    (lambda: Character().add_state("two words", print), "name"),
    (lambda: Character().plans.load("+!a <- fly."), "program.asl:1"),
])
def test_bad_arguments_raise(make, words):
    with pytest.raises(hamlet.InputError, match=words):
        make()


def test_praise_or_blame_needs_someone_who_acted():
    with pytest.raises(TypeError, match="agency='self' or agency='other'"):
        Alma().appraise("Anne", praiseworthiness=0.5)


def test_an_answer_to_a_proposal_cannot_be_left_out(tmp_path):
    (tmp_path / "a.py").write_text(
        "import hamlet.minds\nclass A(hamlet.minds.Townsperson):\n"
        "    def accepts(self, *_): pass\nhamlet.bot_main(A('town', 'Anne'))\n")
    done = run(HAMLET, "run", "town", "--port=0", "--no-record",
               f"--cast=Anne={sys.executable} {tmp_path}/a.py")
    assert done.returncode == 1 and "accepts returned None" in done.stderr


def test_acting_outside_a_turn_raises():
    bot = Townsperson("town", "Bruno")
    for _ in range(2):
        for act in (lambda: bot.perform("Anne", "KISS"), lambda: bot.feel("alone"),
                    lambda: bot.say_to("Anne", "Hi"), lambda: bot.actions_for("Anne"),
                    lambda: bot.wait(None), lambda: bot.accepts("Anne", "park"),
                    lambda: bot.choose_words("Anne"), lambda: bot.choose_action("Anne", ["KISS"])):
            with pytest.raises(hamlet.WrongTime):
                act()
        driver_of(bot)()


@pytest.mark.parametrize("method, body, error, words", [
    ("react", lambda self, turn: 1 / 0, ZeroDivisionError, "zero"),
    ("react", lambda self, turn: sys.exit("enough"), SystemExit, "enough"),
    ("react", lambda self, turn: self.think(turn), hamlet.WrongTime, "within think"),
    ("react", lambda self, turn: self.feel("alon"), hamlet.InputError, "alone"),
    ("agent_alone", lambda self, turn: self.follow_agent_with(turn), hamlet.WrongTime, "own"),
    ("agent_alone", lambda self, turn: "wait", TypeError, "self.go"),
    ("agent_alone", lambda self, turn: self.go("wait"), hamlet.WrongTime, "agent_alone -> wait"),
    ("choose_action", lambda *_: "SLAP", hamlet.InputError, "not among its options: COMPLIMENT"),
    ("choose_words", lambda *_: 3, TypeError, "choose_words"),
])
def test_a_mistake_in_an_override_comes_back_as_its_exception(method, body, error, words):
    turn = driver_of(type("Faulty", (Townsperson,), {method: body})("town", "Bruno"))
    with pytest.raises(error, match=words):
        for _ in range(200):
            turn("Hello!")


def test_the_grader_finds_the_native_library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(
        "import hamlet, hamlet.minds\nbot = hamlet.minds.Character()\n"
        f"bot.plans.load({(ROOT / 'lessons/08-plans/solution.asl').read_text()!r})\n"
        "hamlet.bot_main(bot)\n")
    graded = run(HAMLET, "grade", 8, "--json", "--seeds=1", "--stall-timeout=50", "--",
                 tmp_path / "bot.py")
    assert json.loads(graded.stdout)["score"] == 10, graded.stdout
