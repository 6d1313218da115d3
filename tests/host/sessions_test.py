"""`hamlet host`: its API, and agents on each transport, as docs/reference/host.md has them."""

import json
import resource
import signal
import stat

import grpc
import pytest
from harness import HAMLET, PATIENCE, Raw, await_true, run
from web_port import Page, Socket, ask, start_session

import hamlet

LOCKSTEP = {"speed": "max", "deadline": "none"}


@pytest.fixture
def open_host(tmp_path):
    hosts = []

    def start(*flags):
        hosts.append(hamlet.LocalServer("host", f"--out={tmp_path / 'out'}", *flags))
        return hosts[-1]

    yield start
    for each in hosts:
        log = each.log
        each.close()
        assert "Sanitizer" not in log, log


@pytest.fixture
def host(open_host):
    return open_host()


def api(host, path, token=None, method=None):
    status, text = ask(host, "/api/" + path, token=token, method=method)
    assert status == 200, text
    return json.loads(text)


def await_end(host, session, token=None):
    await_true(lambda: not api(host, f"sessions/{session['id']}", token)["live"])
    return api(host, f"sessions/{session['id']}", token)


def answer_to_join(host, session, token=""):
    """The type of the line that answers, or the code of the error."""
    with Socket(host, f"/sessions/{session['id']}/agent") as agent:
        agent.send(f"INIT {{Protocol 1}} {{Token {token}}}")
        line = next(line for line in agent.lines if not line.startswith("HELLO"))
    return line.split()[2][:-1] if line.startswith("ERR") else "joined"


def test_sessions_side_by_side_tell_the_stories_that_run_tells(host, tmp_path):
    sessions = [start_session(host, world="town", seed=seed, ticks=200, loss=0.2,
                              set={"senses.sight": 6}, **LOCKSTEP) for seed in (7, 8)]
    for session in sessions:
        alone = json.loads(run(HAMLET, "run", "town", f"--seed={session['seed']}", "--ticks=200",
                               "--loss=0.2", "--set=senses.sight=6", "--transport=inproc",
                               "--no-record", "--json").stdout)
        summary = await_end(host, session)
        assert alone["complete"] and {key: summary[key] for key in alone} == alone
        copy = tmp_path / "copy.hamlet"
        run("curl", "-sf", "--noproxy", "*", "-o", copy,
            f"http://127.0.0.1:{host.ports['web']}/api/sessions/{session['id']}/recording",
            check=True)
        assert run(HAMLET, "replay", copy, "--verify").returncode == 0
    assert {each["id"] for each in api(host, "sessions")} == {each["id"] for each in sessions}


def test_every_transport_reaches_its_session_and_gives_one_hash(host):
    hashes = set()
    for transport in ("text", "grpc", "websocket"):
        session = start_session(host, world="town", ticks=120, remote=["Bruno"], **LOCKSTEP)
        played = run(HAMLET, "agent", "Bruno", "--world=town",
                     "--connect", session["addresses"][transport])
        assert played.returncode == 0, played.stderr
        summary = await_end(host, session)
        assert summary["complete"] and summary["agents"]["Bruno"]["missed_ticks"] == 0
        hashes.add(summary["hash"])
    alone = run(HAMLET, "run", "town", "--ticks=120", "--no-record", "--json").stdout
    assert hashes == {json.loads(alone)["hash"]}


def test_lines_sent_with_the_join_are_not_lost_on_the_way_to_the_session(host):
    session = start_session(host, ticks=2, wait_for=1, **LOCKSTEP)
    with Raw(host.ports["bot"]) as ada:
        ada.send("", f"PING\r\nINIT {{Session {session['id']}}} {{Name Ada}} {{Protocol 1}}\r\n"
                     "PING\r\nNONSENSE")
        ada.until("PONG")
        ada.until("PONG")
        assert ada.until("ERR")["Code"] == "unknown_command"


def test_wait_for_counts_those_who_join_and_not_the_cast(host):
    session = start_session(host, world="town", ticks=3, wait_for=1, **LOCKSTEP)
    assert session["clock"] == "waiting"
    with Raw(host.ports["bot"]) as guest:
        guest.send(f"INIT {{Session {session['id']}}} {{Protocol 1}}")
        assert guest.until("END")["Tick"] == "1"
        assert api(host, f"sessions/{session['id']}")["connected"] == 1


@pytest.mark.parametrize("port", ["bot", "control", "observer"])
@pytest.mark.parametrize("pair, advice", [("", "name one"), ("{Session nosuch}", "'nosuch'")])
def test_a_connection_that_names_no_session_is_told_so(host, port, pair, advice):
    with Raw(host.ports[port]) as lost:
        lost.send(f"INIT {{Protocol 1}} {pair}")
        error = lost.until("ERR")
        assert error["Code"] == "no_session" and advice in error["Text"]
        lost.until("FIN")


def test_a_server_with_one_session_refuses_the_name_of_another():
    with hamlet.LocalServer("serve", "sandbox") as server, Raw(server.ports["bot"]) as lost:
        lost.send("INIT {Protocol 1} {Session abc}")
        assert lost.until("ERR")["Code"] == "no_session"


def test_each_session_has_its_own_clock_and_controls(host):
    paused, other = start_session(host, speed=50), start_session(host, speed=50)
    with Raw(host.ports["control"]) as control:
        control.send(f"INIT {{Session {paused['id']}}}", "PAUSE")
        control.until("OK")
        tick = int(control.until("OK")["Tick"])
    await_true(lambda: api(host, f"sessions/{other['id']}")["ticks"] > tick + 20)
    assert [(each["clock"], each["ticks"]) for each in api(host, "sessions")][1] == ("paused", tick)
    with grpc.insecure_channel(f"127.0.0.1:{host.ports['grpc']}",
                               [("grpc.enable_http_proxy", 0)]) as channel:
        step = channel.unary_unary("/hamlet.v1.Control/Step")
        step(b"", PATIENCE, [("session", paused["id"])])
        with pytest.raises(grpc.RpcError) as refusal:
            step(b"", PATIENCE)
    assert refusal.value.code() == grpc.StatusCode.NOT_FOUND
    await_true(lambda: api(host, "sessions")[1]["ticks"] == tick + 1)


@pytest.mark.parametrize("flags, with_none", [([], "joined"), (["--token=everyone"], "denied")])
def test_a_groups_tokens_open_its_own_session_alone(open_host, flags, with_none):
    host = open_host("--control-token=teacher", *flags)
    assert ask(host, "/api/sessions", '{"world":"sandbox"}')[0] == 401
    ours, theirs = start_session(host, "teacher"), start_session(host, "teacher")
    tokens = ours["tokens"]
    assert answer_to_join(host, ours, tokens["agent"]) == "joined"
    assert answer_to_join(host, theirs, tokens["agent"]) == "denied"
    assert answer_to_join(host, theirs) == with_none
    assert "agent token" in ask(host, f"/api/sessions/{ours['id']}", token=tokens["agent"])[1]
    assert "tokens" not in api(host, f"sessions/{ours['id']}", tokens["watch"])
    for token in tokens.values():
        for path in ("sessions", f"sessions/{theirs['id']}", f"sessions/{theirs['id']}/recording"):
            assert ask(host, "/api/" + path, token=token)[0] == 401
        assert ask(host, "/api/sessions", '{"world":"sandbox"}', token)[0] == 401
    assert ask(host, f"/api/sessions/{ours['id']}", None, tokens["watch"], "DELETE")[0] == 401
    assert api(host, f"sessions/{ours['id']}", tokens["control"], "DELETE")["complete"]
    assert not any(token in host.log for token in tokens.values())


def test_deleting_says_farewell_and_keeps_the_recording(host, tmp_path):
    session = start_session(host, ticks=1000)
    with Raw(host.ports["bot"]) as ada:
        ada.send(f"INIT {{Session {session['id']}}} {{Protocol 1}} {{FreeRunning True}}")
        ada.until("END")
        summary = api(host, f"sessions/{session['id']}", method="DELETE")
        assert ada.until("FIN")["Reason"] == summary["reason"]
    assert not summary["live"] and not summary["complete"] and summary["ticks"] > 0
    assert answer_to_join(host, session) == "no_session"
    assert api(host, f"sessions/{session['id']}", method="DELETE") == summary
    recording = tmp_path / "out" / f"{session['id']}.hamlet"
    assert json.loads(run(HAMLET, "replay", recording, "--json").stdout)["hash"] == summary["hash"]
    assert json.loads(ask(host, f"/sessions/{session['id']}/session")[1])["recorded"]["ended"]


def test_a_chosen_id_is_taken_for_good_and_replaces_no_file(host, tmp_path):
    assert start_session(host, id="group-a")["addresses"]["text"].endswith("/group-a")
    api(host, "sessions/group-a/", method="DELETE")
    (tmp_path / "out/mine.hamlet").write_text("mine")
    for taken in ("group-a", "mine"):
        assert ask(host, "/api/sessions", json.dumps({"world": "town", "id": taken}))[0] == 409
    assert (tmp_path / "out/mine.hamlet").read_text() == "mine"


def test_sessions_are_limited_and_an_unused_one_makes_room(open_host):
    host = open_host("--max-sessions=2", "--idle-timeout=2")
    used = start_session(host)
    with Raw(host.ports["bot"]) as ada:
        ada.send(f"INIT {{Session {used['id']}}} {{Protocol 1}} {{FreeRunning True}}")
        ada.until("END")
        unused = start_session(host, world="town", speed="max", set={"ticks": 0})
        status, text = ask(host, "/api/sessions", '{"world":"sandbox"}')
        assert status == 429 and "--max-sessions" in text
        # The list counts as no use of those in it.
        ended = await_true(lambda: [each for each in api(host, "sessions") if not each["live"]])
        assert [(each["id"], each["reason"], each["ticks"]) for each in ended] == [
            (unused["id"], "nobody used it for 2 s", 0)]
        start_session(host)


def test_a_session_whose_recording_fails_says_so_and_harms_no_other(host):
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (40_000, 40_000))
    small = start_session(host, ticks=3, wait_for=1, deadline=1, speed=50)
    failed = await_end(host, start_session(host, world="town", ticks=6000, **LOCKSTEP))
    assert not failed["complete"] and "is not whole" in failed["reason"]
    with Raw(host.ports["bot"]) as ada:
        ada.send(f"INIT {{Session {small['id']}}} {{Protocol 1}}")
        ada.until("FIN")
    assert await_end(host, small)["complete"]


def test_a_session_that_fails_to_start_leaves_its_id_free(host):
    # Room for the log, but not for the town's files.
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (2000, resource.RLIM_INFINITY))
    status, text = ask(host, "/api/sessions", '{"world":"town","id":"group-a"}')
    assert status == 500 and "cannot record" in text
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    start_session(host, id="group-a")


def test_the_first_watcher_of_a_live_session_sees_it_from_its_start(host):
    session = start_session(host, world="town", ticks=3000, remote=["Ada"], **LOCKSTEP)
    place = f"/sessions/{session['id']}"

    def segment(tick):
        status, text = ask(host, f"{place}/segment?tick={tick}")
        return status == 200 and json.loads(text)

    with Raw(host.ports["bot"]) as ada:
        ada.send(f"INIT {{Session {session['id']}}} {{Protocol 1}} {{Name Ada}}")
        for _ in range(2000):
            ada.until("END")
            ada.send("DONE")
        ada.until("END")
        with Page(host, path=f"{place}/events") as page:
            assert page.status()["first"] == 1
        live = [await_true(lambda: segment(tick)) for tick in range(1, 1900, 240)]
    api(host, f"sessions/{session['id']}", method="DELETE")
    assert [frame["tick"] for each in live for frame in each["frames"]] == list(range(1, 1921))
    assert live[0] == segment(1)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_restart_lists_every_recording_and_keeps_their_tokens(open_host, tmp_path, number):
    host = open_host("--control-token=teacher")
    done = await_end(host, start_session(host, "teacher", world="town", ticks=40, **LOCKSTEP),
                     "teacher")
    waiting = start_session(host, "teacher", wait_for=1)
    running = start_session(host, "teacher", speed=20)
    recording = tmp_path / "out" / f"{running['id']}.hamlet"
    await_true(lambda: json.loads(run(HAMLET, "replay", recording, "--json").stdout)["ticks"])
    second = run(HAMLET, "host", "--port=0", f"--out={tmp_path / 'out'}")
    assert second.returncode == 2 and "another hamlet is at work" in second.stderr
    host.process.send_signal(number)
    assert host.process.wait(PATIENCE) == (0 if number == signal.SIGTERM else -number)

    (tmp_path / "out/torn.hamlet").write_bytes(b"")
    host = open_host("--control-token=teacher")
    listed = {each["id"]: each for each in api(host, "sessions", "teacher")}
    assert set(listed) == {done["id"], waiting["id"], running["id"], "torn"}
    assert not any(each["live"] for each in listed.values())
    assert listed[running["id"]]["ticks"] > 0
    assert listed[running["id"]]["complete"] == (number == signal.SIGTERM)
    assert api(host, f"sessions/{done['id']}", done["tokens"]["watch"])["hash"] == done["hash"]
    assert not api(host, "sessions/torn", "teacher")["complete"]
    assert stat.S_IMODE((tmp_path / "out/.secret").stat().st_mode) == 0o600


def test_own_worlds_are_read_afresh_and_a_broken_one_leaves_nothing(open_host, tmp_path):
    world = tmp_path / "worlds/yard"
    world.mkdir(parents=True)
    (world / "map.txt").write_text("....\n....\n")
    (world / "world.toml").write_text('map = "map.txt"\nseats = "many"\n')
    host = open_host(f"--worlds={world.parent}")
    assert {"yard", "town"} <= set(api(host, "worlds"))
    status, text = ask(host, "/api/sessions", '{"world":"yard"}')
    assert status == 400 and "world.toml:2" in text
    assert api(host, "sessions") == [] and not list((tmp_path / "out").glob("*.hamlet"))
    (world / "world.toml").write_text('map = "map.txt"\n')
    assert answer_to_join(host, start_session(host, world="Yard")) == "joined"


@pytest.mark.parametrize("body, why", [
    ({"world": "twon"}, "did you mean 'town'"),
    ({"world": "town", "wait-for": 1}, "did you mean 'wait_for'"),
    ({"world": "town", "speed": "fast"}, "speed: expected 'max' or a number"),
    ({"world": "town", "set": {"senses.sihgt": 3}}, "did you mean 'sight'"),
    ({"world": "town", "remote": ["Brunno"]}, "did you mean 'Bruno'"),
    ({"world": "town", "ticks": 3, "set": {"Ticks": 5}}, "both set"),
    ({"world": "town", "wait_for": 5000}, "seats"),
    ({"world": "town", "id": "../up"}, "id: expected"),
    ({"wrold": "town"}, "did you mean 'world'"),
    ({"world": "town", "without": ["Brunno"]}, "without: nobody in the cast"),
    ({"world": "town", "remote": ["Bruno", "bruno"]}, "already cast"),
])
def test_a_bad_request_names_its_cause(host, body, why):
    status, text = ask(host, "/api/sessions", json.dumps(body))
    assert status == 400 and why in json.loads(text)["error"]
