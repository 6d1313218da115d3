"""The JavaScript client in Node, against the real server and against the Python SDK."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from harness import HAMLET, LOCKSTEP, PATIENCE, ROOT, SDKS, await_log, run, serve

HERE = Path(__file__).parent


@pytest.fixture
def write_bot(tmp_path):
    """Gives the command that starts a lone file with that text."""
    def write(text, name="bot.js"):
        (tmp_path / name).write_text(f'import * as hamlet from "hamlet-client";\n{text}\n')
        return HAMLET, "bot", tmp_path / name

    return write


def test_it_perceives_does_and_reports_just_what_python_does(tmp_path):
    def recorded(twin):
        casting = [f"--cast={name}='{HAMLET}' bot '{HERE / twin}'" for name in ("Ada", "Bo")]
        done = run(HAMLET, "run", "sandbox", "--ticks=130", "--json", f"--record={twin}.hamlet",
                   "--loss=action=0.1,proposal=0.4,conversation=0.3", *casting, cwd=tmp_path)
        assert done.returncode == 0 and "Ada:" not in done.stderr, done.stderr
        rows = run(HAMLET, "export", f"{twin}.hamlet", cwd=tmp_path).stdout
        return json.loads(done.stdout)["hash"], rows.split("\n")

    (history, rows), (our_history, our_rows) = recorded("twin.py"), recorded("twin.js")
    for word in ("ignored", "rejected", "event.whole", "-9223372036854775808", "feeling", "give"):
        assert any(word in row for row in rows), word
    for ours, theirs in zip(our_rows, rows):
        assert ours == theirs
    assert (our_history, len(our_rows)) == (history, len(rows))


@pytest.mark.parametrize("mistake, words", [
    ("turn.move('kitchen')", "expected a location"),
    ("turn.follow(turn.sees('Nobody'))", "expected an agent"),
    ("turn.pickUp('ball')", "expected an item"),
    ("turn.send('STOP')", "expected a command"),
    ("turn.report.level('mood', 'x', NaN)", "expected a finite number"),
    ("turn.report.note('path', [0.5])", "whole numbers"),
])
def test_a_wrong_argument_names_its_line_and_frees_the_name(write_bot, mistake, words):
    bot = write_bot(f"hamlet.botMain({{ think(turn) {{ {mistake}; }} }});")
    with serve(*LOCKSTEP) as server:
        done = run(*bot, "--connect", server.url, "--name=Ada")
        assert done.returncode == 1 and words in done.stderr and "bot.js:2" in done.stderr
        assert "Ada left" in server.log


def test_think_is_awaited_and_a_signal_does_not_wait_for_it(write_bot, start):
    bot = write_bot("""hamlet.botMain({ async think(turn) {
      await new Promise(setImmediate);
      turn.say("Hello");
      if (turn.tick === 3) await new Promise(() => console.log("stuck"));
    } });""", "bot.mjs")
    with serve(*LOCKSTEP, "--wait-for=2", "--set=senses.hearing=global") as server:
        ada = start(*bot, "--connect", server.url, "--name=Ada", stdout=subprocess.PIPE)
        start(*SDKS["cpp"], "--connect", server.url)
        assert ada.stdout.readline() == "stuck\n"
        ada.terminate()
        assert ada.wait(PATIENCE) == 128 + signal.SIGTERM
        await_log(server, "Ada left")
        assert server.stop()["messages"]["conversation"]["sent"] >= 2


def test_a_loop_of_ones_own_leaves_when_it_breaks(write_bot):
    bot = write_bot("""
      const errors = [];
      const client = await hamlet.Client.join({ onError: (error) => errors.push(error.code) });
      client.send({ commands: [{ type: "goTo", goal: "kitchen" }, { type: "act", name: "a b" }] });
      for await (const batch of client) {
        if (batch.place === "kitchen") break;
        client.send({ done: batch.tick });
      }
      console.log(client.farewell, errors, await client.receive());""")
    with serve(*LOCKSTEP) as server:
        done = run(*bot, "--connect", server.url)
    assert (done.stdout, done.stderr) == ("you left [ 'bad_value' ] null\n", "")


def test_its_flags_are_those_of_the_other_sdks():
    def flags(sdk):
        shown = run(*SDKS[sdk], "--help", check=True).stdout
        return [line.split()[0] for line in shown.splitlines() if line.startswith("  --")]

    assert flags("js") == flags("cpp") != []
    for flag, words in (("--tokn=sesame", "'--tokn' is no flag"), ("--name", "needs a value"),
                        ("--connect=grpc://127.0.0.1:1", "has no gRPC")):
        done = run(*SDKS["js"], flag)
        assert done.returncode == 2 and words in done.stderr and "sesame" not in done.stderr


def test_the_manual_shows_the_example_as_it_is():
    example = (ROOT / "client/js/examples/greeter.js").read_text()
    assert example in (ROOT / "docs/guides/javascript.md").read_text()
