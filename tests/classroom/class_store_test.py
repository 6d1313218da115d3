"""What is kept, through restarts, crashes and a full disk; and signing in."""

import resource
import signal
import stat
from pathlib import Path

import pytest
from class_server import Refused, User, code_of, rows_in, serve_class
from harness import HAMLET, await_true, run


def test_sigkill_loses_no_mark_no_draft_and_no_hand_in():
    with serve_class() as room:
        ann = User(room, User(room, None).post("sign-in", token=room["Ann"].token)["key"])
        ann.post(room.path(3) + "/draft", language="py", code="half", version=0)
        shown = ann.run(2, code_of(2))
        waiting = ann.start(4, code_of(4), "hand-in")
        room.kill()
    with serve_class(names=()) as ann.room:
        assert ann.get(f"runs/{shown['id']}") == shown
        assert ann.text(f"replays/run/{shown['id']}/0/segment?tick=1")
        assert ann.get(ann.room.path(3))["languages"][0]["draft"]["code"] == "half"
        assert ann.result(waiting)["score"] == 10


def test_a_full_disk_shows_no_mark_that_it_has_not_kept():
    def limit_files(size):
        resource.prlimit(room.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with serve_class() as room:
        ann = room["Ann"]
        # The hand-in waits behind the loop, and then gets the worker that Ben's run has left.
        loop, late = ann.start(2, "while True: pass"), ann.start(2, code_of(2), "hand-in")
        room["Ben"].run(2, code_of(2))
        before = room.gradebook()
        limit_files(0)
        ann.get(f"runs/{loop}", method="DELETE")
        lost = ann.result(late)
        assert lost["is_kept_for_later"] and lost["score"] is None
        with pytest.raises(Refused, match="507 the server cannot save"):
            ann.post(room.path(2) + "/draft", language="py", code="more", version=0)
        assert room.gradebook() == before and before[1]["02-steer best run"] == "10"
        limit_files(resource.RLIM_INFINITY)
        ann.get(f"runs/{loop}", method="DELETE")
        await_true(lambda: room.gradebook()[0]["02-steer handed in"] == "10")


def test_a_draft_is_never_written_over_unseen():
    with serve_class() as room:
        def save(code, version):
            return room["Ann"].post(room.path(2) + "/draft", language="js", code=code,
                                    version=version)

        assert save("one", 0) == save("one", 0) == {"version": 1}
        assert save("other", 0) == {"conflict": {"code": "one", "version": 1}}
        assert save("two\0", 1) == {"version": 2}
        drafts = [[each["draft"] and each["draft"]["code"]
                   for each in room[name].get(room.path(2))["languages"]] for name in room.slips]
    assert drafts == [[None, "two\0", None, None], [None] * 4]


def test_a_sign_in_ends_at_sign_out_and_at_removal():
    with serve_class() as room:
        token, stranger = room["Ann"].token, User(room, None)
        with pytest.raises(Refused, match="401 nobody has that token"):
            stranger.post("sign-in", token="guess")
        as_typed = f" {token[:4].title()} {token[4:]}"
        first, second = (User(room, stranger.post("sign-in", token=as_typed)["key"]) for _ in "12")
        first.post("sign-out")
        with pytest.raises(Refused, match="401"):
            first.get("class")
        assert second.get("class")["me"]["name"] == "Ann"
        room.order("Ann", "remove")
        with pytest.raises(Refused, match="401 your teacher has removed you"):
            second.get("class")
        room.order("Ann", "readmit")
        assert second.get("class")


def test_no_other_origin_and_no_address_can_act_for_anyone():
    with serve_class() as room:
        for origin in ("http://site.test", "http://127.0.0.1:1", "null"):
            with pytest.raises(Refused, match="403 another site"):
                room.teacher.get("tokens", headers={"Origin": origin})
        with pytest.raises(Refused, match="401"):
            User(room, None).get(f"tokens?token={room.teacher.token}")
        for path in ("students", "students/1", "activities", "activities/1"):
            with pytest.raises(Refused, match="403"):
                room["Ann"].post(path, action="remove")


def test_a_sheet_of_marks_is_replaced_only_while_it_is_the_servers_own():
    sheet = Path("class/marks-02-steer.csv")
    with serve_class(names=["00123", "Ben"]) as room:
        room["00123"].run(2, code_of(2))
        assert sheet.read_text() == ('\ufeffstudent,lesson,runs,last,best\n'
                                     '"00123","02-steer",1,10,10\nBen,"02-steer",0,,\n')
        edited = sheet.read_text().replace("10,10", "10,7")
        sheet.write_text(edited)
        room["Ben"].run(2, code_of(2))
        for name in ("class.db", "tokens.csv", "teacher.token", "marks-02-steer-2.csv", "runs"):
            assert stat.S_IMODE(Path("class", name).stat().st_mode) & 0o077 == 0
    assert sheet.read_text() == edited
    assert rows_in(Path("class/marks-02-steer-2.csv").read_text())[1]["best"] == "10"


def test_a_second_server_and_a_folder_of_other_things_are_refused():
    with serve_class():
        second = run(HAMLET, "class", "--port=0")
    assert second.returncode == 2 and "another hamlet is at work" in second.stderr
    Path("work").mkdir()
    Path("work/thesis.txt").touch()
    assert run(HAMLET, "class", "--port=0", "--out=.").returncode == 2
    assert Path("work/thesis.txt").exists()


def test_under_nohup_it_outlives_the_terminal():
    with serve_class(under=["nohup"]) as room:
        room.process.send_signal(signal.SIGHUP)
        assert room["Ann"].run(2, code_of(2))["score"] == 10
