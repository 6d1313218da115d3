"""The viewer's addresses, as any client meets them."""

import contextlib
import json
import re
import subprocess
from types import SimpleNamespace

import pytest
from harness import HAMLET, Raw, run, serve
from web_port import Page, Socket, ask, rights_of

import hamlet

TOWN = ("run", "town", "--transport=inproc")

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def watch(start):
    """Starts a command with --watch, and finds its port in the address that it prints."""
    def begin(*arguments):
        process = start(HAMLET, *arguments, "--watch", stdout=subprocess.PIPE)
        found = (re.search(r"http://127.0.0.1:(\d+)/", line) for line in process.stdout)
        return SimpleNamespace(process=process, ports={"web": int(next(filter(None, found))[1])})

    return begin


def test_another_origin_or_a_rebound_name_cannot_drive_or_read_it():
    with serve() as server:
        assert rights_of(server) == {"play", "watch", "control"}
        for origin in ("http://site.test", "null"):
            assert rights_of(server, origin=origin) == set()
            assert ask(server, "/segment?tick=1", headers={"Origin": origin})[0] == 403
        assert rights_of(server, host="site.test", origin="http://site.test") == set()
        rebound = {"Host": "site.test", "Origin": "http://site.test"}
        assert ask(server, "/segment?tick=1", headers=rebound)[0] == 401


def test_the_agents_token_lets_one_play_and_only_the_control_token_steers():
    with serve("--token=for-class", "--control-token=for-teacher") as server:
        assert ask(server, "/")[0] == 200
        for path in ("/session", "/segment?tick=1", "/transcript?tick=1&agent=1"):
            assert ask(server, path)[0] == 401, path
        assert ask(server, "/session", token="for-class")[0] == 200
        with Page(server) as stranger:
            assert stranger.greeting["code"] == "denied" and not list(stranger.events())
        with Page(server, "for-class") as page:
            page.do("INIT {Name Ada} {Protocol 1}")
            assert page.ask("PAUSE")["code"] == "denied"
            assert page.ask("HELLO {Token guess}")["code"] == "denied"
            claimed = page.do("HELLO {Token for-teacher}")
            assert claimed["rights"]["control"] and claimed["player"] == "Ada"
            page.do("PAUSE")
            page.status(lambda status: status["paused"])


def test_a_bad_request_or_line_is_told_why_and_the_server_goes_on():
    with serve() as server, Page(server) as page:
        for path, status, why in [("/nothing", 404, "no such page"),
                                  ("/segment?tick=soon", 400, "'tick' must be a whole number"),
                                  ("/transcript?tick=1", 400, "'agent' must be a whole number"),
                                  ("/segment?tick=999999", 200, '"opening"')]:
            answer = ask(server, path)
            assert answer[0] == status and why in answer[1], path
        for line, why in [("DANCE", "DANCE"), ("SPEED {Value -1}", "the speed must be"),
                          ("CUE {Agent Nobody} {Name go}", "Nobody"), ("STOP", "not in the story")]:
            assert why in page.ask(line)["text"], line


def test_a_players_seat_is_held_for_its_secret_and_left_at_once_on_request():
    with serve("--speed=20") as server, Raw(server.ports["bot"]) as witness:
        witness.send("INIT {Name Witness} {Protocol 1} {FreeRunning True}")
        witness.until("END")
        with Page(server) as first:
            secret = first.do("INIT {Name Ada} {Protocol 1}")["secret"]
            body = witness.until("PLR")["Id"]
        with Page(server) as second:
            assert second.ask("INIT {Name Ada} {Protocol 1}")["code"] == "name_taken"
            assert second.ask("INIT {Name Ada} {Protocol 1} {Secret guess}")["code"] == "seat_lost"
            second.do(f"INIT {{Name Ada}} {{Protocol 1}} {{Secret {secret}}}")
            second.do("MESSAGE {Text back again}")
            assert witness.until("VMS")["Name"] == "Ada" and witness.until("PLR")["Id"] == body
            assert second.do("DISCONNECT")["player"] == ""
            assert witness.until("EVT")["Kind"] == "leave"


def test_a_player_whose_page_stays_away_leaves_after_the_grace():
    with serve("--speed=20", "--grace=0.1") as server, Raw(server.ports["bot"]) as witness:
        witness.send("INIT {Name Witness} {Protocol 1} {FreeRunning True}")
        witness.until("END")
        with Page(server) as page:
            page.do("INIT {Name Ada} {Protocol 1}")
            witness.until("PLR")
        while witness.until("EVT")["Kind"] != "leave":
            pass
        with Page(server) as page:
            assert page.do("INIT {Name Ada} {Protocol 1}")["player"] == "Ada"


def test_sixty_viewers_that_read_nothing_leave_the_run_as_it_was():
    town = (*TOWN, "--ticks=1500")
    with hamlet.LocalServer(*town, "--watch", "--speed=0.01") as server, \
            contextlib.ExitStack() as deaf, Page(server) as attentive:
        for _ in range(60):
            deaf.enter_context(Socket(server, "/events")).send("HELLO")
        attentive.do("SPEED {Value 1000000}")
        events = list(attentive.events())
        assert server.wait()["hash"] == json.loads(run(HAMLET, *town, "--json").stdout)["hash"]
    assert [data for name, data in events if name == "segment"][-1]["frames"][-1]["tick"] == 1500
    assert events[-1][1]["ended"]


def test_watch_prints_the_address_and_plays_at_real_time(watch):
    with Page(watch(*TOWN)) as page:
        assert page.status()["speed"] == 1


def test_a_replay_refuses_a_tick_past_the_end_and_a_port_in_use_and_stops_in_good_order(watch):
    run(HAMLET, *TOWN, "--ticks=20", "--record=short.hamlet", check=True)
    replay = ("replay", "short.hamlet")
    assert "the recording ends at tick 20" in run(HAMLET, *replay, "--watch", "--tick=21").stderr
    server = watch(*replay)
    assert "cannot listen" in run(HAMLET, *replay, "--watch", "--port", server.ports["web"]).stderr
    server.process.terminate()
    assert server.process.wait() == 0


def test_a_fork_has_the_same_lines_live_and_recorded_before_and_after_it_forks(watch):
    def lines_of(server):
        segments = [ask(server, f"/transcript?tick={tick}&agent=1")[1] for tick in (1, 241, 301)]
        return {entry["tick"]: entry for segment in segments for entry in json.loads(segment)
                if entry["tick"] <= 480}

    run(HAMLET, *TOWN, "--ticks=400", "--set=network.delay=6", "--record=trunk.hamlet", check=True)
    live = watch("replay", "trunk.hamlet", "--fork=300", "--loss=0.3", "--ticks=100000",
                 "--speed=100", "--record=branch.hamlet")
    with Page(live) as page:
        page.status(lambda status: status["last"] >= 480)
    assert '"arrivals"' in ask(live, "/segment?tick=1")[1]
    heard = lines_of(live)
    live.process.terminate()
    live.process.communicate()
    assert sum(entry["batch"].startswith("BEG") for entry in heard.values()) == 480
    assert any("VMS" in heard[tick]["batch"] for tick in range(301, 481))
    assert lines_of(watch("replay", "branch.hamlet")) == heard
