#!/usr/bin/env python3
"""Measures a crowd's cost again, and rewrites its table and its plot in docs/.

Given a file of crowd_bench's JSON output, it uses that and measures nothing.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAMES = {"text": "text", "grpc": "gRPC"}
COLOURS = {"text": "#0b62a4", "grpc": "#b8500a"}
HEAD = "| Transport | Agents | µs of CPU for an agent's tick | Floor | Ratio | Peak memory |\n"
WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 56, 620, 64, 344


def measure():
    subprocess.run([ROOT / "dev", "build", "hamlet", "crowd_bench"], check=True)
    with tempfile.NamedTemporaryFile("r") as output:
        subprocess.run([ROOT / "build/bin/crowd_bench", "--benchmark_filter=^cost/(text|grpc)/",
                        "--benchmark_repetitions=11", f"--benchmark_out={output.name}"], check=True)
        return output.read()


def medians(output):
    runs = [run for run in json.loads(output)["benchmarks"] if run["name"].startswith("cost/")]
    for run in runs:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        _, run["transport"], agents, *_ = run["name"].split("/")
        run["agents"] = int(agents)
    return [run for run in runs if run.get("aggregate_name") == "median"
            and run["transport"] in NAMES]


def table(rows):
    return HEAD + "|---" * 6 + "|\n" + "".join(
        f"| {NAMES[row['transport']]} | {row['agents']:,} | {row['us']:.1f} "
        f"| {row['floor_us']:.1f} | {row['ratio']:.2f} | {row['MB']:.0f} MB |\n" for row in rows)


def label(x, y, text, anchor="start", style='fill="#444"'):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{text}</text>'


def plot(rows):
    rows = [row for row in rows if row["agents"] >= 100]
    step = 10 if max(row["us"] for row in rows) > 40 else 5
    top = step * math.ceil(max(max(row["us"], row["floor_us"]) for row in rows) / step)

    def x(agents):
        return LEFT + 16 + (RIGHT - LEFT - 32) * math.log10(agents / 100) / 2

    def y(microseconds):
        return BOTTOM - (BOTTOM - TOP) * microseconds / top

    parts = [label(16, 26, "Server CPU for one agent's tick, in µs", style='font-size="16"'),
             label(16, 46, "A level line is a cost that grows in proportion to the crowd."),
             label((LEFT + RIGHT) / 2, BOTTOM + 42, "Agents, with a connection each", "middle")]
    for level in range(0, top + 1, step):
        parts += [f'<path d="M{LEFT} {y(level):.1f}H{RIGHT}" stroke="#ddd"/>',
                  label(LEFT - 8, y(level) + 4, level, "end")]
    for agents in sorted({row["agents"] for row in rows}):
        parts.append(label(x(agents), BOTTOM + 20, f"{agents:,}", "middle"))
    for transport in dict.fromkeys(row["transport"] for row in rows):
        colour = COLOURS[transport]
        for key, name, dashes, shift in (("us", NAMES[transport], "none", 0),
                                         ("floor_us", "its floor", "5 4", 10)):
            points = [(round(x(row["agents"]), 1), round(y(row[key]), 1))
                      for row in rows if row["transport"] == transport]
            path = "L".join(f"{px} {py}" for px, py in points)
            parts.append(f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2" '
                         f'stroke-dasharray="{dashes}"/>')
            parts += [f'<circle cx="{px}" cy="{py}" r="3" fill="{colour}"/>' for px, py in points]
            parts.append(label(points[-1][0] + 22, points[-1][1] + shift - 1, name,
                               style=f'fill="{colour}"'))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])


def main():
    rows = medians(Path(sys.argv[1]).read_text() if len(sys.argv) > 1 else measure())
    page = ROOT / "docs/studies/performance.md"
    text, found = re.subn(re.escape(HEAD) + r"(\|.*\n)+", table(rows), page.read_text("utf-8"))
    if found != 1:
        sys.exit(f"{page} has no table that starts {HEAD}")
    page.write_text(text, "utf-8")
    (ROOT / "docs/images/scaling.svg").write_text(plot(rows), "utf-8")
    print(table(rows))


if __name__ == "__main__":
    main()
