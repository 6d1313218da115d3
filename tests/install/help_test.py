"""The examples of --help."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, run
from using import succeeds

COMMANDS = re.findall(r"(?m)^  (\w+) ", succeeds(HAMLET, "--help").split("Examples:")[0]
                      .lower().split("subcommands:")[1])
# These wait for people, or need a server at a fixed port, a cluster, Java or a Tiled map.
ONLY_PARSED = re.compile(r"^hamlet (serve|host|class|agent|bot|manual)\b"
                         r"|--(watch|as|connect|slurm)\b|java|tmx")
# An example may read what an earlier one wrote.
FIRST = ("new", "run", "replay", "batch")


def examples_of(*command):
    _, _, lines = succeeds(HAMLET, *command, "--help").partition("Examples:\n")
    return [line.strip() for line in lines.splitlines() if line.strip()]


@pytest.fixture
def users_files():
    Path("day.csv").write_text("step,desirability,elicitor\n1,0.5,sun\n")
    for name in ("buyer", "seller"):
        Path(f"{name}.asl").write_text("price(3).")
    Path("arena.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    Path("arena.map.scen").write_text("version 1\n0 arena.map 2 1 0 0 1 0 1\n")
    Path("trips.3dscen").write_text("version 1\ntower\n1 1 0 2 1 0 1 1\n")
    shutil.copy(ROOT / "lessons/02-steer/solution.py", "bot.py")
    shutil.copy(HAMLET.with_name("greeter"), "my_bot")
    for folder, bot in (("submissions", "lessons/04-paths/solution.py"),
                        ("entries", "worlds/gather/novice.asl")):
        Path(folder).mkdir()
        shutil.copy(ROOT / bot, folder)


def test_the_commands_are_found():
    assert {"run", "new", "affect"} <= set(COMMANDS)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_command_has_examples_that_parse(command):
    examples = examples_of(*command.split())
    assert any(example.startswith(f"hamlet {command}") for example in examples)
    for example in examples:
        _, name, *words = shlex.split(example.split(" > ")[0], comments=True)
        if name == "help":
            continue
        # Unknown flags are the last thing to be checked, so this stops it just short of running.
        done = run(HAMLET, name, "--halt", *words)
        assert re.search(r" not expected: (-- )?--halt( --)? \(see", done.stderr), example


def test_the_examples_run(users_files, monkeypatch):
    monkeypatch.setenv("PATH", f"{HAMLET.parent}:{os.environ['PATH']}")
    for command in (*FIRST, *(name for name in COMMANDS if name not in FIRST)):
        for example in examples_of(command):
            if ONLY_PARSED.search(example):
                continue
            shorter = re.sub(r"--runs \d+", "--runs 7", example)
            if command == "whatif":  # A late match takes both cores for ten seconds.
                shorter = re.sub(r"'action[^']*'", "'say by=Bruno'", shorter)
            if command == "tournament":
                shutil.rmtree("tournament", ignore_errors=True)
                shorter += " --rounds 1 --set ticks=20"
            done = run("sh", "-c", shorter)
            assert done.returncode == (command == "diff"), f"{example}\n{done.stdout}{done.stderr}"
