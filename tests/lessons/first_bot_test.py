import json
from pathlib import Path

import pytest
from harness import HAMLET, run


def new(*arguments):
    made = run(HAMLET, "new", *arguments)
    assert made.returncode == 0, made.stderr
    return made.stdout.splitlines()[-1]


@pytest.mark.parametrize("language", ["cpp", "python", "asl"])
def test_the_printed_command_moves_and_talks(language):
    played = run("sh", "-c", new("my bot", "--lang", language))
    assert played.returncode == 0 and "I am off to the" in played.stdout, played.stderr
    rows = map(json.loads, run(HAMLET, "export", "my bot/last.hamlet",
                               "--format=jsonl").stdout.splitlines())
    assert {"say", "arrived"} <= {row["type"] for row in rows}


def test_a_lesson_comes_with_its_text_and_grades_itself():
    graded = run("sh", "-c", new("first", "--lang=python", "--lesson=1"))
    assert graded.returncode == 1 and "FAIL  says hello" in graded.stdout
    assert Path("first/README.md").read_text() == run(HAMLET, "lessons", "connect").stdout


def test_an_edit_is_built_and_its_fault_is_shown():
    Path("bot.cpp").write_text("int main() { return 7; }\n")
    assert run(HAMLET, "bot", "bot.cpp").returncode == 7
    Path("bot.cpp").write_text("int main() { return sevn; }\n")
    result = run(HAMLET, "bot", "bot.cpp")
    assert result.returncode == 2 and "bot.cpp:1" in result.stderr


@pytest.mark.parametrize("arguments", [[], ["--lang=java"], ["--lang=asl", "--lesson=1"],
                                       ["--lang=cpp", "--lesson=99"], ["--lang=cpp", "--world"]])
def test_bad_arguments_make_nothing(arguments):
    assert run(HAMLET, "new", "x", *arguments).returncode == 2
    assert not Path("x").exists()
