"""What the report's tables should hold for some runs. Each row has the columns that are checked."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from functools import cache

import recount_clusters
from recount_run import ANSWERS, CELL, label, runs_of

BANDS = {"positive": ("> 0", lambda x: x > 0), "negative": ("< 0", lambda x: x < 0)}
Z = statistics.NormalDist().inv_cdf(0.975)


@cache
def student(freedom):
    """The 97.5% point, by adding up the density."""
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    t, area, step = 0, 0, 0.0002
    while area < 0.475 * math.sqrt(freedom * math.pi) / scale:
        area += step * (1 + (t + step / 2)**2 / freedom)**(-(freedom + 1) / 2)
        t += step
    return t - step / 2


def mean_of(values):
    count, mean = len(values), math.fsum(values) / len(values)
    if count == 1:
        return {"runs": 1, "mean": mean, "low": None, "high": None}
    spread = math.sqrt(math.fsum((x - mean)**2 for x in values) / (count - 1))
    half = student(count - 1) * spread / math.sqrt(count)
    return {"runs": count, "mean": mean, "low": mean - half, "high": mean + half}


def share_of(hits, trials):
    """Wilson's bounds are the roots of a quadratic."""
    root = Z * math.sqrt(Z * Z + 4 * hits * (1 - hits / trials))
    low, high = (100 * (2 * hits + Z * Z + x) / (2 * (trials + Z * Z)) for x in (-root, root))
    return {"percent": 100 * hits / trials, "low": low, "high": high}


def quartiles(values):
    return statistics.quantiles(values, method="inclusive") if len(values) > 1 else values * 3


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y)))
    return row[-1]


def grouped(pairs):
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def row(columns, key, **more):
    return {**dict(zip(columns.split(), key, strict=True)), **more}


class Recount:
    """`outcomes` gives a run's, by name. `tables` then has the rows, by table."""

    def __init__(self, runs, outcomes):
        self.runs, self.outcomes = runs, outcomes
        self.by_setting = grouped((run.setting, run) for run in runs)
        self.periods = {run: recount_clusters.periods_of(run) for run in runs}
        self.felt_for = {who: sorted({key[2] for run in runs for key in run.levels
                                      if key[:2] == (who, "feeling")}) for who in runs[0].cast}
        self.tables = defaultdict(list)
        for add in (self.add_rates, self.add_means, self.add_losses, self.add_totals,
                    self.add_levels, self.add_counts, self.add_boxes, self.add_stories,
                    self.add_society, self.add_movement):
            add()

    def of_each(self, find):
        """What `find` gives for each run, as lists by its keys and the setting."""
        return grouped(((*key, run.setting), value)
                       for run in self.runs for key, value in find(run))

    def end_feelings(self, run):
        return {(who, whom): run.feeling(who, whom, run.ticks) for who in run.cast
                for whom in run.cast if whom != who and self.felt_for[who]}

    def truths(self, run):
        for name, value in self.outcomes(run).items():
            if isinstance(value, bool):
                yield ("outcome", name), value
        for name, text in self.texts:
            yield ("outcome", f"{name}: {text}"), self.outcomes(run)[name] == text
        talk = [d for d in run.all_deeds if d.name == "talk" and {d.who, d.whom} & {*run.cast}]
        yield ("ending", "talkative"), len(talk) > 25
        for (who, whom), feeling in self.end_feelings(run).items():
            for text, holds in BANDS.values():
                yield ("end feeling", f"{who} to {whom} {text}"), holds(feeling)
        quarrels = {who: run.quarrels(who) for who in run.cast if self.felt_for[who]}
        for who, (hurt, _) in quarrels.items():
            yield ("conflict", f"conflict for {who}"), hurt
        yield ("conflict", "any conflict"), any(hurt for hurt, _ in quarrels.values())
        yield ("conflict", "recovery"), any(recoveries for _, recoveries in quarrels.values())
        found = run.suspicions()
        for name, cases in found.items():
            yield ("suspicious", name), bool(cases)
            self.tables["outliers"] += [
                row("finding setting seed who time", (name, run.setting, run.seed, who, tick / 4))
                for who, tick in cases[:20]]
        yield ("suspicious", "any suspicious action pair"), bool(found["insistent"])
        yield ("suspicious", "any suspicious sub-scene pair"), bool(found["rooted"])

    def add_rates(self):
        self.texts = {(name, value) for run in self.runs
                      for name, value in self.outcomes(run).items() if isinstance(value, str)}
        if len({self.outcomes(run)["ends because"] for run in self.runs}) == 1:
            self.texts = {each for each in self.texts if each[0] != "ends because"}
        for key, held in self.of_each(self.truths).items():
            self.tables["rates"].append(row("topic figure setting", key, runs=len(held),
                                            count=sum(held), **share_of(sum(held), len(held))))

        def together(run):
            reached = [(*pair, band) for pair, feeling in list(self.end_feelings(run).items())[:12]
                       for band, (_, holds) in BANDS.items() if holds(feeling)]
            return ((a + b, 1) for a in reached for b in reached)

        for key, ones in self.of_each(together).items():
            runs = len(self.by_setting[key[-1]])
            self.tables["end_feelings"].append(
                row("who whom band and_who and_whom and_band setting", key, runs=runs,
                    count=len(ones), **share_of(len(ones), runs)))
        self.tables["bands"] = [{"band": band, "feeling": BANDS[band][0]} for band in BANDS]

    def numbers(self, run):
        found = {("outcome", name): value for name, value in self.outcomes(run).items()
                 if not isinstance(value, (bool, str))}
        found["outcome", "ticks"] = run.ticks
        for name, value in (dict.fromkeys(self.totals, 0) | run.figures()[0]).items():
            found["reported", name] = value
        for (who, whom), feeling in self.end_feelings(run).items():
            found["end feeling", f"{who} to {whom}"] = feeling
        found["ties", "asked"] = len(run.ties())
        found["ties", "characters with no asked"] = len({*run.cast} - {*sum(run.ties(), ())})
        for last in self.periods[run][-1:]:
            found.update({("clusters", name): value for name, value in last.figures.items()})
            for kind in [*recount_clusters.DEEDS, "mixed"]:
                sizes = [len(each) for each, its in zip(last.clusters, last.kinds) if its == kind]
                found["kind", kind] = 100 * sum(sizes) / len(last.shares)
        return ((key, (value, run)) for key, value in found.items())

    def add_means(self):
        self.totals = {name for run in self.runs for name in run.figures()[1]}
        for (topic, name, setting), found in self.of_each(self.numbers).items():
            values = [value for value, _ in found]
            first, median, third = quartiles(values)
            self.tables["means"].append(
                row("topic figure setting", (topic, name, setting), **mean_of(values),
                    least=min(values), median=median, most=max(values),
                    deviation=statistics.stdev(values) if len(values) > 1 else None))
            if topic in ("outcome", "reported") and len(values) >= 20 and first < third:
                who = name.split(".")[0] if topic == "reported" else ""
                self.tables["outliers"] += [
                    row("finding setting seed who time",
                        (f"far-out {name}", setting, run.seed, who, run.ticks / 4))
                    for value, run in found
                    if max(first - value, value - third) > 3 * (third - first)]

    def add_losses(self):
        def by_kind(run):
            return (((d.spoken,), d.lost) for d in run.all_deeds if d.spoken and d.heard)

        def by_name(run):
            return ((("proposals and answers" if d.spoken == "proposal" else d.name,), d.lost)
                    for d in run.deeds if d.spoken and d.heard and d.whom in run.cast)

        for table, column, find in [("message_loss_by_kind", "kind", by_kind),
                                    ("message_loss", "message", by_name)]:
            self.tables[table] = [row(f"{column} setting", key, sent=len(lost), lost=sum(lost),
                                      **share_of(sum(lost), len(lost)))
                                  for key, lost in self.of_each(find).items()]

    def add_totals(self):
        def emotions(run):
            return Counter((felt["from"], name) for felt in run.felt for name in felt["emotions"])

        def deeds(run):
            return Counter((d.who, f"{label(d)} to {d.whom}" if d.whom and len(run.cast) <= 6
                            else d.name) for d in run.deeds)

        def scenes(run):
            seconds = Counter()
            for who in run.cast:
                for scene in run.scenes[who]:
                    seconds[who, scene.name] += (scene.end - scene.first) / 4
            return seconds

        for table, column, find in [("emotions", "emotion", emotions),
                                    ("deed_counts", "deed", deeds),
                                    ("scene_times", "scene", scenes)]:
            found = {run: find(run) for run in self.runs}
            self.tables[table] = [
                row(f"who {column}", key, setting=setting,
                    **mean_of([found[run][key] for run in runs]))
                for key in set().union(*found.values())
                for setting, runs in self.by_setting.items()]

    def add_levels(self):
        step = max(max(run.ticks for run in self.runs) // 40, 1)
        keys = {key for run in self.runs for key, points in run.levels.items()
                if key[0] in run.cast and key[1] != "personality" and any(x for _, x in points)}
        found = self.of_each(lambda run: (((*key, tick / 4), run.level(key, tick)) for key in keys
                                          for tick in range(0, run.ticks + 1, step)))
        self.tables["levels_over_time"] = [
            row("who group name time setting", key, **mean_of(values))
            for key, values in found.items()]

    def counted(self, run):
        for deed in run.deeds:
            if deed.name not in ANSWERS:
                yield "actions", "who action whom", (deed.who, deed.name, deed.whom)
            if deed.name == "propose":
                yield "proposals", "who proposal whom answer", (
                    deed.who, deed.subject, deed.whom, run.answer_to(deed))
        for mode in ("counted", "passed over"):
            for a, b in run.pairs(mode == "counted"):
                yield "action_pairs", "who first second proposals suspicion", (
                    a.who, a.name, b.name, mode, "insistent" if b.name == "propose" else "")
        for deed, response in run.responses():
            yield "responses", "who action whom response", (
                deed.who, deed.name, deed.whom, response)
        for who in run.cast:
            for scene in run.scenes[who]:
                yield "scene_counts", "who scene", (who, scene.name)
                for deed in run.deeds_in_scene(who, scene):
                    if deed.name not in ANSWERS:
                        yield "scene_actions", "who scene action", (who, scene.name, deed.name)
            for a, b in itertools.pairwise(run.scenes[who]):
                yield "scene_pairs", "who first second suspicion", (
                    who, a.name, b.name, "rooted" if a.place == b.place != "" else "")

    def add_counts(self):
        found = grouped((case, run) for run in self.runs for case in self.counted(run))
        for (table, columns, key), runs in found.items():
            self.tables[table].append(row(columns, key, count=len(runs), runs=len(set(runs))))

    def boxed(self, run):
        def change(who, whom, first, last):
            return round(run.feeling(who, whom, last) - run.feeling(who, whom, first), 3)

        for who in run.cast:
            yield ("gaps", "who", who), 0
            for name, _, first, end in run.scenes[who]:
                yield ("scene_durations", "who scene", who, name), (end - first) / 4
                for whom in self.felt_for[who]:
                    key = ("who scene whom", who, name, whom)
                    yield ("scene_feeling_changes", *key), change(who, whom, first - 1, end - 1)
                    yield ("scene_end_feelings", *key), run.feeling(who, whom, end - 1)
        # An event with several emotions counts once.
        for who, tick, event, _, whom in {
                (felt["from"], felt["tick"], felt["name"], felt["cause"], whom) for felt in run.felt
                for whom in self.felt_for[felt["from"]]
                if not felt["cause"] or whom in (felt["cause"], felt["target"])}:
            yield (("event_feeling_changes", "who event whom", who, event, whom),
                   change(who, whom, tick - 1, tick + 4))

    def add_boxes(self):
        found = self.of_each(lambda run: ((key, (x, run.seed)) for key, x in self.boxed(run)))
        for (table, columns, *key, setting), cases in found.items():
            values = [value for value, _ in cases]
            q1, median, q3 = quartiles(values)
            beyond = [(x, seed) for x, seed in cases
                      if max(q1 - x, x - q3) > 1.5 * (q3 - q1) + 1e-9]
            inside = {q1, q3, *values} - {value for value, _ in beyond}
            self.tables[table].append(row(
                columns, key, setting=setting, count=len(values), mean=statistics.fmean(values),
                least=min(values), low_whisker=min(inside), q1=q1, median=median, q3=q3,
                high_whisker=max(inside), most=max(values), beyond_whiskers=len(beyond)))
            self.tables["box_outliers"] += [
                row("who subject whom", (*key, None, None)[:3], table=table, setting=setting,
                    seed=seed, value=value) for value, seed in beyond]

    def add_stories(self):
        told = {run: run.stories() for run in self.runs}
        for who in told[self.runs[0]]:
            times = Counter(told[run][who] for run in self.runs)
            groups = {}
            for story, _ in times.most_common():
                near = [(distance, i, first) for i, first in enumerate(groups)
                        if (distance := edit_distance(story, first))
                        <= 0.4 * max(len(story), len(first))]
                groups.setdefault(min(near)[2] if near else story, []).append(story)
            ranked = sorted(groups.items(), key=lambda group: -sum(map(times.get, group[1])))
            for number, (first, members) in enumerate(ranked, 1):
                self.tables["story_groups"].append(row(
                    "who group runs distinct story",
                    (who, number, sum(map(times.get, members)), len(members), " > ".join(first))))
                self.tables["stories"] += [
                    row("who group runs story", (who, number, times[story], " > ".join(story)))
                    for story in members]
            for setting, runs in self.by_setting.items():
                own = {told[run][who] for run in runs}
                self.tables["story_counts"].append(row(
                    "who setting runs distinct", (who, setting, len(runs), len(own)), ungrouped=0,
                    groups=sum(bool(own & set(members)) for members in groups.values())))

    def add_society(self):
        found = self.of_each(lambda run: (((name, period.end / 4), x)
                                          for period in self.periods[run]
                                          for name, x in period.figures.items()))
        self.tables["clusters_over_time"] = [row("figure time setting", key, **mean_of(values))
                                             for key, values in found.items()]
        for setting, (run, *_) in self.by_setting.items():
            first = {"setting": setting, "seed": run.seed}
            self.tables["ties"] += [row("who whom", pair, time=tick / 4, **first)
                                    for pair, tick in run.ties().items()]
            self.tables["cluster_members"] += [
                row("to who cluster kind deed percent",
                    (period.end / 4, who, i + 1, period.kinds[i], deed, float(100 * share)),
                    **first)
                for period in self.periods[run] for i, cluster in enumerate(period.clusters)
                for who in cluster
                for deed, share in zip(recount_clusters.DEEDS, period.shares[who]) if share]

    def add_movement(self):
        found = self.of_each(lambda run: (((who, *cell), ticks) for who in run.cast
                                          for cell, ticks in run.cells(who).items()))
        self.tables["heat"] = [
            row("who x y layer setting", key,
                seconds_a_run=sum(ticks) / 4 / len(self.by_setting[key[-1]]))
            for key, ticks in found.items()]
        for setting, runs in self.by_setting.items():
            for run, who in itertools.product(runs[:20 // len(self.by_setting)], runs[0].cast):
                spots = run.spots[who]
                for _, tick, _ in runs_of([spot[axis] // CELL for axis in "xyz"] for spot in spots):
                    x, y = (spots[tick - 1][axis] / CELL for axis in "xy")
                    self.tables["trails"].append(
                        row("who setting seed time x y", (who, setting, run.seed, tick / 4, x, y)))


def tables_of_one(run):
    """Those that only the report of one recording fills."""
    def known_feeling(who, whom, tick):
        return run.feeling(who, whom, tick) if (who, "feeling", whom) in run.levels else None

    levels = []
    for key, points in run.levels.items():
        if key[0] not in run.cast or key[1] == "personality":
            continue
        if key[1] == "feeling" or any(value for _, value in points):
            levels += [row("who group name", key, time=tick / 4, value=run.level(key, tick))
                       for tick in {0, run.ticks, *dict(points)}]
    return {
        "levels": levels,
        "events": [row("who time event cause target feeling", (
            felt["from"], felt["tick"] / 4, felt["name"], felt["cause"], felt["target"],
            known_feeling(felt["from"], felt["cause"], felt["tick"] + 4))) for felt in run.felt],
        "timelines": [row("who fact value from to", (who, fact, value, (a - 1) / 4, (b - 1) / 4))
                      for fact, values in (("state", run.states), ("place", run.places))
                      for who in run.cast for value, a, b in runs_of(values[who]) if value],
        "scenes": [row("who scene from to", (who, name, (first - 1) / 4, (end - 1) / 4))
                   for who in run.cast for name, _, first, end in run.scenes[who]],
        "deeds": [row("who time action subject whom feeling fate", (
            d.who, d.tick / 4, d.name, d.subject, d.whom, known_feeling(d.who, d.whom, d.tick - 1),
            "lost" if d.lost else "" if d.heard else "out of earshot"))
            for d in run.deeds if d.name != "talk"]}
