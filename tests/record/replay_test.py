"""replay, export and diff, as a user runs them."""

import csv
import io
import json
import os
import shlex
import signal
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from harness import GREETERS, HAMLET, LOCKSTEP, Raw, Scripted, both_transports, run, serve, succeed
from make_sample import facts_of

import hamlet

HERE = Path(__file__).parent
TOWN = ("town", "--transport=inproc", "--ticks=600", "--loss=0.2")
BAD_NETWORK = ("--set=network.delay=3", "--set=network.jitter=4", "--set=network.duplicate=0.2")
GREETER = shlex.join(GREETERS["python"])

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def answer(*arguments, status=0):
    done = run(HAMLET, *arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def record(path, *arguments):
    answer("run", *arguments, "--record", path)
    return path


def fork(path, tick, *arguments):
    return Path(answer("replay", path, "--fork", tick, *arguments)["recording"])


def rows(path, table="events", **wanted):
    every = map(json.loads, succeed("export", path, "--table", table).splitlines())
    return [row for row in every if all(row.get(key) == value for key, value in wanted.items())]


def csv_rows(path, table):
    out = subprocess.check_output([HAMLET, "export", path, "--format=csv", "--table", table])
    return list(csv.DictReader(io.StringIO(out.decode(), newline=""), strict=True))


def heads(data):
    """(offset, kind, first tick, keyframe, ticks, end); see docs/internals/recording-format.md."""
    assert data[:12] == b"\x89HAMLET\r\n\x1a\x01\x00"
    at = 12
    while at < len(data):
        marker, *fields, size, body_sum, head_sum = struct.unpack_from("<4sIQQIIII", data, at)
        assert marker == b"\xffHBK"
        assert head_sum == zlib.crc32(data[at:at + 36] + struct.pack("<Q", at))
        assert body_sum == zlib.crc32(data[at + 40:at + 40 + size])
        yield at, *fields, at + 40 + size
        at += 40 + size


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return record(tmp_path_factory.mktemp("town") / "town.hamlet", *TOWN)


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """The town with a guest, Ada, on a bad network."""
    return record(tmp_path_factory.mktemp("visit") / "visit.hamlet", "town", "--transport=inproc",
                  "--ticks=80", "--loss=0.2", *BAD_NETWORK, f"--cast=Ada={GREETER}")


@pytest.mark.parametrize("sample", sorted(HERE.glob("format-*.hamlet")))
def test_each_format_version_stays_readable(sample):
    def holds(found, kept):
        if not isinstance(kept, dict):
            return found == kept
        return all(holds(found.get(key), value) for key, value in kept.items())

    found = facts_of(sample)
    assert holds(found, json.loads(sample.with_suffix(".json").read_text())), found


def test_todays_format_version_has_a_sample(town):
    assert (HERE / f"format-{town.read_bytes()[10]}.hamlet").exists()


def test_a_whole_town_run_is_small_and_laid_out_as_documented():
    data = Path(record("whole.hamlet", "town", "--transport=inproc")).read_bytes()
    assert len(data) < 250_000
    next_tick, latest_keyframe, kinds = 1, 0, []
    for offset, kind, first_tick, keyframe, ticks, _ in heads(data):
        latest_keyframe = offset if kind == 4 else latest_keyframe
        assert (first_tick, keyframe) == (next_tick, latest_keyframe)
        next_tick += ticks
        kinds.append(kind)
    assert (kinds[0], set(kinds[1:-1]), kinds[-1], next_tick) == (1, {2, 4}, 3, 2401)


def test_replay_tells_the_story_that_the_run_told():
    told = succeed("run", *TOWN, "--record=a.hamlet")
    assert succeed("replay", "a.hamlet") + "Recorded in a.hamlet\n" == told
    piped = subprocess.check_output([HAMLET, "replay", "/dev/stdin", "--json"],
                                    input=Path("a.hamlet").read_bytes())
    assert json.loads(piped)["ticks"] == 600


def test_a_cut_file_is_incomplete_and_a_damaged_one_fails(town):
    data = bytearray(town.read_bytes())
    offset, _, first_tick, *_ = list(heads(data))[-2]
    Path("cut.hamlet").write_bytes(data[:offset + 50])
    summary = answer("replay", "cut.hamlet", "--verify")
    assert (summary["complete"], summary["ticks"]) == (False, first_tick - 1)
    assert "incomplete" in succeed("replay", "cut.hamlet")
    assert "incomplete" in run(HAMLET, "export", "cut.hamlet").stderr
    assert answer("diff", town, fork("cut.hamlet", first_tick - 1))["same"]
    data[offset + 50] ^= 1
    Path("bad.hamlet").write_bytes(data)
    for command in (["replay"], ["export"], ["diff", town], ["replay", "--fork=590"]):
        done = run(HAMLET, *command, "bad.hamlet")
        assert done.returncode != 0
        assert f"after tick {first_tick - 1}, in the block at byte {offset}" in done.stderr


def test_sigkill_at_real_time_loses_at_most_a_second():
    command = [HAMLET, "serve", "sandbox", "--port=0", "--record=killed.hamlet", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            with Raw(json.loads(server.stdout.readline())["ports"]["bot"]) as ada:
                ada.send("INIT {Name Ada} {Protocol 1}")
                while (seen := int(ada.until("END")["Tick"])) < 7:
                    pass
        finally:
            server.send_signal(signal.SIGKILL)
    summary = answer("replay", "killed.hamlet", "--verify")
    assert not summary["complete"] and summary["ticks"] >= seen - 4


def test_verify_names_the_first_tick_that_differs():
    """Ticks of a faster walker, spliced onto a slower one's, pass every checksum."""
    slow = Path(record("slow.hamlet", *TOWN)).read_bytes()
    fast = fork("slow.hamlet", 240, "--set=speed=400").read_bytes()
    data = slow[:next(head[0] for head in heads(slow) if head[2] == 241)]
    for offset, _, first_tick, *_, end in heads(fast):
        if first_tick > 240:
            head = fast[offset:offset + 36]
            checksum = zlib.crc32(head + struct.pack("<Q", len(data)))
            data += head + struct.pack("<I", checksum) + fast[offset + 40:end]
    Path("spliced.hamlet").write_bytes(data)
    tick = answer("diff", "slow.hamlet", "spliced.hamlet", status=1)["world"]["tick"]
    done = run(HAMLET, "replay", "spliced.hamlet", "--verify")
    assert done.returncode == 1 and tick > 240
    assert f'at tick {tick}, the recording has {{"type":"position"' in done.stderr


@pytest.mark.parametrize("settings", [(), BAD_NETWORK], ids=["plain", "bad_network"])
def test_a_fork_that_changes_nothing_gives_the_same_run(settings):
    original = record("a.hamlet", *TOWN, *settings)
    for tick in (0, 1, 137, 599):
        assert answer("diff", original, fork(original, tick))["same"], tick


@pytest.mark.parametrize("change", ["--seed=2", "--loss=0.9", "--set=speed=200", "--without=Anne",
                                    f"--cast=Bruno={GREETER}", f"--cast=Ada={GREETER}"],
                         ids=["seed", "loss", "setting", "without", "recast", "guest"])
def test_a_branch_keeps_the_past_then_parts_and_verifies(town, change):
    branch = fork(town, 200, change, "--ticks=400")
    assert branch.name == "town-fork200.hamlet"
    comparison = answer("diff", town, branch, status=1)
    assert 200 < comparison["first"]["tick"] <= comparison["world"]["tick"]
    assert answer("replay", branch, "--verify")["ticks"] == 400
    assert "A branch begins after tick 200" in succeed("replay", branch)


def test_the_director_goes_on_from_where_it_was():
    original = record("a.hamlet", "amends", "--transport=inproc", "--ticks=600")
    cued = {row["tick"] for row in rows(original, type="cue")}
    assert max(cued) > 1
    for tick in (1, max(cued) - 1, max(cued)):
        assert answer("diff", original, fork(original, tick))["same"], tick


def test_a_fork_at_tick_0_is_a_fresh_run(town):
    fresh = record("fresh.hamlet", *TOWN, "--seed=5")
    assert answer("diff", fresh, fork(town, 0, "--seed=5"))["same"]


def test_a_branch_can_be_forked_on_either_side_of_its_fork(town):
    branch = fork(town, 200, "--seed=2", "--loss=0.5", "--set=speed=350")
    for tick in (200, 400):
        assert answer("diff", branch, fork(branch, tick))["same"]
    assert answer("diff", town, fork(branch, 100))["same"]
    assert answer("replay", fork(branch, 400, "--seed=3"), "--verify")["seed"] == 3


def test_a_rebuilt_mind_reports_its_new_personality(town):
    branch = fork(town, 200, "--set=cast.Anne.personality.neuroticism=0.9")
    levels = rows(branch, "minds", agent="Anne", group="personality", name="neuroticism")
    assert (levels[-1]["tick"], levels[-1]["value"]) == (201, 0.9)


def test_a_program_takes_over_the_body_and_a_guest_without_one_leaves(visit):
    kept = fork(visit, 40, f"--cast=ada={GREETER}")
    assert [row["tick"] for row in rows(kept, **{"from": "Ada"}, type="join")] == [1]
    assert max(row["tick"] for row in rows(kept, **{"from": "Ada"}, type="command")) > 41
    left = rows(fork(visit, 40), type="leave")
    assert [(row["tick"], row["from"]) for row in left] == [(41, "Ada")]


@pytest.mark.parametrize("arguments, message", [
    (["--fork=601"], "ends at tick 600"),
    (["--fork=600"], "a later --ticks"),
    (["--fork=9", "--set=places.lawn.to=[33,23]"], "too late to change the places"),
    (["--fork=9", "--set=sped=1"], "did you mean"),
    (["--fork=9", "--without=Ane"], "did you mean 'Anne'"),
    (["--fork=9", "--as=Anne"], "--as does not go with --fork"),
    (["--seed=2"], "--seed needs --fork"),
    (["--as=Brunno"], "did you mean 'Bruno'"),
    (["--as=Anne", "--cast=Bruno=true"], "only 'Anne' plays here")])
def test_a_bad_request_is_refused_and_leaves_no_file(town, arguments, message):
    done = run(HAMLET, "replay", town, *arguments)
    assert (done.returncode, os.listdir()) == (2, [])
    assert message in done.stderr


def test_a_branch_overwrites_nothing_unasked_and_never_its_origin(town):
    before = town.read_bytes()
    Path("link.hamlet").symlink_to(town)
    Path("other.hamlet").write_text("precious")
    for target in (["--record=link.hamlet", "--overwrite"], ["--record=other.hamlet"]):
        assert run(HAMLET, "replay", town, "--fork=9", *target).returncode == 2
    assert (town.read_bytes(), Path("other.hamlet").read_text()) == (before, "precious")
    assert fork(town, 590) != fork(town, 590)


@pytest.mark.parametrize("transport", ["text", "grpc"])
def test_the_same_program_sends_the_same_commands(visit, transport):
    result = answer("replay", visit, "--as=ada", f"--cast=Ada={GREETER}", "--transport", transport)
    assert result == {"name": "Ada", "first_tick": 1, "last_tick": 80, "complete": True,
                      "departure": None}


def test_a_program_that_joined_at_a_fork_is_served_from_there(visit):
    branch = fork(visit, 30, "--seed=4", f"--cast=Bruno={GREETER}")
    result = answer("replay", branch, "--as=Bruno", f"--cast=Bruno={GREETER}")
    assert (result["first_tick"], result["departure"]) == (31, None)


def chatter(odd_tick=0):
    def act(turn):
        turn.say("Oops" if turn.tick == odd_tick else f"I heard {len(turn.heard)}")
    return Scripted(act)


@both_transports
def test_as_serves_the_recorded_batches_and_shows_the_first_departure(transport):
    original = chatter()
    with hamlet.LocalServer("run", *TOWN, "--ticks=120", *BAD_NETWORK, "--cast=Ada=remote",
                            "--record", Path("a.hamlet").resolve()) as server:
        hamlet.run_bot(original, server.url, name="Ada")
        server.wait()
    assert any(batch.speech for batch in original.batches)
    changed = chatter(odd_tick=7)
    command = [HAMLET, "replay", "a.hamlet", "--as=Ada", "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            ports = json.loads(server.stdout.readline())["ports"]
            urls = {"grpc": f"grpc://127.0.0.1:{ports['grpc']}",
                    "text": f"gamebots://127.0.0.1:{ports['bot']}"}
            hamlet.run_bot(changed, urls[transport], name="AnyName")
            departure = json.loads(server.stdout.readline())["departure"]
            assert server.wait() == 1
        finally:
            server.kill()
    assert changed.batches == original.batches
    assert departure["tick"] == 7
    assert "Oops" in departure["sent"][0] and "I heard" in departure["recorded"][0]


def test_a_bot_that_quits_early_is_reported(visit):
    quitter = ("import hamlet, sys\n"
               "class Quitter(hamlet.Bot):\n"
               "    def think(self, turn):\n"
               "        if turn.tick == 5: sys.exit(0)\n"
               "hamlet.bot_main(Quitter())")
    done = run(HAMLET, "replay", visit, "--as=Ada",
               "--cast=Ada=" + shlex.join([sys.executable, "-c", quitter]))
    assert done.returncode == 1 and "stopped at tick 5 of 80" in done.stderr
    assert "answer to tick 1 " in done.stdout and "sent now: (nothing)" in done.stdout


def test_diff_shows_a_lost_message_before_the_worlds_part(town):
    sound = record("sound.hamlet", *TOWN[:-1])
    comparison = answer("diff", sound, town, status=1)
    assert list(comparison["setup"]) == ["loss"]
    assert comparison["first"]["tick"] == rows(town, type="lost")[0]["tick"]
    assert "lost" in [row["type"] for row in comparison["first"]["b"]]
    assert f"The worlds part at tick {comparison['world']['tick']}" in run(
        HAMLET, "diff", sound, town).stdout
    shorter = answer("diff", town, fork(town, 100, "--ticks=300"), status=1)
    assert (shorter["ticks"], shorter["world"]) == ([600, 300], None)


def test_diff_names_who_was_left_out(town):
    for other in (record("few.hamlet", *TOWN, "--without=anne", "--ticks=5"),
                  fork(town, 0, "--without=Anne", "--ticks=5"),
                  fork(town, 20, "--without=Anne", "--ticks=25")):
        assert answer("diff", town, other, status=1)["setup"]["without"] == ["(none)", "Anne"]


def handed_over(path, tick, *arguments):
    summary = answer("replay", path, "--fork", tick, *arguments)
    return summary["recording"], [tuple(seat.values()) for seat in summary.get("handovers", [])]


def set_up_of(*paths):
    return json.loads(run(HAMLET, "diff", *paths, "--json").stdout)["setup"]


def test_a_branch_says_whose_seat_changed_hands():
    original = record("a.hamlet", *TOWN, "--ticks=40", f"--cast=bruno=KEY=sesame {GREETER}",
                      f"--cast=Ada={GREETER}")
    for tick in (0, 20):
        branch, seats = handed_over(original, tick)
        assert seats == [("Ada", "greeter.py", "nobody"),
                         ("Bruno", "greeter.py", "the built-in mind")]
        assert set_up_of(original, branch)["--cast Bruno"] == ["greeter.py", "the built-in mind"]
    words = "Bruno's seat passes from greeter.py to the built-in mind"
    assert words in succeed("replay", branch)
    assert words in run(HAMLET, "replay", original, "--fork=0").stderr
    assert handed_over(branch, 30)[1] == []
    assert handed_over(original, 20, f"--cast=Ada={GREETER}", f"--cast=Bruno={GREETER}")[1] == [
        ("Bruno", "greeter.py", "greeter.py under another command")]


def test_a_recording_that_does_not_list_its_players_shows_them_by_their_commands():
    """Release 0.1.0 made it, of the town with the greeter as Bruno."""
    original = HERE / "recast-0.1.0.hamlet"
    for arguments in ([0], [20], [20, "--set=cast.Anne.personality.neuroticism=0.9"]):
        branch, seats = handed_over(original, *arguments)
        assert seats == [("Bruno", "another mind", "the built-in mind")]
        assert set_up_of(original, branch)["--cast Bruno"] == ["another mind", "the built-in mind"]
    for world in ("town", "amends", "gather", "school"):
        assert handed_over(HERE / f"../release/0.1.0/recordings/{world}.hamlet", 9,
                           "--ticks=10")[1] == []


def test_diff_lists_all_that_a_branch_changed(town):
    branch = fork(town, 20, "--seed=2", "--loss=0", "--set=speed=350", "--without=Anne",
                  f"--cast=Bruno={GREETER}", "--ticks=40")
    assert set(set_up_of(town, branch)) == {"seed", "loss", "--set speed", "without",
                                            "--cast Bruno", "time limit", "forked after tick"}
    assert set_up_of(town, fork(branch, 30, "--seed=1"))["seed up to tick 30"] == ["1", "2"]


def play_lines(script, *arguments):
    """Records Ada and Bo, each saying the lines that the script gives it for each tick."""
    path = Path("lines.hamlet").resolve()
    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=6", "--record", path, *arguments) as server:
        bots = {name: Raw(server.ports["bot"]) for name in ("Ada", "Bo")}
        for name, bot in bots.items():
            bot.send(f"INIT {{Name {name}}} {{Protocol 1}}")
        for tick in range(1, 7):
            for name, bot in bots.items():
                bot.until("END")
                for text in script.get((tick, name), []):
                    text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
                    bot.send(f"MESSAGE {{Text {text}}}")
                bot.send(f"DONE {{Tick {tick}}}")
        for bot in bots.values():
            bot.close()
        server.wait()
    return path


def test_users_text_stays_text():
    plain = ['a,"b"\r\nc', "žluťoučký 😀", "'tis", "007", "back\\slash"]
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "'=1"]
    path = play_lines({(1, "Ada"): plain + formulas})
    assert [row["text"] for row in rows(path, type="say")] == plain + formulas
    said = [row["text"] for row in csv_rows(path, "events") if row["type"] == "say"]
    assert said == plain + ["'" + text for text in formulas]
    assert succeed("export", path, "--format=csv", "--bom").startswith("\ufefftick,type,")


@pytest.mark.parametrize("loss, fate", [("0", "heard"), ("1", "lost")])
def test_proposals_are_matched_with_their_answers(loss, fate):
    path = play_lines({(1, "Ada"): ["To:bo, making proposal cinema", "To:Cy, making proposal tea"],
                       (2, "Bo"): ["To:Ada, proposal dance accepted", "making proposal park"],
                       (3, "Bo"): ["To:Ada, proposal cinema rejected"],
                       (4, "Ada"): ["To:Bo, proposal park accepted"]}, "--loss", loss)
    columns = "tick from to subject delivery answer answer_tick answer_delivery".split()
    assert [[row[name] for name in columns] for row in rows(path, "proposals")] == [
        [2, "Ada", "Bo", "cinema", fate, "rejected", 4, fate],
        [2, "Ada", "Cy", "tea", "out_of_earshot", "none", None, None],
        [3, "Bo", "Ada", "park", fate, "accepted", 5, fate]]


@pytest.mark.parametrize("table", ["minds", "positions", "appraisals", "proposals"])
def test_a_table_is_the_same_in_both_formats_and_is_documented(town, table):
    def cell(value):
        return "" if value is None else str(value)

    lines = rows(town, table)
    assert [{key: cell(value) for key, value in row.items()} for row in lines] == csv_rows(
        town, table)
    manual = (HERE / "../../docs/reference/export.md").read_text()
    section = manual.split(f"## {table}\n")[1].split("\n#")[0]
    assert [name for name in lines[0] if f"`{name}`" not in section] in ([], ["tick", "seconds"])


def test_the_tables_agree_with_the_summary(town):
    agents = answer("replay", town)["agents"]
    assert len(rows(town, "positions")) == 600 * len(agents)
    feelings = rows(town, "minds", agent="Anne", group="feeling")
    assert {row["name"]: row["value"] for row in feelings} == agents["Anne"]["feelings"]
    joys = rows(town, "appraisals", agent="Anne", kind="emotion", name="joy")
    assert len(joys) == agents["Anne"]["emotions"]["joy"]
    assert "Bruno" in {row["cause"] for row in joys}
