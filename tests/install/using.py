"""What a user does with Hamlet, however it came."""

import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from harness import HAMLET, PATIENCE, ROOT

BUILD = HAMLET.parents[1]
MINDS = ("affect", "appraisal", "attention", "bdi", "coping", "fsm")

# Calls into each of the libraries.
MINDS_PROGRAM = r"""
#include <iostream>
#include "hamlet/agents/affect/alma.h"
#include "hamlet/agents/appraisal/appraiser.h"
#include "hamlet/agents/attention/focus.h"
#include "hamlet/agents/bdi/society.h"
#include "hamlet/agents/coping/learner.h"
#include "hamlet/agents/fsm/machine.h"
using namespace hamlet;

int main() {
  affect::Alma mind;
  mind.appraise({.desirability = 0.9}, "sun");
  for (int i = 0; i < 10; ++i) mind.step();
  const std::string plans[] = {"run"};
  std::cout << (attention::stress_of(mind.mood()) < 0.5 ? "calm" : "tense") << '\n'
            << appraisal::name_of(appraisal::Status::kSuccess) << '\n'
            << plans[coping::Learner({}, {}, 1).choose("bully", plans)] << '\n'
            << fsm::to_string({"alone", "talk", "saw Anne"}) << '\n';
  bdi::Society society({.print = [](auto& agent, auto text) { std::cout << agent << text; }});
  society.add("ada").load(bdi::Program::from_text("!go. +!go <- .print(6 * 7)."));
  society.run();
}
"""
MINDS_OUTPUT = "calm\nsuccess\nrun\nalone -> talk (saw Anne)\nada42"


def succeeds(*command, timeout=4 * PATIENCE, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=timeout, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def serving(*command):
    """Gives its ports."""
    with subprocess.Popen([*command, "--port=0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["ports"]
        finally:
            server.terminate()


def plays_and_shows(program):
    story = json.loads(succeeds(program, "run", "town", "--json", "--record=town.hamlet"))
    assert story["complete"] and story["ticks"] == 2400
    with serving(program, "serve", "sandbox") as ports:
        with urlopen(f"http://127.0.0.1:{ports['web']}/viewer.js", timeout=PATIENCE) as script:
            assert b"WebGLRenderer" in script.read()


def teaches(program):
    lessons = [json.loads(line) for line in succeeds(program, "lessons", "--json").splitlines()]
    assert [lesson["name"] for lesson in lessons] == sorted(
        folder.name for folder in ROOT.glob("lessons/[0-9]*"))
    folder = Path(lessons[0]["folder"])
    assert folder.is_relative_to(program.parents[1])
    succeeds(program, "grade", "1", "--seeds=1", "--", folder / "solution.py")

    for language in ("cpp", "python", "js", "asl"):
        succeeds(program, "new", language, "--lang", language)
        assert "Ada" in succeeds(f"./{language}/run")

    # The kit carries the package that Node needs for WebSocket.
    with serving(program, "serve", "sandbox", "--speed=max", "--ticks=3") as ports:
        succeeds(program, "bot", "js/bot.js", "--connect", f"ws://127.0.0.1:{ports['web']}/agent")

    succeeds(program, "tournament", "--rounds=1", "--set=ticks=20")
    assert "forager" in Path("tournament/standings.csv").read_text()

    Path("names.txt").write_text("Ann\n")
    with serving(program, "class", "names.txt", "--lesson=1") as ports:
        token = Path("class/tokens.csv").read_text().split(",")[-1].strip()
        succeeds(program, "bot", folder / "solution.py", "--connect",
                 f"gamebots://127.0.0.1:{ports['bot']}", env={**os.environ, "HAMLET_TOKEN": token})


def has_its_other_parts(program):
    """Those that `plays_and_shows` and `teaches` do not use."""
    prefix = program.parents[1]
    succeeds(program, "new", "gems", "--game")
    assert "---@class" in Path("gems/hamlet.lua").read_text()
    succeeds(program, "check", "gems")

    load = "from hamlet import native; print(native._library()._name)"
    assert succeeds("env", "PATH=", f"PYTHONPATH={prefix}/share/hamlet/python", sys.executable,
                    "-Bc", load).strip() == str(prefix / "lib/hamlet/libhamlet.so")
    for name in ("libhamlet_engine.a", "HamletEngine.cmake", "slaps.ipynb"):
        assert list(prefix.rglob(name)), name

    with serving(program, "manual") as ports:
        with urlopen(f"http://127.0.0.1:{ports['web']}/manual.js", timeout=PATIENCE) as script:
            assert b"docs/guides/install.md" in script.read()


def is_whole(program):
    plays_and_shows(program)
    teaches(program)
    has_its_other_parts(program)


def manuals_cmake(word):
    block, = [text for text in re.findall("```cmake\n(.*?)```",
                                          (ROOT / "docs/guides/install.md").read_text(), re.DOTALL)
              if word in text]
    return block


def write_project(cmake):
    """A project of two programs: `my_bot`, which that text makes, and `minds`."""
    Path("project").mkdir()
    Path("project/my_bot.cpp").write_text((ROOT / "client/examples/greeter.cpp").read_text())
    Path("project/minds.cpp").write_text(MINDS_PROGRAM)
    Path("project/CMakeLists.txt").write_text(f"""
cmake_minimum_required(VERSION 3.25)
project(Mine CXX)
{cmake}
add_executable(minds minds.cpp)
target_link_libraries(minds PRIVATE {" ".join(f"hamlet::{name}" for name in MINDS)})
""")


def write_embedding(finding=None):
    """The two programs of docs/guides/engine.md. `finding` replaces its find_package."""
    page = (ROOT / "docs/guides/engine.md").read_text()
    example, with_cast = re.findall("```cpp\n(.*?)```", page, re.DOTALL)
    assert example == (ROOT / "engine/examples/embed.cpp").read_text()
    found, targets = re.search("```cmake\n(.*?)\n(.*?)```", page, re.DOTALL).groups()
    Path("project").mkdir()
    Path("project/embed.cpp").write_text(example)
    Path("project/town.cpp").write_text(with_cast)
    Path("project/CMakeLists.txt").write_text(f"""
cmake_minimum_required(VERSION 3.25)
project(Mine CXX)
{finding or found}
{targets}
add_executable(town town.cpp)
target_link_libraries(town PRIVATE hamlet::built_in_cast)
""")


def embedding_works():
    succeeds("cmake", "--build", "built", "--parallel", os.cpu_count(), timeout=None)
    page = (ROOT / "docs/guides/engine.md").read_text()
    assert f"```output\n{succeeds('built/embed')}```" in page
    succeeds(HAMLET, "replay", "stroll.hamlet", "--verify")
    story = json.loads(succeeds(HAMLET, "run", "town", "--seed=7", "--json"))
    assert int(succeeds("built/town"), 16) == int(story["hash"], 16)


def configure_command(*flags, without=()):
    return ("cmake", "-S", "project", "-B", "built", "-G", "Ninja", *flags,
            *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in without))


def project_works():
    succeeds("cmake", "--build", "built", "--parallel", os.cpu_count(), timeout=None)
    assert succeeds("built/minds") == MINDS_OUTPUT
    for transport in ("text", "grpc"):
        story = succeeds(HAMLET, "run", "town", "--ticks=20", "--json", "--transport", transport,
                         "--cast=Bruno=built/my_bot")
        assert json.loads(story)["complete"]
