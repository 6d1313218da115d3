"""Bad networks on purpose, through the whole program."""

import json

from harness import HAMLET, LOCKSTEP, Scripted, run, serve

import hamlet

BAD = ["--loss=0.1", "--set=network={burst=0.1, delay=1, jitter=2, reorder=0.2, duplicate=0.2}",
       '--set=network.partitions.tiff={cut="Anne", from="Bruno", first=50, last=150}']


def test_the_town_has_one_history_on_every_transport_and_it_replays(tmp_path):
    def summary(*arguments):
        done = run(HAMLET, *arguments, "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        whole = json.loads(done.stdout)
        return whole["hash"], whole["messages"]

    town = "run", "town", "--ticks=400"
    bad = summary(*town, *BAD, "--transport=inproc", "--record=bad.hamlet")
    assert bad == summary(*town, *BAD, "--transport=text")
    assert bad == summary(*town, *BAD, "--transport=grpc")
    assert bad == summary("replay", "bad.hamlet", "--verify")
    assert bad[0] != summary(*town, "--loss=0.1", "--transport=inproc")[0]


def heard_by_bo(applies_loss, own_loss=None):
    with serve(*LOCKSTEP, "--wait-for=2", "--ticks=200", *BAD) as server:
        ada = hamlet.Client(server.url, "Ada")
        bo = hamlet.Client(server.grpc_url, "Bo", applies_loss=applies_loss)
        driver = hamlet.BotDriver(Scripted(), bo.welcome, own_loss)
        heard = []
        for batch in ada:
            ada.send(hamlet.Reply(batch.tick, [hamlet.Say(str(batch.tick))]))
            batch = bo.receive()
            bo.send(driver.answer(batch) if applies_loss else hamlet.Reply(batch.tick))
            heard += [(batch.tick, int(speech.text)) for speech in batch.speech]
        assert bo.receive() is None
        return heard


def test_every_kind_of_client_meets_the_same_faults():
    heard = heard_by_bo(applies_loss=False)
    said = [line for _, line in heard]
    assert 100 < len(set(said)) < 190 and len(said) > len(set(said)) and said != sorted(said)
    assert min(tick - line for tick, line in heard) == 2
    assert heard == heard_by_bo(applies_loss=True)


def test_an_agent_may_report_late_and_doubled_speech_as_lost(capsys):
    assert heard_by_bo(applies_loss=True, own_loss=hamlet.parse_loss("1")) == []
    assert capsys.readouterr().err == ""


def test_a_bad_setting_is_named():
    done = run(HAMLET, "serve", "sandbox", "--port=0", "--set=network.dealy=2")
    assert done.returncode == 2 and "did you mean 'delay'" in done.stderr
