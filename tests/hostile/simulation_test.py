"""A seeded storm of joins, drops, resumptions, late answers, control commands and network faults.

The clock is stepped from a control connection, and every client is in step with the server before
each tick, so a seed gives one history. HAMLET_FULL_TESTS runs more and longer ones.
"""

import json
import os
import random
import socket

import pytest

from harness import HAMLET, Raw, run, serve

FULL = "HAMLET_FULL_TESTS" in os.environ
TICKS = 2000 if FULL else 120
NAMES = ["Ada", "Bo", "Cy", "Di", "Ed"]
PLACES = ["hall", "gallery", "kitchen", "vault"]


class Storm:
    def __init__(self, server, seed):
        self.server = server
        self.dice = random.Random(seed)
        self.control = Raw(server.ports["control"])
        self.links = {}
        self.secrets = {}
        self.said = []
        self.tick = int(self.command("PAUSE")["Tick"])

    def command(self, line):
        self.control.send(line)
        return self.control.until("OK")

    def join(self, name):
        link = self.links[name] = Raw(self.server.ports["bot"])
        link.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        secret = f" {{Secret {self.secrets[name]}}}" if name in self.secrets else ""
        link.send(f"INIT {{Name {name}}} {{Protocol 1}} {{Resumable True}}{secret}")
        self.secrets[name] = link.until("INITED")["Secret"]

    def part(self, name):
        with self.links.pop(name) as link:
            how = self.dice.choice(["drop", "quit", "kick"])
            if how == "drop":
                link.socket.shutdown(socket.SHUT_WR)
                with pytest.raises(AssertionError):
                    link.until("FIN")
                return
            link.send("QUIT") if how == "quit" else self.command(f"KICK {{Agent {name}}}")
            link.until("FIN")
            del self.secrets[name]

    def act(self, name):
        dice, link = self.dice, self.links[name]
        other, item = dice.choice(NAMES), dice.randint(1, 5)
        link.send(dice.choice([
            f"GOTO {{Place {dice.choice(PLACES)}}}", f"FOLLOW {{Name {other}}}", "STOP",
            f"MOVE {{Location {dice.randint(-999, 6000)},{dice.randint(-999, 4000)}}}",
            f"PICK {{Id {item}}}", f"DROP {{Id {item}}}", f"GIVE {{Id {item}}} {{To {other}}}",
            f"ACT {{Name wave}} {{Target {other}}}", f"SHOW {{@mood {item}}}", "NONSENSE",
            f"DONE {{Tick {max(self.tick - item, 1)}}}"]))
        if dice.random() < 0.4:
            self.said.append((name, f"To:{other}, line {len(self.said)}"))
            link.send(f"MESSAGE {{Text {self.said[-1][1]}}}")
        link.send(*["DONE"] * (dice.random() < 0.7), "PING")
        link.until("PONG")

    def intervene(self):
        name, place = self.dice.choice(list(self.links)), self.dice.choice(PLACES)
        self.command(self.dice.choice([
            f"RESPAWN {{Agent {name}}} {{Place {place}}}", f"SPAWN {{Type coin}} {{Place {place}}}",
            "MESSAGE {Text hear ye}", f"CUE {{Agent {name}}} {{Name hurry}}"]))

    def step(self):
        self.control.send("STEP")
        tick = int(self.control.until("STEPPED")["Tick"])
        assert tick == self.tick + 1
        self.tick = tick

    def play(self):
        for _ in range(TICKS):
            # One who left in this tick would come back in the next, so nobody does both.
            name = self.dice.choice(NAMES)
            if name not in self.links:
                self.join(name)
            elif self.dice.random() < 0.3:
                self.part(name)
            if self.links and self.dice.random() < 0.1:
                self.intervene()
            self.step()
            for name in self.links:
                self.act(name)
        self.step()
        for link in (self.control, *self.links.values()):
            link.close()


def weather(seed, path):
    with serve("--speed=max", "--deadline=1", "--loss=0.2", "--seed", seed, "--record", path,
               "--set=network.jitter=3", "--set=network.duplicate=0.2",
               "--set=network.burst=0.1") as server:
        storm = Storm(server, seed)
        storm.play()
        return storm, server.stop()


@pytest.mark.parametrize("seed", range(1, 11 if FULL else 3))
def test_the_invariants_hold_and_the_recording_verifies(seed, tmp_path):
    storm, summary = weather(seed, tmp_path / "it.hamlet")
    replayed = run(HAMLET, "replay", tmp_path / "it.hamlet", "--verify", "--json")
    assert replayed.returncode == 0, replayed.stderr
    for key in ("hash", "ticks", "agents", "messages"):
        assert json.loads(replayed.stdout)[key] == summary[key]

    exported = run(HAMLET, "export", tmp_path / "it.hamlet").stdout
    rows = [json.loads(line) for line in exported.splitlines()]
    spoken = [(row["from"], row["text"]) for row in rows if row["type"] == "say"]
    assert sorted(spoken) == sorted(storm.said), "each line is said exactly once, by its sender"
    present = set()
    for row in rows:
        if row["type"] in ("join", "leave"):
            assert (row["from"] in present) == (row["type"] == "leave")
            present ^= {row["from"]}
    assert any(agent["missed_ticks"] for agent in summary["agents"].values())
    assert weather(seed, tmp_path / "again.hamlet")[1]["hash"] == summary["hash"]
