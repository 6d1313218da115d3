"""A C++ bot on text, a Python bot on gRPC and a classic bot, in one session."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import GREETERS, HAMLET, PATIENCE, Raw, run, serve

import hamlet


class GoBetween(hamlet.Bot):
    """Once it has accepted a proposal, it passes it on to the other two."""

    def __init__(self):
        self.answers = {}

    def think(self, turn):
        for line in turn.heard:
            if line.for_me and line.chat.kind is hamlet.ChatKind.PROPOSAL:
                turn.accept(line)
                for name in ("Cpp", "Classic"):
                    turn.propose(name, "park", patience=100_000)
        for proposal in turn.proposals.settled:
            self.answers[proposal.to] = proposal.answer


def await_speech(classic, *wanted):
    waiting = set(wanted)
    while waiting:
        line = classic.until("VMS")
        waiting.discard((line["Name"], line["Text"]))


def test_they_exchange_proposals_and_the_recording_verifies(tmp_path):
    recording = tmp_path / "three.hamlet"
    python_bot = GoBetween()
    options = ("--wait-for=3", "--speed=20", "--deadline=none", f"--record={recording}")
    with ThreadPoolExecutor(1) as pool, serve(*options) as server:
        stay = pool.submit(hamlet.run_bot, python_bot, server.grpc_url, "Python")
        cpp_bot = subprocess.Popen([*GREETERS["cpp"], f"--connect={server.url}", "--name=Cpp"])
        with Raw(server.ports["bot"]) as classic, Raw(server.ports["control"]) as control:
            classic.send("READY")
            classic.until("EHS")
            classic.send("CONF {Name Classic}", "INIT {Name Classic} {Team 255} {DesiredSkill 5}")
            classic.until("END")

            classic.send("MESSAGE {Text To:Cpp, making proposal cinema} {Global true}",
                         "MESSAGE {Text To:Python, making proposal cinema} {Global true}")
            await_speech(classic,
                         ("Cpp", "To:Classic, proposal cinema accepted"),
                         ("Python", "To:Classic, proposal cinema accepted"),
                         ("Python", "To:Classic, making proposal park"))
            classic.send("MESSAGE {Text To:Python, proposal park rejected} {Global true}", "PING")
            classic.until("PONG")
            control.send("STEP {Ticks 2}")
            control.until("STEPPED")
            control.send("ENDSCENE", "RESUME")
            classic.until("FIN")
        summary = server.wait()
        stay.result(PATIENCE)
        assert cpp_bot.wait(PATIENCE) == 0

    assert python_bot.answers == {"Cpp": hamlet.Answer.ACCEPTED, "Classic": hamlet.Answer.REJECTED}
    replayed = run(HAMLET, "replay", recording, "--verify", "--json")
    assert replayed.returncode == 0, replayed.stderr
    assert json.loads(replayed.stdout)["hash"] == summary["hash"]
