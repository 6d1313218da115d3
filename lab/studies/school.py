#!/usr/bin/env python3
"""Reads `hamlet export RECORDING --format jsonl` of the world `school` from standard input."""

import argparse
import json
import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999"]
SHADES = ["#08306b", "#4292c6", "#c6dbef", "#e6550d", "#fdae6b", "#54278f", "#bcbddc", "#74c476"]
BAR_WIDTH = 120
ROW_HEIGHT = 22


@dataclass
class Child:
    name: str
    learned: dict[str, str] = field(default_factory=dict)
    friends: set[str] = field(default_factory=set)
    terms: list[dict[str, int]] = field(default_factory=list)
    cluster: int = 0

    @property
    def colour(self) -> str:
        return COLOURS[min(self.cluster, len(COLOURS)) - 1]


def read_children(lines: Iterable[str]) -> dict[str, Child]:
    """By name, in lower case."""
    children: dict[str, Child] = {}
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
            kind, name = row["type"], row.get("from")
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"line {number} is not from hamlet export --format jsonl") from None
        if not name:
            continue
        child = children.setdefault(name.lower(), Child(name))
        if kind == "note" and row["name"].startswith("learned."):
            child.learned[row["name"].removeprefix("learned.")] = row["text"]
        elif kind == "term":
            child.cluster = row["attributes"].pop("cluster")
            child.terms.append(row["attributes"])
        elif kind == "act" and row["text"].upper() == "BEFRIEND":
            child.friends.add(row["to"].lower())
        elif kind == "act" and row["text"].upper() == "UNFRIEND":
            child.friends.discard(row["to"].lower())
    return children


def saved(child: Child) -> str:
    """A TOML table on one line."""
    return "{" + ", ".join(f"{key} = {json.dumps(line)}"
                           for key, line in sorted(child.learned.items())) + "}"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="16" fill="{colour}"/>'


def draw_friendships(children: list[Child]) -> Iterator[str]:
    def spot(index: int, radius: float) -> tuple[float, float]:
        angle = math.tau * index / len(children)
        return 250 + radius * math.sin(angle), 270 - radius * math.cos(angle)

    yield text(20, 24, "Mutual friendships at the end; colours are clusters")
    for i, child in enumerate(children):
        for j, other in enumerate(children[:i]):
            if other.name.lower() in child.friends and child.name.lower() in other.friends:
                yield '<path d="M{:.0f} {:.0f}L{:.0f} {:.0f}" stroke="#999"/>'.format(
                    *spot(i, 180), *spot(j, 180))
    for i, child in enumerate(children):
        x, y = spot(i, 180)
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="9" fill="{child.colour}"/>'
        x, y = spot(i, 212)
        yield text(x, y + 4, child.name, "middle")


def draw_behaviour(children: list[Child], left: int) -> Iterator[str]:
    behaviours = list(children[0].terms[0])
    shades = {name: SHADES[i % len(SHADES)] for i, name in enumerate(behaviours)}
    yield text(left, 24, "What each child tried, term by term")
    for row, child in enumerate(children):
        y = 40 + row * ROW_HEIGHT
        yield box(left, y, 8, child.colour) + text(left + 14, y + 13, child.name)
        for column, deeds in enumerate(child.terms):
            x = left + 70.0 + column * (BAR_WIDTH + 10)
            for name in behaviours:
                width = BAR_WIDTH * deeds[name] / sum(deeds.values())
                yield box(x, y, width, shades[name])
                x += width
    for i, name in enumerate(behaviours):
        x, y = left + i % 4 * 130, 52 + (len(children) + i // 4) * ROW_HEIGHT
        yield box(x, y, 16, shades[name]) + text(x + 22, y + 13, name.replace("_", " "))


def plotted(everyone: Iterable[Child]) -> str:
    children = sorted((child for child in everyone if child.terms),
                      key=lambda child: (child.cluster, child.name))
    if not children:
        raise ValueError("no school term ends in this recording")
    width = 600 + max(4, *(len(child.terms) for child in children)) * (BAR_WIDTH + 10)
    height = max(520, 150 + len(children) * ROW_HEIGHT)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>',
        *draw_friendships(children), *draw_behaviour(children, 520), "</svg>"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("plot", help="print the friendship graph and the clusters as SVG")
    commands.add_parser("save", help="print what a child has learned, for cast.NAME.learned"
                        ).add_argument("name")
    arguments = parser.parse_args()
    try:
        children = read_children(sys.stdin)
        if arguments.command == "plot":
            print(plotted(children.values()))
        elif (child := children.get(arguments.name.lower())) and child.learned:
            print(saved(child))
        else:
            raise ValueError(f"nobody called {arguments.name!r} has learned anything here")
    except ValueError as error:
        print(f"school.py: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
