"""The addresses at which a page asks for a branch, as any client meets them."""

import json
import shlex
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import GREETERS, HAMLET, await_true, run, serve
from web_port import ask, start_session

TOWN = ("town", "--transport=inproc", "--ticks=200", "--loss=0.2")
ABSENCE = {"tick": 40, "change": "absence Anne"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))


@pytest.fixture
def launch(start):
    def begin(*arguments):
        process = start(HAMLET, *arguments, "--port=0", "--json", stdout=subprocess.PIPE)
        return SimpleNamespace(ports=json.loads(process.stdout.readline())["ports"])

    return begin


def record(*options):
    assert run(HAMLET, "run", *TOWN, "--record=secret-name.hamlet", *options).returncode == 0
    return "secret-name.hamlet"


def document(server, path, body=None, **options):
    status, text = ask(server, path, body and json.dumps(body), **options)
    assert status == 200, text
    return json.loads(text)


def test_each_kind_of_change_plays_what_its_options_do(launch):
    path = record()
    server = launch("replay", path, "--watch")
    offered = {change["kind"]: change for change in document(server, "/branches?tick=40")}
    assert set(offered) == {"deliver", "lose", "absence", "trait"}
    for wanted in [*({"change": change["id"]} for change in offered.values()), {"seed": 9}]:
        branch = document(server, "/branches", {"tick": 40, **wanted})
        run(HAMLET, "replay", path, *shlex.split(branch["options"]), "--record=b.hamlet",
            "--overwrite")
        comparison = json.loads(run(HAMLET, "diff", path, "b.hamlet", "--json").stdout)
        assert branch["differs"] == comparison["first"]["tick"]
        assert branch["parts"] == (comparison["world"] or {}).get("tick")
        again = launch("replay", "b.hamlet", "--watch")
        assert document(server, f"/branches/{branch['id']}/segment?tick=1") == document(
            again, "/segment?tick=1")
        Path("b.hamlet").unlink()
    assert ask(server, "/branches/1/session") == (
        404, "there is no such branch; the server keeps the last 4")
    assert list(Path("scratch").iterdir()) == []


def test_only_a_controller_plays_a_branch_and_only_a_watcher_sees_it(launch):
    server = launch("replay", record(), "--watch", "--token=play", "--watch-token=watch",
                    "--control-token=control")
    for token in (None, "play", "watch"):
        assert ask(server, "/branches", json.dumps(ABSENCE), token)[0] == 401
        assert ask(server, "/branches?tick=40", token=token)[0] == 401
    assert document(server, "/branches", ABSENCE, token="control")["id"] == 1
    for token, status in ((None, 401), ("play", 401), ("watch", 200)):
        assert ask(server, "/branches/1/segment?tick=1", token=token)[0] == status


def test_a_request_names_nothing_but_a_change_on_offer(launch):
    server = launch("replay", record(), "--watch")
    body = json.dumps(ABSENCE)
    assert ask(server, "/branches", body, headers={"Origin": "http://site.test"})[0] == 403
    assert ask(server, "/branches", body, headers={"Host": "site.test"})[0] == 401
    for wanted, words in [
        ({"tick": 40}, "needs a change"),
        ({"tick": -1, "seed": 2}, "whole number"),
        ({"tick": 201, "seed": 2}, "ticks up to 200"),
        ({"tick": 200, "seed": 2}, "over"),
        ({"tick": 40, "change": 7}, "must be text"),
        ({"tick": 40, "change": "trait cast.Anne.mind=other.asl"}, "not among the changes"),
        ({**ABSENCE, "cast": "Anne=bot.py"}, "not 'cast'"),
        ({**ABSENCE, "record": "x.hamlet"}, "not 'record'"),
        ([], "JSON object"),
    ]:
        status, text = ask(server, "/branches", json.dumps(wanted))
        assert (status, words in text, "secret-name" in text) == (400, True, False), text
    assert ask(server, "/branches", "[" * 16000)[0] == 400
    assert document(server, "/branches", ABSENCE)["id"] == 1
    for path in ("/branches/1/branches?tick=1", "/branches/1/branches/1/session", "/branches/x/"):
        assert ask(server, path)[0] == 404


def test_a_programs_seat_is_named_and_a_guest_leaves(launch):
    greeter = shlex.join(GREETERS["python"])
    server = launch("replay", record(f"--cast=Anne={greeter}", f"--cast=Ada={greeter}"), "--watch")
    status, text = ask(server, "/branches", json.dumps({"tick": 40, "seed": 2}))
    assert (status, "Anne, played by greeter.py" in text) == (400, True)
    assert document(server, "/branches", ABSENCE)["guests"] == ["Ada"]


def test_a_watched_run_forks_while_it_goes_on(launch):
    server = launch("run", "town", "--transport=inproc", "--watch", "--page-timeout=0", "--speed=8")
    assert ask(server, "/branches?tick=2000")[0] == 200, "a page's present is not yet in the file"

    def parting():
        status, text = ask(server, "/branches", json.dumps({**ABSENCE, "tick": 4}))
        return status == 200 and json.loads(text)["parts"]

    assert await_true(parting) == 5


def test_a_hosts_past_session_forks(launch):
    host = launch("host", "--out=sessions")
    start_session(host, world="town", id="one", ticks=60, speed="max")
    await_true(lambda: document(host, "/api/sessions/one").get("complete"))
    assert document(host, "/sessions/one/branches", ABSENCE)["parts"] == 41
    assert document(host, "/sessions/one/branches/1/session")["forks"][0]["tick"] == 40


def test_a_session_that_is_not_recorded_says_why_it_cannot_fork():
    with serve() as server:
        status, text = ask(server, "/branches?tick=0")
        assert (status, "this session has none" in text) == (404, True)
