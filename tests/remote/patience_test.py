"""Agents that are stopped, slow or gone."""

import os
import signal
import time

from harness import GREETERS, LOCKSTEP, PATIENCE, await_log, both_transports, serve, url_of

import hamlet

PAUSE = 300 if "HAMLET_FULL_TESTS" in os.environ else 0.2


def test_agents_stopped_as_by_a_debugger_go_on_as_if_they_had_not_been(start):
    def history(pause):
        with serve(*LOCKSTEP, "--wait-for=9", "--ticks=20") as server:
            bots = []
            # Of each kind, one is stopped and one waits for it.
            for greeter in GREETERS.values():
                for url in (server.url, server.grpc_url) * 2:
                    bots.append(start(*greeter, "--connect", url))
                    await_log(server, " joined ", len(bots))
            with hamlet.Client(server.url) as usher:
                for batch in usher:
                    stopped = bots[:2] + bots[4:6] if batch.tick == 5 and pause else []
                    for bot in stopped:
                        bot.send_signal(signal.SIGSTOP)
                    usher.send(hamlet.Reply(batch.tick))
                    time.sleep(pause if stopped else 0)
                    for bot in stopped:
                        bot.send_signal(signal.SIGCONT)
            assert [(bot.wait(PATIENCE), bot.stderr.read()) for bot in bots] == [(0, "")] * 8
            return server.wait()

    assert history(PAUSE) == history(0)


@both_transports
def test_an_answer_to_an_old_tick_is_told_and_still_takes_effect(transport):
    errors = []
    with serve("--speed=max", "--deadline=1") as server:
        with hamlet.Client(url_of(server, transport), "Slow", on_error=errors.append) as slow:
            first, _ = slow.receive(), slow.receive()
            slow.send(hamlet.Reply(first.tick, [hamlet.Show({"awake": True})]))
            for batch in slow:
                if batch.me.shown:
                    break
                slow.send(hamlet.Reply(batch.tick))
        assert errors[0].code == "late" and "tick 1 came" in errors[0].text
        assert server.stop()["agents"]["Slow"]["missed_ticks"] >= batch.missed > 0
        assert "Slow answered tick 1 late" in server.log


@both_transports
def test_a_silent_agent_holds_nobody_up_and_its_backlog_is_bounded(transport):
    with serve("--speed=max", "--deadline=1", "--wait-for=1", "--ticks=100") as server:
        ticks = [batch.tick for batch in hamlet.Client(url_of(server, transport), "Mute")]
        summary = server.wait()
    assert ticks == [*range(1, 41), 100]
    assert summary["complete"] and summary["agents"]["Mute"]["missed_ticks"] >= 99


@both_transports
def test_an_agent_that_is_killed_is_not_waited_for(transport, start):
    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=5", "--grace=3600") as server:
        ada = start(*GREETERS["cpp"], "--connect", url_of(server, transport))
        for batch in (bo := hamlet.Client(server.url)):
            ada.kill()
            bo.send(hamlet.Reply(batch.tick))
        assert server.wait()["ticks"] == 5


def test_an_agent_that_is_slow_to_start_gets_the_first_tick():
    with hamlet.LocalServer("run", "town", "--transport=inproc", "--cast=Bruno=remote",
                            "--no-record", "--deadline=1") as server:
        await_log(server, "waiting for Bruno to join")
        with hamlet.Client(server.url, "Bruno", on_error=id) as bruno:
            assert bruno.receive().tick == 1
