"""The Python SDK against the real server, and against the C++ SDK."""

import json
import random
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import GREETERS, HAMLET, LOCKSTEP, ROOT, Scripted, both_transports, run, serve, url_of

import hamlet
from hamlet import Answer, Chat, ChatKind, Smilies

AWKWARD = 'a {b} c\\ "d"\r\n é 世界 '
VALUES = {"flag": True, "whole": -2**63, "real": 0.1, "round": 3.0, "tiny": 1e-300, "word": "inf",
          "awkward": AWKWARD, "digits": "12", "truth": "True", "field": [1, -2], "none": []}


def play(server, url, **bots):
    """Seats are taken in the order given."""
    with ThreadPoolExecutor(len(bots)) as pool:
        stays = []
        for name, bot in bots.items():
            seated = hamlet.Client(url, name, applies_loss=True, on_error=pytest.fail)
            stays.append(pool.submit(answer_all, seated, bot))
        for stay in stays:
            stay.result()
    return server.wait()


def answer_all(client, bot):
    with client:
        driver = hamlet.BotDriver(bot, client.welcome)
        for batch in client:
            client.send(driver.answer(batch))


def use_every_command(turn):
    ball = hamlet.Cell(6, 4)
    script = {
        1: lambda: (turn.show(**VALUES), turn.say(AWKWARD), turn.go_to(ball)),
        20: lambda: (turn.pick_up(1), turn.follow("Bo", 100)),
        40: lambda: (turn.stop(), turn.drop(turn.carried[0]), turn.turn_to(1234)),
        41: lambda: (turn.pick_up(1), turn.turn_to(turn.sees("bo"))),
        42: lambda: (turn.give(1, "Bo"), turn.act("wave", "Bo", **VALUES), turn.turn_to((0, 0))),
        43: lambda: turn.move(turn.me.location + (0.4, 30)),
        45: lambda: turn.go_to(turn.world.places[2]),
    }
    script.get(turn.tick, lambda: None)()
    turn.report.level("feeling", "Bo", turn.tick / 7)
    turn.report.note("values.field", [turn.tick // 30])
    if turn.tick == 2:
        turn.report.transition("", "roam", AWKWARD)
        turn.report.appraisal("gift", "Bo", variables={"desirability": 0.5}, emotions={"joy": 0.5})


def test_both_transports_carry_every_value_exactly():
    seen = {}
    for transport in ("text", "grpc"):
        ada, bo = Scripted(use_every_command), Scripted()
        with serve(*LOCKSTEP, "--wait-for=2", "--ticks=90") as server:
            summary = play(server, url_of(server, transport), Ada=ada, Bo=bo)
        seen[transport] = repr((ada.batches, bo.batches)), summary
        assert repr(bo.batches[1].agents[0].shown) == repr(VALUES)
        assert bo.batches[1].speech[0].text == AWKWARD
        assert ada.batches[40].me.yaw == 1234
        assert [item.kind for item in bo.batches[-1].carried] == ["ball"]
        assert [event.attributes for event in bo.batches[42].events if event.kind == "act"] == [
            VALUES]
        assert ada.batches[-1].place == "kitchen" and ada.batches[-1].last
        assert summary["agents"]["Ada"]["feelings"] == {"Bo": 12.857}
        assert summary["agents"]["Ada"]["emotions"] == {"joy": 1}
    assert seen["text"] == seen["grpc"]


@both_transports
def test_the_python_greeter_makes_the_same_history_as_the_cpp_one(transport, tmp_path):
    def summary_with(sdk):
        casting = [f"--cast={name}={shlex.join(GREETERS[sdk])}" for name in ("Ada", "Bo", "Cy")]
        done = run(HAMLET, "run", "sandbox", "--ticks=200", "--loss=0.4", "--json", *casting,
                   f"--transport={transport}", cwd=tmp_path)
        assert done.returncode == 0 and "Ada:" not in done.stderr, done.stderr
        summary = json.loads(done.stdout)
        return summary["hash"], summary["messages"]

    history, messages = summary_with("python")
    assert 0 < messages["conversation"]["lost"] < messages["conversation"]["sent"]
    assert (history, messages) == summary_with("cpp")


def test_a_whole_bot_takes_fifteen_lines():
    lines = (ROOT / "client/python/examples/greeter.py").read_text().splitlines()
    assert len([line for line in lines if line]) <= 15


def test_chat_and_loss_agree_with_the_server_on_random_lines():
    words = ["To:", "to :", "Bo", "bo,", "Cy", ",", "ACTION", "action", "making", "proposal",
             "accepted", "rejected.", "kiss", ":-)", ":-o", "#!", ".", "-", "é", "!", " "]
    openings = ["", "To:Bo, ", "To:Cy,Bo, ", "To:Cy, ", "To:"]
    phrases = ["", "action kiss", "making proposal kiss", "proposal kiss accepted"]
    luck = random.Random(1)
    said = []

    def babble(turn):
        for _ in range(0 if turn.batch.last else 30):
            noise = luck.choice([" ", ""]).join(luck.choices(words, k=luck.randrange(4)))
            parts = [luck.choice(openings), luck.choice(phrases)]
            parts.insert(luck.randrange(3), noise)
            said.append("".join(parts))
            turn.say(said[-1])

    kinds = {ChatKind.ACTION: "action", ChatKind.TALK: "conversation"}

    def count(lines, kind):
        chats = map(hamlet.parse_chat, lines)
        return sum(chat.is_for("Bo") and kinds.get(chat.kind, "proposal") == kind for chat in chats)

    bo = Scripted()
    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=100",
               "--loss=action=0.1,proposal=0.5,conversation=0.3") as server:
        messages = play(server, server.url, Ada=Scripted(babble), Bo=bo)["messages"]
    heard = [speech.text for batch in bo.batches for speech in batch.speech]
    for kind, counted in messages.items():
        assert counted["sent"] == count(said, kind) > 100
        assert counted["lost"] == counted["sent"] - count(heard, kind) > 0


@pytest.mark.parametrize("text, chat", [
    ("To:Anne,Bo, ACTION kiss!", Chat(("Anne", "Bo"), ChatKind.ACTION, "KISS", "ACTION kiss!")),
    ("To:Bo, well, yes", Chat(("Bo", "well"), body="yes")),
    ("action films bore me :-(", Chat(body="action films bore me :-(", smilies=Smilies(joy=-1))),
    ("Proposal Walk rejected.", Chat(None, ChatKind.REJECTED, "walk", "Proposal Walk rejected.")),
    ("To:, " + ":-*" * 7, Chat((), body=":-*" * 7, smilies=Smilies(liking=5))),
])
def test_reads_the_chat_grammar(text, chat):
    assert hamlet.parse_chat(text) == chat


def test_smilies_read_back():
    assert hamlet.parse_chat(hamlet.smilies_text(Smilies(2, -5, -1))).smilies == (2, -5, -1)


def test_each_proposal_settles_once():
    settled = []

    def ask(turn):
        if turn.tick == 1:
            made = [turn.propose("Bo", what, 5) for what in ("Walk", "kiss", "cinema", "walk")]
            assert made == [True, True, True, False]
        settled.extend((turn.tick, one.subject, one.answer) for one in turn.proposals.settled)

    def answer(turn):
        for line in turn.heard:
            {"walk": turn.accept, "kiss": turn.reject}.get(line.chat.subject, id)(line)

    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=9") as server:
        play(server, server.url, Ada=Scripted(ask), Bo=Scripted(answer))
    assert settled == [(3, "walk", Answer.ACCEPTED), (3, "kiss", Answer.REJECTED),
                       (6, "cinema", Answer.IGNORED)]


@pytest.mark.parametrize("mistake, words", [
    (lambda turn: turn.move("kitchen"), "expected a location"),
    (lambda turn: turn.follow(turn.sees("Nobody")), "expected an agent"),
    (lambda turn: turn.pick_up("ball"), "expected an item"),
    (lambda turn: turn.send("STOP"), "expected a command"),
    (lambda turn: turn.report.level("mood", "x", float("nan")), "finite"),
    (lambda turn: turn.report.note("path", [0.5]), "whole numbers"),
])
def test_a_wrong_argument_raises_at_the_line_that_gave_it(mistake, words):
    with pytest.raises((TypeError, ValueError), match=words):
        mistake(hamlet.Turn(hamlet.Welcome()))


@both_transports
def test_a_bot_that_raises_frees_its_name_at_once(transport):
    with serve(*LOCKSTEP) as server:
        for _ in range(2):
            with pytest.raises(ZeroDivisionError):
                hamlet.run_bot(Scripted(lambda turn: 1 / 0), url_of(server, transport), "Ada")
        assert server.log.count("Ada left") == 2


def test_a_server_that_cannot_start_says_why():
    with pytest.raises(hamlet.HamletError, match="sandbx"):
        serve(world="sandbx")


def test_a_local_server_ends_with_an_interpreter_that_is_killed():
    # The server inherits the pipe, so the pipe ends only when the server has.
    program = """if True:
        import os, subprocess, hamlet
        os.set_inheritable(os.dup(1), True)
        plain = subprocess.Popen.__init__
        subprocess.Popen.__init__ = lambda *a, **k: plain(*a, **k, close_fds=False)
        server = hamlet.LocalServer("serve", "sandbox")
        os.kill(os.getpid(), 9)"""
    assert run(sys.executable, "-c", program).returncode == -9
