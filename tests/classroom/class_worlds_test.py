"""A world that the whole class shares."""

import json
from pathlib import Path

from class_server import serve_class
from harness import HAMLET, await_true, run
from web_port import Page, ask, rights_of


def viewer_of(room):
    return "/" + room.teacher.get(room.path("world-") + "/world")["viewer"]


def test_the_teacher_mutes_and_removes():
    with serve_class("--shared=sandbox") as room, room.join("Ann") as ann, room.join("Ben") as ben:
        assert [bot.until("SLF")["Name"] for bot in (ann, ben)] == ["Ann", "Ben"]
        room.order("Ann", "mute")
        ann.send("MESSAGE {Text rude}", "PING")
        assert "muted" in ann.until("ERR")["Text"]
        ann.until("PONG")
        room.order("Ann", "unmute")
        ann.send("MESSAGE {Text sorry}")
        assert ben.until("VMS")["Text"] == "sorry"
        token = room["Ann"].token
        room.order("Ann", "remove")
        assert "removed" in ann.until("FIN")["Reason"]
        while ben.until("EVT")["Kind"] != "leave":
            pass
        assert rights_of(room, token, path=viewer_of(room) + "events") == set()


def test_the_cast_plays_and_students_watch_but_do_not_control():
    with serve_class("--shared=town", names=["Anne", "Ben"]) as room, room.join("Anne") as anne:
        assert anne.until("SLF")["Name"] == "Anne_"
        viewer = viewer_of(room)
        with Page(room, room["Ben"].token, viewer + "events") as page:
            assert any("Clementine" in str(data) for _, data in page.events())
        users = [room["Ben"].token, room.projector.token, room.teacher.token, None]
        assert [rights_of(room, token, path=viewer + "events") for token in users] == [
            {"watch"}, {"watch"}, {"watch", "play", "control"}, set()]
        assert ask(room, viewer + "session")[0] == 401
    summary = json.loads(run(HAMLET, "replay", room.recording, "--verify", "--json").stdout)
    assert summary["verified"] and {"Anne", "Anne_", "Bruno"} <= set(summary["agents"])


def test_it_starts_again_when_it_ends_and_a_bot_from_the_page_comes_back():
    Path("short.toml").write_text('name = "short"\nsize = 5\nticks = 12\n')
    with serve_class() as room:
        room.teacher.post("activities", kind="world", source="short.toml")
        ann, path = room["Ann"], room.path("world-short")
        ann.post(path + "/visitor", language="asl", code='!go. +!go <- say("here"); .print("hi").')
        await_true(lambda: "hi" in ann.get(path + "/world")["visitor"]["output"])
        first = ann.get(path + "/world")["round"]
        await_true(lambda: (now := ann.get(path + "/world"))["round"] > first
                   and now["visitor"]["state"] == "left")
        ann.post(path + "/visitor", language="py", code="import os\nprint(os.environ)\n1/0")
        await_true(lambda: ann.get(path + "/world")["visitor"]["state"] == "failed")
        output = ann.get(path + "/world")["visitor"]["output"]
        assert "ZeroDivisionError" in output and "HAMLET_URL" in output and ann.token not in output
        assert room["Ben"].get(path + "/world")["visitor"] is None
    summary = json.loads(run(HAMLET, "replay", f"class/shared-{first + 1}.hamlet", "--json").stdout)
    assert summary["complete"] and "Ann" in summary["agents"]


def test_a_second_bot_takes_over_and_a_hidden_world_ends():
    with serve_class("--shared=sandbox") as room, room.join("Ann") as old:
        old.until("SLF")
        with room.join("Ann") as new:
            assert "taken over" in old.until("FIN")["Reason"]
            assert new.until("SLF")["Name"] == "Ann"
            room.teacher.post(room.path("world-"), hidden=True)
            assert "closed" in new.until("FIN")["Reason"]
        with room.join("Ann") as late:
            assert "not open" in late.until("ERR")["Text"]
