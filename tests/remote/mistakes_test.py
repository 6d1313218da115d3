"""Each of a beginner's mistakes gets one line that says what to do next."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import (HAMLET, LOCKSTEP, PATIENCE, SDKS, WAYS, Raw, await_log, both_sdks,
                     both_transports, complaint, every_sdk, every_way, run, serve, url_of)

import hamlet
from hamlet.messages import Join
from hamlet.net.connection import parse_url

SCHEMES = {"text": "gamebots", "grpc": "grpc", "websocket": "ws"}


@pytest.fixture(scope="module")
def guarded():
    with serve("--token=sesame", "--set=seats=1", "--wait-for=2") as server:
        with hamlet.Client(server.url, "Ada", token="sesame"):
            yield server


@every_way
def test_no_server(sdk, transport):
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        url = f"{SCHEMES[transport]}://127.0.0.1:{shut.getsockname()[1]}"
        assert "start a server with 'hamlet serve sandbox'" in complaint(sdk, url)


def test_a_server_that_never_answers():
    """All at once, since each waits for ten seconds."""
    def try_it(way):
        sdk, transport = way
        return complaint(sdk, f"{SCHEMES[transport]}://127.0.0.1:{mute.getsockname()[1]}")

    with socket.create_server(("127.0.0.1", 0)) as mute, ThreadPoolExecutor(len(WAYS)) as pool:
        for way, words in zip(WAYS, pool.map(try_it, WAYS)):
            assert "check the host and the port" in words, way


@both_sdks
@pytest.mark.parametrize("scheme, port, advice, logged", [
    ("gamebots", "grpc", "use grpc://", "that is the gRPC port"),
    ("grpc", "bot", "use gamebots://", "that is a text port"),
    ("grpcs", "grpc", "use grpc://", "has no TLS"),
    ("grpcs", "control", "that is the control port", "that is a text port"),
])
def test_the_wrong_port(guarded, sdk, scheme, port, advice, logged):
    before = guarded.log.count(logged)
    assert advice in complaint(sdk, f"{scheme}://127.0.0.1:{guarded.ports[port]}")
    await_log(guarded, logged, before + 1)


@every_sdk
def test_a_port_that_is_not_for_bots(guarded, sdk):
    for purpose in guarded.ports.keys() - {"bot", "grpc"}:
        url = f"gamebots://127.0.0.1:{guarded.ports[purpose]}"
        assert f"that is the {purpose} port" in complaint(sdk, url)


@every_way
@pytest.mark.parametrize("flags, words", [
    ([], "needs its token; ask whoever runs the server"),
    (["--token=sesam0"], "the token is wrong; ask"),
    (["--token=sesame", "--name=ada"], "choose another name"),
    (["--token=sesame", "--name=Bo"], "--set seats=N"),
])
def test_a_refusal_shows_on_both_sides(guarded, sdk, transport, flags, words):
    before = guarded.log.count(words)
    assert words in complaint(sdk, url_of(guarded, transport), *flags)
    assert guarded.log.count(words) == before + 1
    assert "sesam" not in guarded.log


@both_transports
def test_another_version(guarded, transport):
    connection = hamlet.client._connect(parse_url(url_of(guarded, transport)), "")
    connection.send(Join(protocol=2))
    error = connection.receive(PATIENCE)
    connection.close()
    assert error.code == "version" and "use the SDK that came with it" in error.text
    assert error.text in guarded.log


@every_sdk
def test_bad_arguments(guarded, sdk):
    assert "expected gamebots://HOST:PORT" in complaint(sdk, "127.0.0.1:1", status=2)
    assert "from 0 to 1" in complaint(sdk, guarded.url, "--loss=10%", status=2)
    assert "nowhere" in complaint(sdk, guarded.url, "--token-file=nowhere", status=2)
    assert "letters, digits" in complaint(sdk, guarded.url, "--name=Ada L", "--token=sesame",
                                          status=2 if sdk == "cpp" else 1)


def test_a_web_page_cannot_slip_lines_to_the_bot_port():
    with serve() as server, Raw(server.ports["bot"]) as page:
        page.send("POST / HTTP/1.1\r\n\r\nINIT {Name Page} {Protocol 1}")
        assert page.until("ERR")["Code"] == "wrong_port"
        assert server.stop()["agents"] == {} and "joined" not in server.log


@both_sdks
def test_a_certificate_that_is_not_trusted(sdk, certify):
    certificate, key = certify("127.0.0.1")
    with serve("--tls-cert", certificate, "--tls-key", key) as server:
        url = server.grpc_url.replace("grpc:", "grpcs:")
        assert "with --ca" in complaint(sdk, url, "--ca", certify("127.0.0.1")[0])


def test_a_server_that_is_set_up_wrongly_does_not_start(certify):
    (certificate, key), (_, other_key) = certify("127.0.0.1"), certify("127.0.0.1")
    for flags, words in [(["--listen=0.0.0.0"], "give --token"),
                         (["--token=a", "--control-token=a"], "must differ"),
                         (["--token=ses}ame"], "no brace"),
                         (["--allow=lab"], "expected an address"),
                         (["--tls-cert", certificate], "both"),
                         (["--tls-cert", key, "--tls-key", key], "no certificate"),
                         (["--tls-cert", certificate, "--tls-key", other_key], "not the key")]:
        done = run(HAMLET, "serve", "sandbox", "--port=0", *flags)
        assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
        assert words in done.stderr and "ame" not in done.stderr


def test_a_server_that_dies(start):
    with serve(*LOCKSTEP, "--wait-for=9") as server:
        bots = [start(*SDKS[sdk], "--connect", url_of(server, transport))
                for sdk, transport in WAYS]
        await_log(server, " joined ", len(bots))
        guests = [hamlet.Client(server.url, reconnects=False) for _ in range(9 - len(bots))]
        for guest in guests:
            guest.send(hamlet.Reply(guest.receive().tick))
        guests[0].receive()
    for bot in bots:
        assert bot.wait(PATIENCE) == 1
        assert [line.endswith("start the bot again\n") for line in bot.stderr] == [True]
    for guest in guests:
        guest.close()


def test_the_server_says_who_never_answers():
    with serve(*LOCKSTEP) as server, hamlet.Client(server.url, "Ada"):
        await_log(server, "waiting for Ada to finish tick 1; a bot must answer each batch")
