"""An agent learns only what it perceives, and its token opens nothing else."""

import itertools
import json

import grpc
import pytest
import rough
from harness import LOCKSTEP, Raw, serve
from rough import Stream, dial, encoded, read_until
from web_port import Page, Socket, ask, rights_of

import hamlet
from hamlet.commands import Act, Follow, Give, PickUp, Say, Show, TurnTo
from hamlet.messages import Report

TOKENS = ("--token=for-class", "--control-token=for-teacher")
TWO_ROOMS = """
map = "map.txt"
[senses]
hearing = "sight"
[cast.Seeker]
mind = "idle.asl"
start = [1, 1]
[cast.Hider]
mind = "idle.asl"
start = [3, 1]
[[items]]
kind = "key"
at = [3, 1]
[[items]]
kind = "coin"
at = [1, 1]
"""


@pytest.fixture
def two_rooms(tmp_path):
    (tmp_path / "map.txt").write_text("#####\n#.#.#\n#.#.#\n#.#.#\n#...#\n#####\n")
    (tmp_path / "idle.asl").write_text("idle.")
    (tmp_path / "world.toml").write_text(TWO_ROOMS)
    return tmp_path


def test_batches_are_the_same_whether_or_not_someone_is_behind_the_wall(two_rooms):
    prying = [PickUp(2), PickUp(1), Follow("Hider"), TurnTo("Hider"), Give(2, "Hider"),
              Act("wave", "Hider"), Say("To:Hider, are you there?")]
    secrets = [PickUp(1), Say("To:Seeker, psst"), Show({"hat": "red"}), Act("dance")]
    report = Report(notes={"plan": "hide"})

    def seekers_batches(*names):
        with serve(*LOCKSTEP, f"--wait-for={len(names)}", world=two_rooms) as server:
            agents = [hamlet.Client(server.url, name) for name in names]
            seen = []
            for tick in range(1, 6):
                seen.append([agent.receive() for agent in agents][0])
                if tick == 4 and len(agents) > 1:
                    agents.pop().close()
                for agent, commands in zip(agents, (prying, secrets)):
                    agent.send(hamlet.Reply(tick, commands, report))
            agents[0].close()
            return seen

    alone = seekers_batches("Seeker")
    assert sum(event.kind == "failed" for event in alone[2].events) >= 5
    assert seekers_batches("Seeker", "Hider") == alone


def test_nor_does_the_classic_dialect_tell_of_them_in_a_story(two_rooms):
    with serve("--speed=20", "--wait-for=1", world=two_rooms) as server:
        with dial(server, "bot") as classic:
            told = b""
            for words in (b"READY\r\nINIT {Name Seeker}\r\n", b""):
                with hamlet.Client(server.url, "Hider") as hider:
                    hider.receive()
                    classic.sendall(words + b"GETPLRS\r\nPING\r\n")
                    told += read_until(classic, b"PONG")
                    told += read_until(classic, b"END")
                left_in = rough.metric(server, "tick_seconds_count")
                rough.eventually(lambda: rough.metric(server, "tick_seconds_count") > left_in)
            server.stop()
            told += read_until(classic)
    assert told.count(b"EPLR") == 3 and b"Hider" not in told


def shown_to_a_player(world, seed, hider_lines):
    """Every byte about the session that the agents' token gets from the web port, by kind."""
    with serve(*TOKENS, "--wait-for=1", "--speed=100", f"--seed={seed}", world=world) as server, \
            Raw(server.ports["control"]) as control, Raw(server.ports["bot"]) as hider:
        control.send("INIT {Token for-teacher}", "PAUSE")
        control.until("OK"), control.until("OK")
        with Page(server, "for-class") as page:
            page.do("INIT {Name Seeker} {Protocol 1}")
            for own, hidden in zip(["PICK {Id 2}", "MESSAGE {Text To:Hider, hello}",
                                    "NOTE {@plan seek}", "STOP"], hider_lines):
                page.do(own)
                hider.send(hidden, "PING")
                hider.until("PONG")
                control.send("STEP")
                control.until("STEPPED")
            for path in ("/segment?tick=1", "/transcript?tick=1&agent=1", "/metrics"):
                assert ask(server, path, token="for-class")[0] == 401
            shown = {"session": [json.loads(ask(server, "/session", token="for-class")[1])]}
            del shown["session"][0]["server"]  # The id of the process is random.
            server.stop()
            for kind, data in page.events():
                shown.setdefault(kind, []).append(data)
    return shown


def test_a_players_page_is_sent_the_same_whether_or_not_someone_is_behind_the_wall(two_rooms):
    alone = shown_to_a_player(two_rooms, 1, ["PING"] * 4)
    with open(two_rooms / "world.toml", "a") as world:
        world.write('[story]\nopening = "Hider has the key."\n')
    watched = shown_to_a_player(two_rooms, 2, [
        "INIT {Name Hider} {Protocol 1} {FreeRunning True} {Token for-class}", "PICK {Id 1}",
        "NOTE {@plan hide}", "MESSAGE {Text To:Seeker, psst}"])
    assert "Hider" not in str(watched.pop("status")) and alone.pop("status")[-1]["ended"]
    assert watched == alone and "Hider" not in str(alone["session"])
    _, spoke, noted, _ = ticks = alone["perceived"]
    assert spoke["speech"][0]["body"] == "hello" and spoke["seen"]["carried"][0]["kind"] == "coin"
    assert [tick["reports"][0]["notes"] for tick in ticks if "reports" in tick] == [
        [["plan", "seek"]]]
    assert noted["seen"]["lines"]["batch"].startswith("BEG")


def test_a_players_page_is_not_told_where_an_unseen_speaker_is(two_rooms):
    (two_rooms / "world.toml").write_text(TWO_ROOMS.replace('"sight"', '"global"') + """
[places]
porch = { at = [1, 1] }
den = { at = [3, 1] }
[story]
small_talk = false
places = { porch = "on the porch", den = "in the hideout" }
""")
    shown = shown_to_a_player(two_rooms, 1, [
        "INIT {Name Hider} {Protocol 1} {FreeRunning True} {Token for-class}", "PING",
        "MESSAGE {Text To:Seeker, psst}", "PING"])
    assert [said["told"] for tick in shown["perceived"] for said in tick.get("speech", [])] == [
        'Seeker to Hider on the porch: "hello"', 'Hider to Seeker: "psst"']
    assert "hideout" not in str(shown)


def test_the_agents_token_controls_and_observes_nothing():
    with serve(*TOKENS) as server, rough.open_channel(server) as channel:
        for port, line in itertools.product(["control", "observer"], [
                "INIT {Protocol 1} {Token for-class}", "PAUSE", "INIT {Name Ada}",
                "READY\r\nPAUSE {PauseAll True}\r\nPASSWORD {Password for-class}"]):
            with dial(server, port) as link:
                link.sendall(line.encode() + b"\r\n")
                told = read_until(link)
                assert b"{Code denied}" in told or b"PASSWDWRONG" in told
        for method in [f"Control/{name}" for name in ("List", "Pause", "Resume", "Step", "SetSpeed",
                                                      "Kick", "Intervene", "Watch")
                       ] + ["Observer/Observe"]:
            with pytest.raises(grpc.RpcError) as refusal:
                next(channel.unary_stream(f"/hamlet.v1.{method}")(
                    b"", metadata=[("authorization", "Bearer for-class")]))
            assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED
        with Page(server, "for-class") as page:
            assert page.ask("PAUSE")["code"] == "denied"
        assert ask(server, "/metrics", token="for-class")[0] == 401
        status = rough.message_class("Status").FromString(
            rough.control(channel, "List", token="for-teacher"))
        assert not status.clock.paused


def test_a_private_viewer_is_closed_to_agents():
    with serve(*TOKENS, "--private-viewer", "--allow=127.0.0.1") as server:
        for path in ("/session", "/segment?tick=1", "/transcript?tick=1&agent=1"):
            assert [ask(server, path, token=token)[0]
                    for token in (None, "for-class", "for-teacher")] == [401, 401, 200]
        assert rights_of(server, "for-class") == set()


def answer_to_token(server, token, machine=1):
    with dial(server, "bot", machine) as link:
        link.sendall(f"INIT {{Protocol 1}} {{Token {token}}}\r\nQUIT\r\n".encode())
        return read_until(link).decode()


def guess_until_slowed(attempt):
    return next(count for count in range(2000) if "too many wrong" in attempt(f"guess{count}"))


def test_guesses_are_slowed_on_every_port():
    with serve(*TOKENS) as server, rough.open_channel(server) as channel:
        def by_grpc(token):
            with pytest.raises(grpc.RpcError) as refusal:
                rough.control(channel, "List", token="grpc" + token)
            return refusal.value.details()

        def by_stream(token):
            with Stream(channel) as stream:
                stream.send(encoded(join={"token": "stream" + token}))
                return stream.until("error").text

        def by_control_port(token):
            with dial(server, "control") as link:
                link.sendall(f"INIT {{Token port{token}}}\r\n".encode())
                return read_until(link).decode()

        def by_page(token):
            with Page(server, "page" + token) as page:
                return page.greeting["text"]

        def by_websocket(token):
            with Socket(server, "/agent") as agent:
                agent.send(f"INIT {{Protocol 1}} {{Token socket{token}}}")
                return agent.until("ERR")

        assert guess_until_slowed(lambda token: answer_to_token(server, token)) >= 20
        assert guess_until_slowed(by_grpc) >= 20
        for attempt in (by_stream, by_control_port, by_page, by_websocket,
                        lambda t: ask(server, "/metrics", token=t)[1]):
            guess_until_slowed(attempt)
        assert "INITED" in answer_to_token(server, "for-class", machine=2)
        rough.eventually(lambda: "INITED" in answer_to_token(server, "for-class"))


def test_a_guesser_learns_nothing_while_it_is_slowed_and_costs_nobody_a_seat():
    with serve(*TOKENS) as server, Raw(server.ports["bot"]) as ada:
        ada.send("INIT {Name Ada} {Protocol 1} {Resumable True} {Token for-class}")
        secret = ada.until("INITED")["Secret"]

        def is_slowed_with_the_right_token():
            answer_to_token(server, f"guess{next(numbers)}")
            return "too many wrong" in answer_to_token(server, "for-class")

        numbers = itertools.count()
        rough.eventually(is_slowed_with_the_right_token)
        with Raw(server.ports["bot"]) as again:
            again.send(f"INIT {{Name Ada}} {{Protocol 1}} {{Secret {secret}}} {{Token for-class}}")
            assert again.until("INITED")["Name"] == "Ada"


@pytest.mark.parametrize("token, guesses", [("short", ["typo"] * 50), ("x" * 32, range(50))],
                         ids=["the same typo", "a long token"])
def test_nobody_is_slowed_for_nothing(token, guesses):
    with serve(f"--token={token}") as server:
        assert all("is wrong" in answer_to_token(server, guess) for guess in guesses)
        assert "INITED" in answer_to_token(server, token)
