"""One run as reports.md and analysis.md in docs/reference define it, from `hamlet export` alone.

It goes tick by tick and shares no code with the report. ANALYSIS is what it assumes.
"""

import itertools
import json
import re
from collections import Counter, defaultdict, namedtuple

from lab_support import lab

ANALYSIS = """
[analysis]
timelines = ["state", "place"]
feelings = { conflict = -0.1, recovery = 0.1, too_fast = 20 }
endings.talkative = "*.did.talk.* > 25"
suspicious.endings.restless = "*.did.propose*.* > 3"
suspicious.actions.insistent = { first = "*", second = "propose" }
suspicious.scenes.rooted = { first = { place = "?*" }, second = { place = "{first.place}" } }
suspicious.stretches.lingering = { when = { place = "?*" }, lasts = 40 }
clusters = { deeds = ["talk", "propose", "PLAY", "READ", "pick_up"], period = 25, apart = 0.37 }
ties.asked = { made = "propose", broken = "reject" }
"""
FOLLOWED, SHORTEST, WITHIN, CELL = 12, 20, 60, 200
SPEECH = [("action", r"action (\w+)"), ("propose", r"making proposal (\w+)"),
          ("accept", r"proposal (\w+) accepted"), ("reject", r"proposal (\w+) rejected")]
ANSWERS = ("accept", "reject")

Deed = namedtuple("Deed", "tick who name subject whom spoken heard lost")
Scene = namedtuple("Scene", "name place first end")


def label(deed):
    return f"{deed.name} {deed.subject}".strip()


def exported(path, table):
    return [json.loads(line) for line in lab("export", path, "--table", table).stdout.splitlines()]


def runs_of(values):
    """Each stretch of equal values, with its first tick and the tick after its last."""
    tick = 1
    for value, same in itertools.groupby(values):
        length = len(list(same))
        yield value, tick, tick + length
        tick += length


def scenes_of(states, places):
    """The state always starts one. A short stay in a place joins its neighbour."""
    scenes = []
    for state, first, end in runs_of(states):
        stays = [(place, first + a - 1, b - a)
                 for place, a, b in runs_of(places[first - 1:end - 1])]
        longest = max(stays, key=lambda stay: stay[2])
        kept = [stay for stay in stays if stay[2] >= SHORTEST] or [longest]
        kept = [next(same) for _, same in itertools.groupby(kept, lambda stay: stay[0])]
        starts = [first] + [stay[1] for stay in kept[1:]] + [end]
        for (place, *_), span in zip(kept, itertools.pairwise(starts)):
            name = f"{state} {'at ' + place if place else ''}".strip()
            scenes.append(Scene(name or "elsewhere", place, *span))
    return scenes


class Run:
    """Everybody is there from the first tick to the last."""

    def __init__(self, path, seed, setting):
        self.path, self.seed, self.setting = path, seed, setting
        self.rows = defaultdict(list)
        everything = exported(path, "events")
        for row in everything:
            self.rows[row["type"]].append(row)
        self.agents = [row["from"] for row in self.rows["join"]]
        self.cast = self.agents[:FOLLOWED]
        self.spots = defaultdict(list)
        for row in exported(path, "positions"):
            self.spots[row["agent"]].append(row)
        self.ticks = len(self.spots[self.cast[0]])
        self.places = {who: [row["place"] or "" for row in self.spots[who]] for who in self.cast}
        self.states = {who: self._states_of(who) for who in self.cast}
        self.scenes = {who: scenes_of(self.states[who], self.places[who]) for who in self.cast}
        self.levels = defaultdict(list)
        for row in self.rows["level"]:
            points = self.levels[row["from"], row["group"], row["name"]]
            # What is reported in the first second was there from the start.
            points.append((row["tick"] if points or row["tick"] > 5 else 0, row["value"]))
        self.lost = {(row["message"], row["to"]) for row in self.rows["lost"]}
        self.all_deeds = sorted((deed for row in everything for deed in self._deeds_in(row)),
                                key=lambda deed: (deed.tick, not deed.spoken))
        self.deeds = [deed for deed in self.all_deeds if deed.who in self.cast]
        self.felt = [row for row in self.rows["appraisal"] if row["from"] in self.cast]

    def _states_of(self, who):
        entered = {row["tick"]: row["name"] for row in self.rows["state"] if row["from"] == who}
        return list(itertools.accumulate(range(1, self.ticks + 1), initial="",
                                         func=lambda state, tick: entered.get(tick, state)))[1:]

    def _deeds_in(self, row):
        if row["type"] in ("act", "pick_up", "drop", "give", "stunned", "get_free"):
            name = row["text"] if row["type"] == "act" else row["type"]
            yield Deed(row["tick"], row["from"], name, row.get("name", ""), row.get("to", ""),
                       None, True, False)
        if row["type"] != "say":
            return
        whom, body = re.fullmatch(r"To:(\w+), (.*)", row["text"]).groups()
        kind, subject = next(((kind, found[1]) for kind, pattern in SPEECH
                              if (found := re.fullmatch(pattern, body, re.I))), ("talk", ""))
        name, subject = (subject, "") if kind == "action" else (kind, subject)
        spoken = {"action": "action", "talk": "conversation"}.get(kind, "proposal")
        yield Deed(row["tick"], row["from"], name, subject, whom, spoken, whom in row["heard_by"],
                   (row["message"], whom) in self.lost)

    def level(self, key, tick):
        return next((value for at, value in reversed(self.levels.get(key, [])) if at <= tick), 0)

    def feeling(self, who, whom, tick):
        return self.level((who, "feeling", whom), tick)

    def figures(self):
        """The last value of each, and the names of the running totals."""
        values = {".".join(key): points[-1][1] for key, points in self.levels.items()
                  if key[1] not in ("emotion", "mood", "personality", "feeling")}
        notes = defaultdict(lambda: [0])
        for row in self.rows["note"]:
            if "value" in row and not row["name"].startswith("flare."):
                notes[f"{row['from']}.{row['name']}"].append(row["value"])
        values.update({name: series[-1] for name, series in notes.items()})
        return values, {name for name, series in notes.items() if series == sorted(series)}

    def later(self, deed):
        return [other for other in self.all_deeds if 0 < other.tick - deed.tick <= WITHIN]

    def answer_to(self, asked):
        for deed in self.later(asked):
            if (deed.who, deed.whom, deed.name, deed.subject) == (
                    asked.who, asked.whom, "propose", asked.subject):
                break
            if (deed.whom, deed.who, deed.subject) == (asked.who, asked.whom, asked.subject):
                if deed.name in ANSWERS:
                    return "answer lost" if deed.lost else deed.name + "ed"
        return "lost" if asked.lost else "ignored" if asked.heard else "out of earshot"

    def responses(self):
        open_deeds, found = {}, []
        for deed in self.deeds:
            if deed.name == "talk" or deed.whom not in self.cast:
                continue
            waiting = open_deeds.get((deed.whom, deed.who))
            if waiting and waiting[1] == "nothing" and 0 < deed.tick - waiting[0].tick <= WITHIN:
                waiting[1] = deed.name
            if deed.name not in ANSWERS:
                found.append([deed, "nothing"])
                open_deeds[deed.who, deed.whom] = found[-1]
        return found

    def pairs(self, with_proposals):
        passed_over = ("talk", *ANSWERS) + (() if with_proposals else ("propose",))
        series = defaultdict(list)
        for deed in self.deeds:
            if deed.name not in passed_over:
                series[deed.who, deed.whom].append(deed)
        return [(a, b) for deeds in series.values() for a, b in itertools.pairwise(deeds)
                if b.tick - a.tick <= WITHIN]

    def deeds_in_scene(self, who, scene):
        """Commands come before a tick's movement, and rules after. A farewell ends a state."""
        def first_tick(start, deed):
            places = self.places[who]
            has_moved = start in (1, self.ticks + 1) or places[start - 1] != places[start - 2]
            return start + (not has_moved) + (deed.name not in ("stunned", "get_free"))

        return [deed for deed in self.deeds if deed.who == who and
                first_tick(scene.first, deed) <= deed.tick < first_tick(scene.end, deed)]

    def stories(self):
        plot = [f"{deed.who} {label(deed)} {deed.whom}".strip() for deed in self.deeds
                if deed.name not in ("talk", *ANSWERS)]
        told = {who: [scene.name for scene in self.scenes[who]] for who in self.cast}
        return {who: tuple(step for step, _ in itertools.groupby(steps))[:200]
                for who, steps in {**told, "(plot)": plot}.items()}

    def quarrels(self, who):
        """Whether it had a conflict, and for each recovery its start and its length."""
        hurt, recoveries = False, []
        for whom in self.cast:
            last_low = None
            for tick in range(self.ticks + 1) if (who, "feeling", whom) in self.levels else ():
                if self.feeling(who, whom, tick) <= -0.1:
                    hurt, last_low = True, tick
                elif last_low is not None and self.feeling(who, whom, tick) > 0.1:
                    recoveries.append((last_low + 1, tick - last_low - 1))
                    last_low = None
        return hurt, recoveries

    def suspicions(self):
        """By finding, the character and the tick of each case."""
        proposals = sum(deed.name == "propose" for deed in self.all_deeds
                        if deed.who in self.cast or deed.whom in self.cast)
        return {
            "restless": [("", self.ticks)] * (proposals > 3),
            "insistent": [(a.who, a.tick) for a, b in self.pairs(True) if b.name == "propose"],
            "rooted": [(who, b.first) for who in self.cast
                       for a, b in itertools.pairwise(self.scenes[who])
                       if a.place == b.place != ""],
            "lingering": [(who, first) for who in self.cast
                          for inside, first, end in runs_of(map(bool, self.places[who]))
                          if inside and end - first >= 160],
            "instant forgiveness": [(who, start) for who in self.cast
                                    for start, length in self.quarrels(who)[1] if length <= 80],
            "gap with no sub-scene": []}

    def ties(self):
        made = {}
        for deed in self.deeds:
            if deed.name == "propose" and deed.whom in self.cast:
                made.setdefault((deed.who, deed.whom), deed.tick)
            if deed.name == "reject":
                made.pop((deed.who, deed.whom), None)
        return made

    def cells(self, who):
        return Counter((row["x"] // CELL, row["y"] // CELL, row["z"] // CELL)
                       for row in self.spots[who])
