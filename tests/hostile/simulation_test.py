"""A seeded storm of joins, drops, resumptions, late answers, control commands and faults.

The clock is stepped from a control connection, and every client is in step with the server before
each tick, so a seed gives one history. Each seed is played twice, with other transports and other
mind reports, neither of which may change anything. The invariants are those of
docs/internals/architecture.md. HAMLET_FULL_TESTS runs more and longer storms.
"""

import collections
import json
import math
import os
import random

import pytest
import rough
from harness import HAMLET, PATIENCE, Raw, run, serve, url_of

import hamlet
from hamlet.batch import Batch
from hamlet.client import _connect
from hamlet.commands import Act, Drop, Follow, Give, GoTo, Move, PickUp, Say, Show, Stop
from hamlet.messages import Error, Farewell, Join, Leave, Reply, Report, Welcome
from hamlet.net.connection import parse_url

FULL = "HAMLET_FULL_TESTS" in os.environ
TICKS = 1000 if FULL else 200
NAMES = ["Ada", "Bo", "Cy", "Di", "Žofie"]
PLACES = ["hall", "gallery", "kitchen", "vault"]
SIGHT = 6 * 200
SETTINGS = ["senses.sight=6", "senses.hearing=sight", "network.jitter=3", "network.duplicate=0.2",
            "network.reorder=0.2", "network.burst=0.1"]


class Agent:
    def __init__(self, url, join, batches):
        self.connection = _connect(parse_url(url), "")
        self.send = self.connection.send
        self.batches = batches
        self.send(join)
        self.answer = self.until(lambda message: isinstance(message, (Welcome, Error)))

    def until(self, is_it):
        while not is_it(message := self.connection.receive(PATIENCE)):
            if isinstance(message, Batch):
                self.batches.append(message)
        return message

    def catch_up(self):
        """A second join is refused, on either transport, once all before it is dealt with."""
        self.send(Join())
        self.until(lambda message: isinstance(message, Error) and "joined already" in message.text)


class Storm:
    def __init__(self, server, seed, variant, control, channel):
        self.server, self.control, self.channel = server, control, channel
        self.dice = random.Random(seed)
        self.whim = random.Random(f"{seed} {variant}")
        self.agents, self.welcomes = {}, {}
        self.batches = {name: [] for name in NAMES}
        self.said, self.cued, self.truth = [], set(), {}
        self.counts = collections.Counter()
        self.tick = int(self.order("PAUSE")["Tick"])

    def order(self, line, method=None, kind=None, **fields):
        if method and self.choose_transport("order") == "grpc":
            return rough.control(self.channel, method, rough.encoded(kind, **fields))
        self.control.send(line)
        return self.control.until("STEPPED" if line == "STEP" else "OK")

    def choose_transport(self, deed):
        transport = self.whim.choice(["text", "grpc"])
        self.counts[deed, transport] += 1
        return transport

    def status(self):
        return rough.message_class("Status").FromString(rough.control(self.channel, "List"))

    def connect(self, deed, name, secret=""):
        return Agent(url_of(self.server, self.choose_transport(deed)),
                     Join(name, resumable=True, secret=secret, skip_map=True), self.batches[name])

    def join(self, name):
        before, stale = self.welcomes.get(name), self.agents.get(name)
        deed = "take over" if stale else "resume" if before else "join"
        agent = self.agents[name] = self.connect(deed, name, before.secret if before else "")
        self.welcomes[name] = agent.answer
        assert isinstance(agent.answer, Welcome)
        assert before in (None, agent.answer), "a seat outlives its connection"
        if stale:
            self.see_off(stale)

    def see_off(self, agent):
        agent.until(lambda message: isinstance(message, Farewell))
        agent.connection.close()

    def part(self, name):
        agent = self.agents.pop(name)
        how = self.dice.choice(["drop", "drop", "leave", "kick"])
        self.counts[how, type(agent.connection).__name__[:4].lower()] += 1
        if how == "drop":
            agent.connection.close()
            rough.eventually(lambda: not any(
                seen.connected for seen in self.status().agents if seen.body.name == name))
            return
        if how == "leave":
            agent.send(Leave())
        else:
            self.order(f"KICK {{Agent {name}}}", "Kick", "KickRequest", agent=name)
        self.see_off(agent)
        del self.welcomes[name]

    def act(self, name):
        dice, other, item = self.dice, self.dice.choice(NAMES), self.dice.randint(1, 5)
        commands = [dice.choice([
            GoTo(dice.choice(PLACES)), Follow(other), Stop(), PickUp(item), Drop(item),
            Move(hamlet.Vec3(dice.randint(-999, 6000), dice.randint(0, 4000), 0)), Say("x" * 2000),
            Give(item, other), Act("wave", other), Show({"mood": item}), GoTo("no such place")])]
        if dice.random() < 0.4:
            self.said.append((name, f"To:{other}, line {len(self.said)}"))
            commands.append(Say(self.said[-1][1]))
        done = dice.choice([self.tick] * 7 + [0, max(self.tick - item, 1), self.tick + item])
        self.agents[name].send(Reply(done, commands, Report(notes={"whim": self.whim.random()})))
        self.agents[name].catch_up()

    def intervene(self):
        name, place = self.dice.choice(list(self.agents)), self.dice.choice(PLACES)
        line, fields = self.dice.choice([
            (f"RESPAWN {{Agent {name}}} {{Place {place}}}",
             {"respawn": {"agent": name, "spot": {"place": place}}}),
            (f"SPAWN {{Type coin}} {{Place {place}}}",
             {"spawn_item": {"kind": "coin", "spot": {"place": place}}}),
            ("MESSAGE {Text hear ye}", {"announce": {"text": "hear ye"}}),
            (f"CUE {{Agent {name}}} {{Name hurry}}", {"cue": {"agent": name, "name": "hurry"}})])
        self.order(line, "Intervene", "Intervention", **fields)
        if "cue" in fields:
            self.cued.add((self.tick + 1, name))

    def intrude(self):
        """None of this may leave a trace, so it differs between the two runs."""
        with rough.dial(self.server, self.whim.choice(rough.PORTS)) as link:
            rough.pour(link, self.whim.randbytes(self.whim.randint(0, 300)))
        if self.welcomes:
            intruder = self.connect("intrude", self.whim.choice(list(self.welcomes)),
                                    self.whim.choice(["", "guess"]))
            assert intruder.answer.code in ("name_taken", "seat_lost")
            intruder.connection.close()

    def step(self):
        self.order("STEP", "Step", "StepRequest")
        status = self.status()
        self.tick += 1
        assert status.clock.tick == self.tick
        self.truth[self.tick] = {
            seen.body.name: (seen.body.location.x, seen.body.location.y, seen.body.location.z)
            for seen in status.agents}

    def play(self):
        for _ in range(TICKS):
            name, roll = self.dice.choice(NAMES), self.dice.random()
            if name not in self.agents or roll < 0.1:
                self.join(name)
            elif roll < 0.6:
                self.part(name)
            if self.agents and self.dice.random() < 0.15:
                self.intervene()
            if self.whim.random() < 0.1:
                self.intrude()
            self.step()
            for name in self.agents:
                self.act(name)
        self.step()
        for agent in self.agents.values():
            agent.catch_up()
        rough.eventually(lambda: rough.metric(self.server, "connections") == len(self.agents) + 1)
        assert rough.metric(self.server, "unsent_bytes") == 0, "queues are bounded"


def weather(seed, variant, path):
    with serve("--speed=1000000", "--deadline=1", "--wait-for=1", "--grace=3600", "--loss=0.2",
               "--seed", seed, "--record", path,
               *(f"--set={setting}" for setting in SETTINGS)) as server:
        with Raw(server.ports["control"]) as control, rough.open_channel(server) as channel:
            storm = Storm(server, seed, variant, control, channel)
            storm.play()
        storm.summary = server.stop()
        for agent in storm.agents.values():
            agent.connection.close()
    replayed = run(HAMLET, "replay", path, "--verify", "--json")
    assert replayed.returncode == 0, replayed.stderr
    for key in ("hash", "ticks", "agents", "messages", "complete"):
        assert json.loads(replayed.stdout)[key] == storm.summary[key]
    return storm


def check_one_door(storm, rows):
    spoken = [(row["from"], row["text"]) for row in rows if row["type"] == "say"]
    assert sorted(spoken) == sorted(storm.said), "each line is said exactly once, by its sender"
    present = set()
    for row in rows:
        if row["type"] in ("join", "leave"):
            assert (row["from"] in present) == (row["type"] == "leave")
            present ^= {row["from"]}
    assert present == storm.welcomes.keys()


def check_knowledge(storm, rows):
    lines = {row["message"]: row for row in rows if row["type"] == "say"}
    for name, batches in storm.batches.items():
        assert [batch.tick for batch in batches] == sorted({batch.tick for batch in batches})
        for batch in batches:
            truth = storm.truth[batch.tick]
            for body in (batch.me, *batch.agents):
                assert tuple(body.location) == truth[body.name]
            for thing in (*batch.agents, *batch.items):
                assert math.dist(thing.location, truth[name]) <= SIGHT
            for speech in batch.speech:
                said = lines[speech.id]
                assert (said["from"], said["text"]) == (speech.speaker, speech.text)
                assert name in said["heard_by"] and said["tick"] <= batch.tick
            kinds = {event.kind: event for event in batch.events}
            assert ("cue" in kinds) == ((batch.tick, name) in storm.cued)
            assert all(event.actor == name for event in batch.events
                       if event.kind in ("failed", "bump", "arrived"))


@pytest.mark.parametrize("seed", range(1, 9 if FULL else 3))
def test_the_invariants_hold_and_every_recording_verifies(seed, tmp_path):
    storm = weather(seed, 0, tmp_path / "it.hamlet")
    exported = run(HAMLET, "export", tmp_path / "it.hamlet").stdout
    rows = [json.loads(line) for line in exported.splitlines()]
    check_one_door(storm, rows)
    check_knowledge(storm, rows)

    again = weather(seed, 1, tmp_path / "again.hamlet")
    assert again.summary["hash"] == storm.summary["hash"], "one seed gives one hash"
    assert again.batches == storm.batches, "both transports carry every value exactly"

    deeds = ["join", "resume", "take over", "drop", "leave", "kick", "order", "intrude"]
    assert (storm.counts + again.counts).keys() == {
        (deed, transport) for deed in deeds for transport in ("text", "grpc")}
    assert any(agent["missed_ticks"] for agent in storm.summary["agents"].values())
    assert storm.summary["messages"]["conversation"]["lost"] > 0
