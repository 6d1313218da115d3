"""A real bad network: two network namespaces of the test's own, joined by a cable of their own."""

import os
import re
import shutil
import subprocess

import pytest
from harness import GREETERS, HAMLET, PATIENCE, run

SERVER, GUEST = "192.0.2.1", "192.0.2.2"
pytestmark = pytest.mark.skipif(
    not shutil.which("nft") or run("unshare", "--net", "true").returncode != 0,
    reason="needs iproute2, nftables and the right to make network namespaces")


@pytest.fixture
def machines():
    """What to put before a command to run it on the server's machine, and on the guests'."""
    names = [f"hamlet-{os.getpid()}-{side}" for side in "ab"]
    try:
        for name in names:
            run("ip", "netns", "add", name, check=True)
        run("ip", "-n", names[0], *f"link add eth type veth peer name eth netns {names[1]}".split(),
            check=True)
        for name, address in zip(names, (SERVER, GUEST)):
            for words in (f"address add {address}/24 dev eth", "link set eth up", "link set lo up"):
                run("ip", "-n", name, *words.split(), check=True)
        yield [("ip", "netns", "exec", name) for name in names]
    finally:
        for name in names:
            run("ip", "netns", "delete", name)


def lose(machines, percent):
    rule = f"numgen random mod 100 < {percent} drop" if percent < 100 else "drop"
    for machine in machines:
        run(*machine, "nft", "-f", "-", check=True, input=f"""flush ruleset
            table inet cable {{
              chain in {{ type filter hook input priority 0; iifname "eth" {rule}; }}
            }}""")


def await_lines(process, pattern, count=1):
    for line in process.stderr:
        print(line, end="")
        count -= bool(re.search(pattern, line))
        if count == 0:
            return
    raise AssertionError(f"the log ended with no {pattern}")


def test_bots_play_through_packet_loss_and_resume_after_an_outage(machines, start, certify,
                                                                  tmp_path):
    here, there = machines
    certificate, key = certify(SERVER)
    server = start(*here, HAMLET, "serve", "sandbox", "--listen", SERVER, "--token=sesame",
                   "--tls-cert", certificate, "--tls-key", key, "--grace=60", "--wait-for=4",
                   "--record", tmp_path / "real.hamlet", stdout=subprocess.PIPE)
    await_lines(server, "is open at")
    for greeter in GREETERS.values():
        assert "use grpcs://" in run(*there, *greeter, "--connect", f"grpc://{SERVER}").stderr
    bots = [start(*there, *greeter, "--connect", f"{scheme}://{SERVER}", "--token=sesame",
                  "--ca", certificate)
            for greeter in GREETERS.values() for scheme in ("gamebots", "grpcs")]
    await_lines(server, "joined", len(bots))
    lose(machines, 10)
    await_lines(server, "late", len(bots))
    lose(machines, 100)
    await_lines(server, "the seat is held", len(bots))
    lose(machines, 0)
    for bot in bots:
        await_lines(bot, "is back")
    server.terminate()
    assert [program.wait(PATIENCE) for program in (server, *bots)] == [0] * 5
    assert run(HAMLET, "replay", tmp_path / "real.hamlet", "--verify").returncode == 0


@pytest.mark.parametrize("allowed, status", [(GUEST, 0), ("192.0.2.128/25", 1)])
def test_the_allow_list_goes_by_the_real_address(machines, start, allowed, status):
    here, there = machines
    server = start(*here, HAMLET, "serve", "sandbox", "--listen=0.0.0.0", "--allow", allowed,
                   "--speed=max", "--wait-for=1", "--ticks=3", "--no-record",
                   stdout=subprocess.PIPE)
    await_lines(server, "is open at")
    assert run(*there, *GREETERS["cpp"], "--connect", f"grpc://{SERVER}").returncode == status
