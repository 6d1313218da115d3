"""A teacher's small game, whose results follow from the entries alone: each agent earns a point for
each of the nine places in a row that it reaches."""

from pathlib import Path


def write_game(teams=None, more=""):
    Path("game").mkdir(exist_ok=True)
    Path("game/map.txt").write_text("..........\n")
    Path("game/idle.asl").write_text("idle.\n")
    text = 'map = "map.txt"\nticks = 30\n'
    for x in range(10):
        text += f"[places.p{x}]\nat = [{x}, 0]\n"
        text += f'[[scores]]\nreach = "p{x}"\npoints = 1\n' if x else ""
    for name, seats in (teams or {"left": 1, "right": 1}).items():
        text += f'[teams.{name}]\nseats = {seats}\nmind = "idle.asl"\nstart = "p0"\n'
    Path("game/world.toml").write_text(text + more)


def write_entries(folder="entries", **points):
    Path(folder).mkdir(exist_ok=True)
    for name, count in points.items():
        Path(folder, f"{name}.asl").write_text(f"!go. +!go <- go_to({count}, 0).\n")
