"""The manual's examples, run as they are written but for the ports."""

import difflib
import re
import shlex
import subprocess

import pytest
from harness import HAMLET, LOCKSTEP, PATIENCE, ROOT, Raw, optional_program, run, serve

import hamlet

GRPCURL = optional_program("grpcurl")


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def session(tool):
    """The example's server, and its other commands with the lines under each."""
    block, = [text for text in blocks("protocol.md", "console") if f"$ {tool} " in text]
    (serving,), *steps = [text.splitlines() for text in re.split(r"(?m)^\$ ", block)[1:]]
    server = hamlet.LocalServer(*shlex.split(serving)[1:])
    ports = {"3000": server.ports["bot"], "3003": server.ports["grpc"]}
    return server, [(shlex.split(re.sub("300[03]", lambda port: str(ports[port[0]]), command)),
                     lines) for command, *lines in steps]


def test_the_netcat_walk_through(start):
    server, ((command, lines),) = session("nc")
    with server:
        netcat = start(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for line in lines:
            if line.startswith("> "):
                print(line[2:], file=netcat.stdin, flush=True)
            else:
                assert netcat.stdout.readline() == line + "\n"


@pytest.mark.skipif(not GRPCURL, reason="grpcurl is not installed")
def test_the_grpcurl_example():
    server, steps = session("grpcurl")
    with server:
        for command, lines in steps:
            done = run(GRPCURL, *command[1:], check=True)
            shown = difflib.ndiff(lines, done.stdout.splitlines())
            assert [line for line in shown if line.startswith("-")] == []


@pytest.mark.parametrize("service", [b"", b"hamlet.v1.World"])
def test_the_health_service_answers_without_a_token(service):
    grpc = pytest.importorskip("grpc")
    with serve("--token=sesame") as server, grpc.insecure_channel(
            f"127.0.0.1:{server.ports['grpc']}", [("grpc.enable_http_proxy", 0)]) as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        assert check(b"\x0a" + bytes([len(service)]) + service, PATIENCE) == b"\x08\x01"  # SERVING


def test_a_naive_client_with_the_manuals_loss_function_loses_what_the_server_would_take():
    manual = {}
    exec(blocks("protocol.md", "python")[0], manual)

    def heard(applies_loss):
        ids = []
        with serve(*LOCKSTEP, "--wait-for=2", "--loss=0.5") as server, \
                Raw(server.ports["bot"]) as ada:
            bo = hamlet.Client(server.url, "Bo", applies_loss=applies_loss)
            ada.send("INIT {Name Ada} {Protocol 1}")
            for tick in range(1, 100):
                assert ada.until("END")["Tick"] == str(tick)
                ada.send("MESSAGE {Text Hello}", "STOP", "DONE")
                ids += [speech.id for speech in bo.receive().speech]
                bo.send(hamlet.Reply(tick))
            bo.close()
        return bo.welcome.seed, ids

    seed, ids = heard(applies_loss=True)
    assert len(ids) == 98
    assert heard(False)[1] == [one for one in ids if not manual["is_lost"](0.5, seed, one)]


def test_every_error_code_is_in_the_manual():
    header = (ROOT / "proto/session.h").read_text().partition("namespace error_code")[2]
    section = (ROOT / "docs/protocol.md").read_text().partition("## Errors")[2]
    assert set(re.findall(r'= "(\w+)"', header)) == set(re.findall(r"(?m)^\| `(\w+)` ", section))


def test_the_greeters_in_the_manual_are_the_examples():
    assert blocks("bots.md", "python") == [(ROOT / "client/python/examples/greeter.py").read_text()]
    assert blocks("bots.md", "cpp") == [(ROOT / "client/examples/greeter.cpp").read_text()]


def test_the_partition_in_the_manual_loads_however_it_was_saved(tmp_path):
    text = "size = 5\n" + blocks("networks.md", "toml")[0]
    (tmp_path / "world.toml").write_text(text.replace("\n", "\r\n"), "utf-8-sig")
    done = run(HAMLET, "run", tmp_path, "--ticks=1", "--no-record")
    assert done.returncode == 0, done.stderr
