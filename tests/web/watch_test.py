"""What --watch does before and after a run: the wait for a page, the browser, and the replay."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from harness import HAMLET, PATIENCE, run
from web_port import Page, Socket, ask, rights_of

TOWN = ("run", "town", "--transport=inproc")
SHORT = (*TOWN, "--ticks=40", "--speed=max", "--watch")

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def watch(start):
    def begin(*arguments):
        process = start(HAMLET, *arguments, "--json", stdout=subprocess.PIPE)
        return SimpleNamespace(process=process, **json.loads(process.stdout.readline()))

    return begin


def ticks_of(server):
    return [frame["tick"] for frame in json.loads(ask(server, "/segment?tick=1")[1])["frames"]]


def last_status(server):
    with Page(server) as page:
        return page.status(lambda status: status["ended"])


def test_it_waits_for_a_page_tells_it_the_outcome_and_stays_up_with_a_whole_recording(watch):
    server = watch(*SHORT)
    assert ticks_of(server) == [] and ticks_of(server) == []
    outcome = dict(last_status(server)["outcome"])
    summary = json.loads(server.process.stdout.readline())
    assert outcome == summary["outcome"] != {}
    assert json.loads(run(HAMLET, "replay", summary["recording"], "--json").stdout)["complete"]
    assert ticks_of(server) == list(range(1, 41)) and last_status(server)["last"] == 40
    server.process.send_signal(signal.SIGINT)
    assert server.process.communicate(timeout=PATIENCE)[0] == ""
    assert server.process.returncode == 0


def test_a_run_that_fails_tells_its_page_why_and_keeps_its_exit_status(watch):
    server = watch(*TOWN, "--watch", "--speed=max", "--cast=Anne=remote", "--stall-timeout=0.1")
    assert re.fullmatch("Cut short: gave up .* Anne to join", last_status(server)["remark"])
    assert server.process.wait(PATIENCE) == 1


@pytest.mark.parametrize("seconds", ["0", "0.05"])
def test_with_no_page_it_plays_after_the_timeout_and_exits(seconds):
    done = run(HAMLET, *SHORT, "--page-timeout", seconds)
    assert done.returncode == 0 and "(40 ticks)" in done.stdout


def test_only_a_script_has_a_timeout_by_default_and_a_signal_ends_the_wait(start):
    terminal, its_other_end = pty.openpty()
    for output, wait in [(its_other_end, "opens\n"), (subprocess.DEVNULL, "opens, or in 30 s")]:
        process = start(HAMLET, *SHORT, stdout=output)
        assert wait in next(line for line in process.stderr if "when a page" in line)
        process.terminate()
        assert process.wait(PATIENCE) == 1
    os.close(terminal)
    os.close(its_other_end)
    assert "needs --watch" in run(HAMLET, *TOWN, "--page-timeout=1").stderr


@pytest.fixture
def opened_by(start, tmp_path):
    """Starts hamlet on a desktop, and gives what its browser was started with."""
    os.mkfifo(tmp_path / "calls")
    (tmp_path / "xdg-open").write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        "call = {'address': sys.argv[1], 'environment': dict(os.environ),\n"
        "        'session': os.getsid(0)}\n"
        f"with open('{tmp_path}/calls', 'w') as calls: json.dump(call, calls)\n")
    (tmp_path / "xdg-open").chmod(0o755)

    def begin(*arguments, **variables):
        desktop = {"BROWSER": "", "DISPLAY": ":none", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        process = start(HAMLET, *arguments, env=os.environ | desktop | variables,
                        stdout=subprocess.PIPE)
        call = run("cat", tmp_path / "calls").stdout
        return SimpleNamespace(process=process, **json.loads(call))

    return begin


def test_the_desktops_browser_or_a_chosen_one_opens_the_address_apart_from_us(opened_by, tmp_path):
    browser = opened_by(*SHORT)
    assert browser.process.stdout.readline() == f"Watch at {browser.address}\n"
    assert browser.session != os.getsid(browser.process.pid)
    run(HAMLET, *TOWN, "--ticks=20", "--record=short.hamlet", check=True)
    chosen = opened_by("replay", "short.hamlet", "--watch", "--tick=7", DISPLAY="",
                       BROWSER=f"{tmp_path}/xdg-open %s:another")
    assert chosen.address.endswith("/#tick=7")


@pytest.mark.parametrize("given", ["", 'a "b" & c#d+'])
def test_a_token_reaches_the_browser_by_a_private_file_alone(opened_by, given):
    browser = opened_by(*SHORT, HAMLET_TOKEN="for-agents", HAMLET_CONTROL_TOKEN=given)
    file = Path(browser.address.removeprefix("file://"))
    assert file.stat().st_mode & 0o077 == 0
    port, token = re.search(r'url=http://127.0.0.1:(\d+)/#token=([^"]+)', file.read_text()).groups()
    token = unquote(token)
    assert "control" in rights_of(SimpleNamespace(ports={"web": int(port)}), token)
    assert not {token, "for-agents"} & set(browser.environment.values())
    browser.process.terminate()
    browser.process.wait(PATIENCE)
    assert not file.exists()


def test_a_page_of_an_earlier_server_is_refused_and_does_not_start_the_run(watch):
    earlier = json.loads(ask(watch(*SHORT), "/session")[1])["server"]
    server = watch(*SHORT)
    for path in ("/ping?", "/segment?tick=1&", "/transcript?tick=1&agent=1&"):
        assert ask(server, f"{path}server={earlier}")[0] == 409
    with Socket(server, "/events") as page:
        page.send(f"HELLO {{Server {earlier}}}")
        assert "another server" in page.until("refused")
    assert ticks_of(server) == []
