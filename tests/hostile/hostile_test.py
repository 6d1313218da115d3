"""What holds on every port, and on the text ports: see the fixture `server`."""

import contextlib
import json
import random
import resource
import socket
import subprocess
import threading
from types import SimpleNamespace

import pytest
import rough
from harness import (GREETERS, HAMLET, LOCKSTEP, PATIENCE, Raw, await_log, both_sdks,
                     both_transports, run, serve, url_of)
from rough import PORTS, dial, eventually, many, metric, pour, read_until, reset, served_with
from web_port import Page, ask

import hamlet
from hamlet.commands import Act


def test_garbage_and_endless_lines_on_every_port(server):
    noise = random.Random(1)
    for port in PORTS:
        for data in (noise.randbytes(20_000), b"x" * 2_000_000, b"\n" * 20_000, b"{" * 50_000):
            with dial(server, port) as link:
                pour(link, data)


def test_clients_that_vanish_at_any_byte(server):
    scripts = {
        "bot": b"INIT {Name Ghost} {Protocol 1}\r\nMESSAGE {Text boo}\r\nSHOW {@a 1}\r\nDONE\r\n",
        "control": b"WATCH {Bodies True}\r\nLIST\r\n",
        "observer": b"INIT {Name Text}\r\n",
        "grpc": rough.preface() + rough.call() + rough.data(rough.encoded(join={"name": "Shade"}))
        + rough.data(rough.encoded(reply={"commands": [{"say": {"text": "boo"}}]})),
        "web": b"GET /session HTTP/1.1\r\nHost: localhost\r\n\r\n"}
    for port, script in [*scripts.items(), ("bot", b"READY\r\nINIT {Name Old}\r\nCMOVE\r\n")]:
        for length in range(len(script) + 1):
            link = dial(server, port)
            pour(link, script[:length])
            reset(link) if length % 2 else link.close()
    eventually(lambda: metric(server, "connections") == metric(server, "agents") == 2)


@pytest.mark.parametrize("closes", [True, False])
def test_input_is_read_to_its_end_wherever_a_read_stops(server, closes):
    for size in (6, 16_383, 16_384, 16_385, 32_768, 100_000):
        with dial(server, "bot") as link:
            # Corked, the last bytes and the close arrive as one.
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, closes)
            link.sendall(b"PING\n".rjust(size))
            if closes:
                link.shutdown(socket.SHUT_WR)
            assert read_until(link, None if closes else b"PONG\r\n") == b"HELLO_BOT\r\nPONG\r\n"


def test_input_is_read_past_urgent_data_such_as_telnet_sends(server):
    with dial(server, "bot") as link:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, True)
        link.send(b"PI!", socket.MSG_OOB)
        link.sendall(b"NG\n")
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, False)
        assert read_until(link, b"PONG\r\n").endswith(b"PONG\r\n")


@served_with("--handshake-timeout=2")
def test_connections_that_never_speak_are_closed(server):
    with contextlib.ExitStack() as stack:
        links = [stack.enter_context(dial(server, port)) for port in PORTS[:4] + ["grpc"] * 3]
        for link, words in zip(links[4:], [b"PRI * ", rough.preface(),
                                           rough.preface(window=0) + rough.call()]):
            link.sendall(words)
        told = [read_until(link, b"the stream is not read") for link in links]
    assert all(b"{Code limit}" in words for words in told[:3])
    assert b"the stream is not read" in told[-1]


@pytest.mark.parametrize("port, opening, line", [
    ("bot", b"INIT {Name Deaf} {Protocol 1} {FreeRunning True}\n", b"x" * 60 + b"\n"),
    ("bot", b"", b"READY\n"), ("control", b"", b"LIST\n"), ("observer", b"", b"INIT {Name Text}\n"),
], ids=["agent", "classic", "control", "observer"])
def test_a_client_that_never_reads_is_dropped(server, port, opening, line):
    with dial(server, port) as link, pytest.raises(ConnectionError):
        link.sendall(opening)
        while True:
            link.sendall(line * 1000)
    assert metric(server, "dropped_connections_total") == 1


def test_a_flood_is_told_so_and_slowed_and_keeps_its_seat():
    with serve("--speed=0.01") as server, Raw(server.ports["bot"]) as link:
        link.send("INIT {Name Flood} {Protocol 1}")
        slowed = threading.Event()

        def flood():
            while not slowed.is_set():
                link.socket.sendall(b"NONSENSE\n" * 100 + b"PING\n")
                turn.acquire()

        turn = threading.Semaphore(4)
        flooder = threading.Thread(target=flood, daemon=True)
        flooder.start()
        errors = 0
        while (error := link.until("ERR"))["Code"] != "limit":
            errors += 1
            if errors % 100 == 0:
                turn.release()
        slowed.set()
        turn.release()
        flooder.join()
        assert "its share of the server's time" in error["Text"]
        with hamlet.Client(server.url, "Ada"):
            link.send("DISCONNECT")
            assert link.until("FIN")["Reason"] == "you left"


def test_absurd_values_and_control_commands_are_refused(server):
    with Raw(server.ports["bot"]) as link:
        link.send("INIT {Name text} {Protocol 1}")
        assert link.until("ERR")["Code"] == "name_taken"
        link.send("INIT {Name Mallory} {Protocol 1} {FreeRunning True}")
        for line, code in [("MOVE {Location nan,inf,0}", "bad_value"),
                           ("MOVE {Location 1e308,0,0}", "bad_value"),
                           ("TURNTO {Yaw 99999999999999999999}", "bad_value"),
                           ("DONE {Tick -9223372036854775808}", "bad_value"),
                           ("LEVEL {Group g} {Name n} {Value NaN}", "bad_value"),
                           ("MESSAGE {Text " + "x" * 2000 + "}", "limit"),
                           ("x" * 140_000, "limit"),
                           ("INIT {Name Text} {Protocol 1}", "out_of_order"),
                           ("KICK {Agent Text}", "unknown_command"),
                           ("PAUSE", "unknown_command")]:
            link.send(line)
            assert link.until("ERR")["Code"] == code, line
        link.socket.sendall(b"MESSAGE {Text \xff\xc0\x80}\n")
        assert "not valid UTF-8" in link.until("ERR")["Text"]
        link.send("MOVE {Location 100000000,-100000000,100000000}", "TURNTO {Yaw -2147483648}",
                  "PICK {Id -2147483648}", "FOLLOW {Name Text} {Distance 100000000}",
                  "GOTO {Location -100000000,100000000,0}", *["MESSAGE {Text spam}"] * 5000)
        assert link.until("ERR")["Code"] == "limit"


def test_a_classic_bot_sends_absurd_values_and_control_commands_in_vain(server):
    with Raw(server.ports["bot"]) as link:
        link.send("READY", "INIT {Name Mallory}")
        link.until("SPW")
        for at in ("NaN,0,0", "1e308,-1e308,0", "100000000,-100000000,100000000", "-2147483648,0"):
            link.send(f"MOVE {{FirstLocation {at}}} {{SecondLocation {at}}}",
                      f"TURNTO {{Location {at}}}", f"TRACE {{From 300,300,100}} {{To {at}}}",
                      f"GETPATH {{Location {at}}}", f"CHECKREACH {{Location {at}}}",
                      f"ADDRAY {{Id r}} {{Direction {at}}} {{Length 1e308}}",
                      "CONF {AutoTrace True} {VisionTime NaN}", "ROTATE {Amount -2147483648}")
            link.until("END")
        link.send("PAUSE {PauseAll True}", "KICK {Id Text}", "SETGAMESPEED {Speed 0.01}", "PING")
        link.until("PONG")


@pytest.mark.parametrize("port, most", [("bot", 257), ("control", 256), ("observer", 256),
                                        ("grpc", 257)])
def test_a_full_port_refuses_the_machine_that_filled_it_and_admits_another(port, most):
    greeting = rough.preface() if port == "grpc" else b""
    with serve("--set=seats=1") as server, many(most, lambda: dial(server, port, 2)) as links:
        for link in links:
            link.sendall(greeting)
        with dial(server, port, 2) as extra:
            assert b"{Code full}" in read_until(extra)
        with dial(server, port) as other:
            other.sendall(greeting)
            assert not other.recv(100).startswith(b"ERR")
        assert port == "grpc" or b"makes way" in read_until(links[0])
        read_until(links[0])
        assert f"takes {most} connections" in server.log


@both_sdks
def test_a_bot_at_a_full_port_is_told_so(sdk):
    with serve() as server, many(256, lambda: Raw(server.ports["control"])) as links:
        for link in links:
            link.send("LIST")
            link.until("OK")
        url = f"gamebots://127.0.0.1:{server.ports['control']}"
        assert "takes 256 connections" in run(*GREETERS[sdk], "--connect", url).stderr


def test_one_agent_cannot_swell_the_batches_of_others(server):
    act = Act("wave", attributes={f"a{i}": "x" * 1000 for i in range(4)})
    errors = []
    with hamlet.Client(server.url, "Loud", on_error=errors.append) as loud:
        loud.send(hamlet.Reply(loud.receive().tick, [act] * 100 + [Act("bow")]))
        deeds = [event.detail for event in loud.receive().events if event.kind == "act"]
    assert deeds == ["wave"] * 4 + ["bow"]
    assert [error.code for error in errors] == ["limit"]


def test_a_server_that_runs_out_of_descriptors_recovers(server):
    hard = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)[1]
    assert server.witnesses[0].sees_more_ticks()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (100, hard))
    for port in PORTS:
        with many(120, lambda: dial(server, port)):
            if port != "web":
                await_log(server, f"port {server.ports[port]} cannot take a connection for now")
            assert server.witnesses[0].sees_more_ticks()
    with hamlet.Client(server.url), hamlet.Client(server.grpc_url):
        assert ask(server, "/session")[0] == 200


@both_sdks
def test_a_bot_at_the_wrong_port_shows_in_the_log(sdk):
    with serve() as server:
        for port in ("control", "observer", "web"):
            run(*GREETERS[sdk], "--connect", f"gamebots://127.0.0.1:{server.ports[port]}")
            await_log(server, f"the {port} port")


def test_a_flood_of_refusals_does_not_flood_the_log():
    with serve() as server, Raw(server.ports["bot"]) as link:
        refused = 0
        while "were left out" not in server.log:
            refused += 600
            link.send(*["INIT {Name no name} {Protocol 1}"] * 600, "PING")
            link.until("PONG")
        assert 500 <= server.log.count("refused") < refused


def test_a_flood_of_visits_does_not_flood_the_log():
    with serve(*LOCKSTEP) as server:
        visits = 0
        while "lines before this were left out" not in server.log:
            for _ in range(1000):
                with Raw(server.ports["bot"]) as link:
                    link.send("INIT {Protocol 1} {SkipMap True}", "QUIT")
                    link.until("FIN")
            visits += 1000
            assert visits < 50_000
        assert 10_000 <= server.log.count("joined") < visits


@both_transports
def test_sigterm_leaves_a_whole_recording_and_all_five_ports_free(transport, tmp_path):
    def start(port, name):
        command = [HAMLET, "serve", "sandbox", "--json", "--stop-at-eof", f"--port={port}",
                   "--speed=100", "--record", tmp_path / name]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def play_and_stop(process, ports):
        server = SimpleNamespace(ports=ports, url=f"gamebots://127.0.0.1:{ports['bot']}",
                                 grpc_url=f"grpc://127.0.0.1:{ports['grpc']}")
        with contextlib.ExitStack() as stack:
            stack.enter_context(Page(server))
            for port in PORTS:
                stack.enter_context(dial(server, port))
            deaf = stack.enter_context(dial(server, "grpc"))
            deaf.sendall(rough.preface(window=0) + rough.call("/hamlet.v1.Control/Watch")
                         + rough.data(b"", is_last=True))
            ada = stack.enter_context(hamlet.Client(url_of(server, transport), "Ada"))
            ada.send(hamlet.Reply(ada.receive().tick))
            process.terminate()
            list(ada)
            summary = json.loads(process.stdout.readline())
            assert process.wait(PATIENCE) == 0 and summary["complete"]
        replayed = json.loads(run(HAMLET, "replay", summary["recording"], "--verify", "--json",
                                  check=True).stdout)
        assert (replayed["complete"], replayed["hash"]) == (True, summary["hash"])

    # Five ports in a row cannot be asked for. Those after a free one are usually free.
    for _ in range(20):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with start(port, "first.hamlet") as first:
            if line := first.stdout.readline():
                ports = json.loads(line)["ports"]
                play_and_stop(first, ports)
                break
    with start(port, "second.hamlet") as second:
        assert json.loads(second.stdout.readline())["ports"] == ports
        play_and_stop(second, ports)


def test_metrics_and_json_logs():
    with serve("--speed=100", "--deadline=1", "--log-format=json") as server:
        with Raw(server.ports["bot"]) as link:
            link.send("INIT {Name Ada} {Protocol 1}")
            while int(link.until("BEG").get("Missed", 0)) < 2:
                pass
            assert metric(server, "agents") == 1
            assert metric(server, "missed_deadlines_total") >= 2
            assert metric(server, r'tick_seconds_bucket{le="\+Inf"}') >= 3
        server.stop()
        messages = [json.loads(line)["message"] for line in server.log.splitlines()]
        assert any(message.startswith("Ada joined") for message in messages)
