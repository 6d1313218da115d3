#!/usr/bin/env python3
"""Times towns with a large cast. docs/studies/performance.md says what each layout is."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HAMLET = os.environ.get("HAMLET_PROGRAM", Path(__file__).with_name("hamlet"))
TOWN = Path(__file__).resolve().parents[2] / "worlds/town"
MAP = (TOWN / "map.txt").read_text().split()
WIDTH, HEIGHT = len(MAP[0]), len(MAP)
SENSES, _, LAYOUT = (TOWN / "streets.toml").read_text().partition("[places]")
PLACES, _, ITEMS = LAYOUT.partition("\n\n")
PEOPLE = "Bruno|Anne|Clementine|Emohawk"
PLACE_NAMES = "|".join(re.findall(r"^\w+", PLACES, re.MULTILINE))
TICKS_A_SECOND = 4


def tiled_map(towns: int, columns: int) -> str:
    """North Street and West Street run on through the walls, into the next towns."""
    tile = ["".join("." if 8 <= x <= 11 or 8 <= y <= 11 else cell for x, cell in enumerate(row))
            for y, row in enumerate(MAP)]
    counts = [min(columns, towns - first) for first in range(0, towns, columns)]
    return "".join((row * count).ljust(columns * WIDTH, "#") + "\n"
                   for count in counts for row in tile)


def copy_of(text: str, town: int, columns: int, own_places: bool) -> str:
    """The first town keeps its names, by which the director and the outcomes know it."""
    if town == 0:
        return text
    text = re.sub(rf"\b({PEOPLE})\b", rf"\g<1>{town}", text)
    if not own_places:
        return text
    row, column = divmod(town, columns)
    text = re.sub(r"\b(start|from|to|at) = \[(\d+), (\d+)\]", lambda cell: (
        f"{cell[1]} = [{int(cell[2]) + column * WIDTH}, {int(cell[3]) + row * HEIGHT}]"), text)
    return re.sub(rf"\b(outing_)?({PLACE_NAMES})\b", rf"\g<0>{town}", text)


def write_world(folder: Path, layout: str, size: int) -> None:
    towns = size // 4
    tiles = 1 if layout == "packed" else towns
    columns = math.ceil(math.sqrt(tiles))

    def copies(text: str, count: int) -> str:
        return "\n".join(copy_of(text, town, columns, layout != "packed") for town in range(count))

    files = {file.name: file.read_text() for file in TOWN.iterdir()}
    files["map.txt"] = tiled_map(tiles, columns)
    files["streets.toml"] = f"{SENSES}[places]{copies(PLACES, tiles)}\n{copies(ITEMS, tiles)}"
    if layout == "roaming":
        files["cast.toml"] = re.sub(r"(?m)^(haunts = \[|when_alone).*\n", "", files["cast.toml"])
    files["cast.toml"] = copies(files["cast.toml"], towns)
    # Each town has its own outings, or all would crowd into one cinema.
    for name in ("conduct.toml", "appraisal.toml"):
        files[name] = re.sub(r"(?m)^(outing_)?(cinema|park) = .*",
                             lambda row: copies(row[0], tiles), files[name])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def play(world: Path, ticks: int, transport: str) -> tuple[float, float, float, str]:
    """Seconds of CPU in all processes, wall seconds, the largest process's MB, and the hash."""
    start = time.monotonic()
    child = subprocess.Popen([HAMLET, "run", world, f"--ticks={ticks}", f"--transport={transport}",
                              f"--record={world}.hamlet", "--overwrite", "--json"],
                             stdout=subprocess.PIPE)
    assert child.stdout is not None
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit("hamlet run failed")
    return (usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024,
            json.loads(output)["hash"])


def measure(layout: str, size: int, transport: str, ticks: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder, "town")
        write_world(world, layout, size)
        start, half = (play(world, part, transport)[0] for part in (1, ticks // 2))
        whole, wall, memory, run_hash = play(world, ticks, transport)
    micros = 1e6 / (size * ticks / 2)
    speed = ticks / TICKS_A_SECOND / whole
    print(f"{layout:8} {size:5} {transport:7} {start:8.2f} {(half - start) * micros:9.1f}"
          f" {(whole - half) * micros:9.1f} {whole:7.1f} {speed:8.1f} {wall:7.1f}"
          f" {memory:6.0f}  {run_hash}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="LAYOUT:SIZE:TRANSPORT", default=[
        "tiled:48:inproc", "tiled:200:inproc", "tiled:1000:inproc", "roaming:1000:inproc",
        "packed:48:inproc", "packed:200:inproc", "tiled:1000:text"])
    parser.add_argument("--ticks", type=int, default=2400)
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="only write the worlds there")
    arguments = parser.parse_args()
    if not arguments.write:
        print("layout    cast via      start s  µs early   µs late   CPU s  x real  wall s     MB"
              "  hash", flush=True)
    for layout, size, transport in (case.split(":") for case in arguments.cases):
        if arguments.write:
            write_world(arguments.write / f"{layout}{size}", layout, int(size))
        else:
            measure(layout, int(size), transport, arguments.ticks)


if __name__ == "__main__":
    main()
