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


@pytest.mark.parametrize("language, right, wrong, words", [
    ("python", "go_to(place)", "go_to('kitchn')", "command failed: go_to"),
    ("python", "turn.go_to(place)", "while True: pass", "in think\n    while True: pass"),
    ("python", "hamlet.bot_main(MyBot())", "", "still calls bot_main"),
    ("asl", "!roam.\n", "!spin. +!spin <- !spin.\n", "endless loop"),
    ("cpp", "turn.go_to(place)", 'turn.move(turn.sees("Nobody")->location)', "bot.cpp:11:"),
])
def test_a_first_mistake_says_where_to_look(language, right, wrong, words):
    command = new("ada", "--lang", language)
    bot = next(Path("ada").glob("bot.*"))
    bot.write_text(bot.read_text().replace(right, wrong, 1))
    played = run("sh", "-c", command)
    compiler = (HAMLET.parents[1] / "share/hamlet/compile.txt").read_text().split()[0]
    if language == "cpp" and "clang" in compiler:
        pytest.skip("only GCC's builds name the line")
    assert words in played.stdout + played.stderr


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


def test_a_program_that_is_given_up_on_gets_to_say_its_last_words():
    Path("slow.sh").write_text("trap 'sleep 0.05; echo farewell >&2; exit' TERM\nsleep 60 & wait\n")
    played = run(HAMLET, "run", "sandbox", "--no-record", "--stall-timeout=1",
                 "--cast=Ada=sh slow.sh")
    assert "farewell" in played.stderr
