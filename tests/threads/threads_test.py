"""Makes the program's threads work at the same time. Under `./dev test --threads`, a race that
ThreadSanitizer sees fails the program, and so the test."""

import collections
import concurrent.futures
import contextlib
import json
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from class_server import code_of, serve_class
from harness import HAMLET, LOCKSTEP, PATIENCE, Raw, await_log, await_true, serve, succeed
from model_server import ModelServer, completion
from web_port import Page, Socket, ask, start_session

import hamlet


@contextlib.contextmanager
def checked(server):
    with server:
        try:
            yield server
        finally:
            assert "Sanitizer" not in server.log, server.log


def get(server, path, method=None):
    status, text = ask(server, path, method=method)
    assert status == 200, text
    return text


def at_once(*jobs):
    with concurrent.futures.ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def browse(server, ticks, at=""):
    assert json.loads(get(server, f"{at}/session"))
    return [(get(server, f"{at}/segment?tick={tick}"),
             get(server, f"{at}/transcript?tick={tick}&agent=1")) for tick in ticks]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads") / "batch"
    succeed("batch", "town", "--runs=4", "--ticks=300", "--jobs=2", "--out", folder)
    return folder


def test_viewers_players_and_the_recorder_share_a_running_session(tmp_path):
    recording = tmp_path / "live.hamlet"
    flags = [*LOCKSTEP, "--wait-for=1", f"--record={recording}"]
    with checked(serve(*flags)) as server, hamlet.Client(server.url, "Ada") as ada:
        def chatter():
            for batch in ada:
                ada.send(hamlet.Reply(batch.tick, [hamlet.Say(f"{batch.tick} " + "la" * 400)]))
                if batch.tick == 600:
                    return

        def watch():
            with Page(server) as page:
                page.status(lambda status: status["last"] >= 500)

        def meddle():
            with Page(server) as page:
                for tick in range(1, 500, 70):
                    browse(server, [tick])
                    for order in ("PAUSE", "STEP", "CUE {Agent Ada} {Name look}", "RESUME"):
                        page.do(order)
                    assert "hamlet_" in get(server, "/metrics")

        ada.send(hamlet.Reply(ada.receive().tick))
        at_once(chatter, watch, watch, meddle, meddle)

        # The session ends under a page that plays, a connection that is silent, and a request.
        with Page(server) as page, Raw(server.ports["web"]), Raw(server.ports["web"]) as late:
            assert page.do("INIT {Name Bo} {Protocol 1}")["player"] == "Bo"
            late.send("GET /metrics HTTP/1.1", "Host: localhost", "")
            summary = server.stop()
            assert list(page.events())[-1][1]["ended"]
        assert server.process.returncode == 0, server.log
    assert summary["ticks"] >= 600 and summary.pop("recording") == str(recording)
    assert json.loads(succeed("replay", recording, "--json")) == summary


def test_a_hosts_sessions_start_play_and_end_at_the_same_time(tmp_path):
    def live_a_life(host, ends_itself):
        session = start_session(host, speed="max", deadline="none", wait_for=2,
                                **{"ticks": 60} if ends_itself else {})
        at = f"/sessions/{session['id']}"
        with Page(host, path=f"{at}/events") as page, Socket(host, f"{at}/agent") as bo, \
                Raw(host.ports["control"]) as control, Raw(host.ports["bot"]) as ada:
            control.send(f"INIT {{Session {session['id']}}}", "WATCH")
            ada.send(f"INIT {{Session {session['id']}}} {{Name Ada}} {{Protocol 1}}")
            bo.send("INIT {Name Bo} {Protocol 1}")
            for tick in range(1, 61):
                ada.until("END"), bo.until("END")
                if tick == 59:  # Late, since a player holds the clock to real time.
                    page.do("INIT {Name Cy} {Protocol 1}")
                    browse(host, [1], at)
                    assert "hamlet_" in get(host, f"{at}/metrics")
                ada.send("MESSAGE {Text la}", "DONE")
                bo.send("DONE")
            if not ends_itself:
                get(host, f"/api{at}", "DELETE")
            assert list(page.events())[-1][1]["ended"]
        # Its addresses turn into the recording's under these requests.
        await_true(lambda: browse(host, [1], at) and json.loads(get(host, f"/api{at}"))["complete"])
        assert get(host, f"/api{at}/recording")

    def keep_listing(host):
        await_true(lambda: sum(session["complete"] for session
                               in json.loads(get(host, "/api/sessions"))) == 6)

    with checked(hamlet.LocalServer("host", "--out", tmp_path)) as host:
        at_once(lambda: keep_listing(host),
                *[lambda: [live_a_life(host, ends_itself) for ends_itself in (True, False)]] * 3)

        # The host ends under a busy cast, a page, and sockets that have not joined.
        at = f"/sessions/{start_session(host, world='town', speed=100, ticks=10**6)['id']}"
        with Page(host, path=f"{at}/events") as page, Socket(host, f"{at}/agent"), \
                Raw(host.ports["bot"]), Raw(host.ports["web"]):
            page.status(lambda status: status["last"] > 0)
            host.process.terminate()
            assert list(page.events())[-1][1]["ended"]
            assert host.process.wait(PATIENCE) == 0, host.log
    reasons = [json.loads(succeed("replay", path, "--json"))["reason"]
               for path in tmp_path.rglob("*.hamlet")]
    assert collections.Counter(reasons) == {
        "time is up": 3, "it was ended on request": 3, "the host was stopped": 1}


def test_pages_share_a_recording(batch):
    command = [HAMLET, "replay", min(batch.rglob("*.hamlet")), "--watch", "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as screening:
        try:
            web = SimpleNamespace(**json.loads(screening.stdout.readline()))
            ticks = [1, 300]
            forwards, backwards = at_once(lambda: browse(web, ticks),
                                          lambda: browse(web, ticks[::-1]))
        finally:
            screening.terminate()
    assert forwards == backwards[::-1]
    assert screening.returncode == 0


def test_a_report_is_the_same_from_several_threads(batch):
    assert succeed("report", batch, "--json", "--jobs=3") == succeed(
        "report", batch, "--json", "--jobs=1")


def test_characters_ask_a_model_while_the_world_goes_on():
    def sometimes_nonsense(call):
        return completion('{"say": [') if len(call.text) % 4 == 0 else call.answer()

    with ModelServer(sometimes_nonsense) as model:
        summary = succeed("run", "town", "--ticks=60", "--transport=inproc", "--no-record",
                          "--json", f"--model-url={model.url}", "--set=cast.Anne.mind=model",
                          "--set=cast.Bruno.mind=model")
    assert json.loads(summary)["agents"]["Anne"]["model"]["answers"] > 0


def test_a_signal_makes_a_busy_bot_leave_from_another_thread():
    with checked(serve(*LOCKSTEP)) as server, Raw(server.ports["control"]) as control:
        control.send("WATCH")
        command = [HAMLET.with_name("greeter"), "--connect", server.url, "--name", "Ada"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bot:
            try:
                while int(control.until("END")["Tick"]) < 20:
                    pass
            finally:
                bot.send_signal(signal.SIGINT)
            complaints = bot.stderr.read()
        assert "Sanitizer" not in complaints, complaints
        await_log(server, "Ada left")


def test_a_class_has_a_shared_world_remote_runs_and_workers_at_once(tmp_path, monkeypatch):
    def visit():
        for action in ("mute", "unmute", "reset"):
            with room.join("Ann") as bot:
                bot.until("SLF")
                room.order("Ann", action)
                bot.send("MESSAGE {Text hello}")

    def play_remotely():
        for _ in range(3):
            with room.join("Ben", "{Session 1}") as bot:
                bot.until("END")
                bot.send("DONE")
                bot.until("END")

    def run_in_sandbox():
        run = room["Cy"].run(1, code_of(1))
        assert room["Cy"].text(f"replays/run/{run['id']}/0/session")

    monkeypatch.chdir(tmp_path)
    with serve_class("--shared=sandbox", names=["Ann", "Ben", "Cy"]) as room:
        at_once(visit, play_remotely, run_in_sandbox)
    assert "Sanitizer" not in Path("class.log").read_text()
