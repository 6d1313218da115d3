"""The clusters of docs/reference/analysis.md, in exact fractions."""

import itertools
from collections import Counter, namedtuple
from fractions import Fraction
from math import comb
from statistics import mean

DEEDS = ["talk", "propose", "PLAY", "READ", "pick_up"]
PERIOD, APART = 100, Fraction(37, 100)

Period = namedtuple("Period", "end shares clusters kinds figures")


def gap(shares, these, those):
    return mean(sum(abs(x - y) for x, y in zip(shares[a], shares[b])) / 2
                for a in these for b in those)


def clusters_of(shares):
    clusters = [[who] for who in shares]
    while len(clusters) > 1:
        a, b = min(itertools.combinations(clusters, 2), key=lambda pair: gap(shares, *pair))
        if gap(shares, a, b) >= APART:
            break
        clusters.remove(b)
        a.extend(b)
    return sorted(clusters, key=len, reverse=True)


def silhouette(shares, clusters):
    def of(who, own):
        if len(own) == 1 or len(clusters) == 1:
            return 0
        near = gap(shares, [who], set(own) - {who})
        far = min(gap(shares, [who], other) for other in clusters if other is not own)
        return (far - near) / max(far, near)
    return mean(of(who, own) for own in clusters for who in own)


def adjusted_rand(before, after):
    both = [(i, j) for i, old in enumerate(before) for j, new in enumerate(after)
            for _ in set(old) & set(new)]
    if len(before) < 2 or len(after) < 2 or len(both) < 2:
        return None
    cells, rows, columns = (sum(comb(count, 2) for count in Counter(keys).values())
                            for keys in (both, *zip(*both)))
    if cells == rows == columns:
        return 1
    chance = Fraction(rows * columns, comb(len(both), 2))
    return (cells - chance) / (Fraction(rows + columns, 2) - chance)


def kind_of(shares, cluster):
    means = [mean(shares[who][i] for who in cluster) for i in range(len(DEEDS))]
    return DEEDS[means.index(max(means))] if max(means) >= Fraction(1, 2) else "mixed"


def periods_of(run):
    periods = []
    for end in range(PERIOD, run.ticks + 1, PERIOD):
        done = Counter((deed.who, deed.name) for deed in run.deeds if 0 <= end - deed.tick < PERIOD)
        shares = {who: [Fraction(done[who, deed], total) for deed in DEEDS] for who in run.cast
                  if (total := sum(done[who, deed] for deed in DEEDS))}
        if not shares:
            continue
        clusters = clusters_of(shares)
        figures = {"number of clusters": len(clusters), "silhouette": silhouette(shares, clusters),
                   "% in the largest": 100 * len(clusters[0]) / len(shares),
                   "stability": adjusted_rand(periods[-1].clusters, clusters) if periods else None}
        periods.append(Period(end, shares, clusters, [kind_of(shares, each) for each in clusters],
                              {name: float(x) for name, x in figures.items() if x is not None}))
    return periods
