"""Run and Hand in, in the server's sandbox."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest
from class_server import Refused, User, code_of, serve_class
from harness import ROOT, await_true

LOOP = "while True:\n    pass\n"
COUNTERS = {
    "py": code_of(2).replace("guide =", "print('tick', turn.tick)\n        guide ="),
    "js": code_of(2, language="js").replace("const guide", "console.log('tick', turn.tick);\n"
                                                           "const guide"),
    "cpp": '#include <cstdio>\n' + re.sub(r"(think\(.*\{)", r'\1 std::printf("tick %d\\n", '
                                          "int(turn.tick()));", code_of(2, language="cpp")),
}


@pytest.fixture
def room():
    with serve_class() as room:
        yield room


@pytest.mark.parametrize("language", COUNTERS)
def test_each_print_has_the_tick_that_it_was_printed_in(room, language):
    run = room["Ann"].run(2, COUNTERS[language], language=language)
    assert (run["score"], run["code"]) == (10, COUNTERS[language])
    prints = run["result"]["replays"][0]["prints"]
    assert len(prints) > 100 and all(text == f"tick {tick}" for tick, _, text in prints)
    shown = json.loads(room["Ann"].text(f"replays/run/{run['id']}/0/session"))
    assert shown["prints"] == prints and shown["players"] == [["Ada", "Ann"]]


def test_agentspeak_plays_and_prints(room):
    run = room["Ann"].run(8, code_of(8, language="asl") + '\n+!hello <- .print("hi").\n!hello.',
                          language="asl")
    assert run["score"] == 10 and "hi" in run["result"]["replays"][0]["prints"][0][2]


def test_the_teacher_is_told_what_truly_went_wrong(room):
    def stuck_on(code):
        run = room["Ann"].run(2, code)
        mark, = room.teacher.get("overview")["marks"]
        assert mark["last_run"] == run["id"]
        return mark["stuck_on"]

    cheat = code_of(2, "starter").replace("turn.move(guide.location)", "turn.follow('Guide')")
    assert stuck_on(cheat) == "broke the rule 'finds its own way'"
    assert "SyntaxError" in stuck_on("def")
    assert stuck_on(code_of(2, "starter")) == "failed 'keeps up with the Guide'"
    assert stuck_on(code_of(2)) == ""


@pytest.mark.parametrize("language", ["py", "js"])
def test_a_crash_is_told_by_its_error_and_at_its_tick(room, language):
    code = code_of(2, language=language).replace("turn.sees", "turn.seas")
    run = room["Ann"].run(2, code, language=language)
    assert re.search(r"it printed: \w+Error: .*seas", run["remark"])
    assert max(tick for tick, _, _ in run["result"]["replays"][0]["prints"]) <= 2


def test_feedback_speaks_of_your_bot_and_the_same_seed_repeats(room):
    first, again = (room["Ann"].run(2, code_of(2, "starter"), seed=7)["result"] for _ in range(2))
    assert first["checks"] == again["checks"] and first["checks"][1]["tick"] > 0
    assert first["checks"][1]["expected"].startswith("your bot stands")


def test_a_run_opens_for_its_author_and_the_teacher_alone(room):
    ann = room["Ann"]
    first = ann.run(2, code_of(2, "starter"))
    ann.run(2, code_of(2))
    paths = [f"api/runs/{first['id']}", f"replays/run/{first['id']}/0/session",
             f"replays/run/{first['id']}/0/segment?tick=1"]
    assert json.loads(room.teacher.text(paths[0]))["code"] == code_of(2, "starter")
    for path in paths:
        assert ann.text(path) == room.teacher.text(path)
        for other in (room["Ben"], room.projector, User(room, None)):
            with pytest.raises(Refused, match="^40[134]"):
                other.text(path)
    for path in (room.path(2), room.path(2) + "/runs"):
        with pytest.raises(Refused, match="403"):
            room["Ben"].get(f"{path}?student={room.slips['Ann']['id']}")


def test_a_hand_in_tells_nothing_of_the_hidden_seeds_and_the_best_counts(room):
    spy = code_of(2).replace("gap = 450", "gap = 450; assert turn.tick < 9, 'SECRET' + 'LY'")
    ann = room["Ann"]
    runs = [ann.run(2, code, "hand-in") for code in (code_of(2), code_of(2, "starter"), spy)]
    seen = json.dumps([runs, ann.get("class"), ann.get(room.path(2)),
                       ann.get(room.path(2) + "/runs")])
    seeds = room.teacher.get(room.path(2))["seeds"]
    assert not any(word in seen for word in [*map(str, seeds), "SECRETLY", "happened"])
    with pytest.raises(Refused, match="404"):
        ann.text(f"replays/run/{runs[0]['id']}/0/session")
    whole = room.teacher.get(f"runs/{runs[2]['id']}")["result"]
    assert [replay["seed"] for replay in whole["replays"]] == seeds and "SECRETLY" in str(whole)
    assert room.gradebook()[0]["02-steer handed in"] == "10"


def test_bots_in_endless_loops_hold_nobody_up():
    with serve_class(names=["Ann", *(f"S{n}" for n in range(3))]) as room:
        loops = [room[f"S{n}"].start(2, LOOP, kind) for n in range(3)
                 for kind in ("run", "hand-in", "hand-in")]
        with pytest.raises(Refused, match="2 of your hand-ins"):
            room["S0"].start(2, LOOP, "hand-in")
        assert room["Ann"].run(2, code_of(2))["score"] == 10
        assert not any(room.teacher.get(f"runs/{run}")["is_done"] for run in loops[1::3])


def test_a_new_run_takes_the_place_of_an_unfinished_one(room):
    ann = room["Ann"]
    stuck = ann.start(2, LOOP)
    await_true(lambda: ann.get(f"runs/{stuck}")["place"] == 0)
    assert ann.run(2, code_of(2))["score"] == 10
    assert [run["score"] for run in ann.get(room.path(2) + "/runs")] == [10]


def test_limits_are_named(room):
    with pytest.raises(Refused, match="413 a bot may have at most 65536 bytes"):
        room["Ann"].start(2, "#" * 65537)
    for body in ({"seed": -1}, {"seed": 10**6}, {"seed": "x"}, {"language": "../sh"},
                 {"kind": "own"}, {"rival": "x"}):
        with pytest.raises(Refused, match="400"):
            room["Ann"].start(2, "", **body)
    flood = room["Ann"].run(2, "for n in range(5000):\n    print(n)\n")["result"]["replays"][0]
    assert [text for _, _, text in flood["prints"][999:1002]] == [
        "999", "[3900 lines are left out]", "4900"]


def test_lessons_open_and_close_by_date(room):
    ann, path, now = room["Ann"], room.path(2), int(time.time())
    room.teacher.post(path, opens=now + 3600)
    for ask in (lambda: ann.get(path), lambda: ann.start(2, ""), lambda: ann.get(path + "/kit")):
        with pytest.raises(Refused, match="403 that is not open yet"):
            ask()
    assert room.teacher.run(2, code_of(2))["score"] == 10
    room.teacher.post(path, opens=now - 60, closes=now + 3600)
    run = ann.run(2, code_of(2))
    room.teacher.post(path, closes=now - 1)
    with pytest.raises(Refused, match="403 '02-steer' has closed"):
        ann.start(2, code_of(2), "hand-in")
    with room.join("Ann", "{Session 2}") as bot:
        assert "has closed" in bot.until("ERR")["Text"]
    assert ann.get(f"runs/{run['id']}")["score"] == 10
    with pytest.raises(Refused, match="before it opens"):
        room.teacher.post(path, opens=now)


def test_a_teachers_own_lesson_is_added_and_edited_with_no_restart(room):
    Path("wave").mkdir()
    Path("wave/world.toml").write_text("size = 5\nticks = 8\n")
    Path("wave/lesson.toml").write_text('title = "Wave"\n[[checks]]\nname = "waves"\npoints = 2\n'
                                        'expect = { kind = "act", text = "wave" }\n')
    Path("wave/README.md").write_text("![A](a.svg) ![B](../b.svg)\n## Start\nhamlet\n## More\nend")
    for image in ("wave/a.svg", "b.svg"):
        Path(image).write_text("<svg/>")
    with pytest.raises(Refused, match="400 'wav' is no lesson"):
        room.teacher.post("activities", kind="lesson", source="wav")
    room.teacher.post("activities", kind="lesson", source="wave")
    shown = room["Ann"].get(room.path("wave"))
    assert "hamlet" not in shown["text"] and "end" in shown["text"]
    assert list(shown["images"]) == ["a.svg"]
    assert room["Ann"].run("wave", "!go. +!go <- act(wave).", "hand-in", "asl")["score"] == 2
    toml = Path("wave/lesson.toml")
    toml.write_text(toml.read_text().replace("points = 2", "pionts = 5"))
    assert "failure" in room["Ann"].run("wave", "", "run", "asl")["result"]
    [failure] = room.teacher.get("overview")["failures"]
    assert failure.startswith("in wave, run ") and "did you mean 'points'" in failure
    toml.write_text(toml.read_text().replace("pionts", "points"))
    assert room["Ann"].run("wave", "", "hand-in", "asl")["score"] == 0
    assert room.teacher.get("overview")["failures"] == []
    columns = ("handed in", "handed in out of", "best run", "best run out of")
    assert [room.gradebook()[0][f"wave {what}"] for what in columns] == ["2"] * 4
    assert room["Ann"].run("wave", "!go. +!go <- act(wave).", "run", "asl")["score"] == 5
    shutil.rmtree("wave")
    assert "no lesson" in room.teacher.get(room.path("wave"))["fault"]
    assert [room.gradebook()[0][f"wave {what}"] for what in columns] == ["2", "2", "5", "5"]


def test_no_lesson_cites_what_a_student_lacks(room):
    at_hand = [str(page.relative_to(ROOT)) for page in ROOT.glob("docs/*/*.md")]
    for lesson in room["Ann"].get("class")["activities"]:
        shown = room["Ann"].get(f"activities/{lesson['id']}")
        text = shown["text"] + "".join(each["starter"] for each in shown["languages"])
        assert "## Task" in text and not re.search(r"hamlet (run|new|grade|serve)\b", shown["text"])
        assert set(re.findall(r"docs/[\w/-]+\.md", text)) <= set(at_hand), lesson["name"]
