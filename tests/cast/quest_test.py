"""The world `quest`: its rules, its cast, and what ActAffAct's paper says of them."""

import json
import re
from collections import Counter

import pytest
from harness import HAMLET, ROOT, run, succeed
from runs import rows_of

CAST = ("Hero", "Villain", "Victim", "Mentor")
SEEDS = range(1001, 1101)


def summary_of(folder, *options, world="quest"):
    result = run(HAMLET, "run", world, "--json", "--record=run.hamlet", "--overwrite", *options,
                 cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


@pytest.fixture
def stage(tmp_path):
    """Plays a script as Hero, beside a Victim who stands still. `try` prints why it cannot."""
    def play(body, victim=""):
        (tmp_path / "a.asl").write_text(f"""
            !main. +!main <- {body}.
            +!get(Kind) : item(Id, Kind) <- approach(Id); pick_up(Id).
            +!try(Action) <- Action; .print(done).
            -!try(_)[error_msg(Why)] <- .print(Why).""")
        (tmp_path / "b.asl").write_text(victim)
        result = run(HAMLET, "run", "quest", "--json", "--transport=inproc", "--without=Villain",
                     "--without=Mentor", "--cast=Hero=a.asl", "--cast=Victim=b.asl", cwd=tmp_path)
        said = [line.split(": ")[-1].split("] ")[-1] for line in result.stderr.splitlines()]
        return said, json.loads(result.stdout)["outcome"]
    return play


def test_the_treasure_needs_the_key_and_the_key_the_blocks_in_order(stage):
    said, outcome = stage("""
        ?item(T, treasure); approach(T); !try(pick_up(T)); !try(act(unlock));
        !get(second_block); approach(table); !try(act(stack)); ?carries(B, _); drop(B);
        for (.member(K, [first_block, second_block, third_block])) {
          !get(K); approach(table); act(stack) };
        !get(key); !try(act(unlock)); approach(chest); !try(pick_up(T)); act(unlock);
        !try(pick_up(T))""")
    assert said == ["the chest is locked", "you need the key", "the first_block comes next",
                    "the chest is out of reach", "your hands are full", "done"]
    assert (outcome["puzzle_solved"], outcome["deeds"]) == (True, 4)


def test_the_rope_binds_and_the_sword_frees(stage):
    said, outcome = stage("""
        approach(victim); !try(act(bind, victim)); !get(rope); approach(victim);
        act(bind, victim); !get(sword); approach(victim); ?bound(victim); act(free, victim);
        !try(act(free, victim)); ?item(_, rope)""", victim="""
        +bound(victim) <- go_to(hill). -bound(victim) <- .print(free).
        @x[interpretation] +event(failed, _, _, Why) <- .print(Why).""")
    assert said == ["you need the rope", "you are held", "you are held", "free",
                    "Victim is not bound"]
    assert not outcome["puzzle_solved"]


def test_a_thing_can_be_stolen_or_dropped_at_swordpoint(stage):
    said, _ = stage("""
        approach(victim); !try(act(steal, victim)); !get(flower); approach(victim);
        ?carries(F, _); give(F, victim); act(steal, victim); ?carries(F, flower); give(F, victim);
        !get(sword); approach(victim); act(threaten, victim); ?item(F, flower); .print(fell)""")
    assert said == ["Victim holds nothing", "fell"]


@pytest.mark.parametrize("then, ending", [("act(defuse)", "unhurt"), ("true", "stunned")])
def test_the_bomb_stuns_unless_it_is_defused(stage, then, ending):
    said, _ = stage(f"""
        !get(bomb); act(activate); ?lit(B); !try(pick_up(B)); {then}; .wait(7000);
        if (shows(hero, condition, held)) {{ .print(stunned) }} else {{ .print(unhurt) }}""")
    assert said == ["the fuse is burning", ending]


def test_four_processes_tell_the_same_story_as_one(tmp_path):
    apart = summary_of(tmp_path, "--ticks=240")
    assert len({apart["agents"][name]["pid"] for name in CAST}) == 4
    assert apart["outcome"]["deeds"] > 0
    assert summary_of(tmp_path, "--ticks=240", "--transport=inproc")["hash"] == apart["hash"]
    assert run(HAMLET, "replay", "run.hamlet", "--verify", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("name, shows_it", [("hero", True), ("villain", False)])
def test_standards_decide_whether_distress_is_shown(tmp_path, name, shows_it):
    (tmp_path / "bully.asl").write_text(f"""
        !g. +!g <- .wait(sees({name})); perform({name}, slap).
        +shows({name}, expression, Emotion) <- .print(Emotion).""")
    result = run(HAMLET, "run", "sandbox", "--ticks=20", "--transport=inproc", "--json",
                 f"--cast={name}=quest/{name}.asl", "--cast=bully=bully.asl", cwd=tmp_path)
    assert json.loads(result.stdout)["agents"][name]["emotions"]["distress"] == 1
    assert ("distress" in result.stderr) == shows_it


@pytest.mark.parametrize("switch", ["habituation", "combined_coping", "learning"])
def test_each_switch_changes_the_story(tmp_path, switch):
    usual = summary_of(tmp_path, "--transport=inproc")
    switched = summary_of(tmp_path, "--transport=inproc", f"--set=actaffact.{switch}=true")
    assert switched["hash"] != usual["hash"]


def villain_in_town(folder, seed):
    """How many he wrongs, how many answer in kind, and the worst that anyone feels for him."""
    summary = summary_of(folder, "--transport=inproc", f"--seed={seed}",
                         "--cast=Villain=quest/villain.asl", world="town")
    hostile = [row for row in rows_of(folder / "run.hamlet") if row["type"] == "say"
               and row["text"].split()[-1] in ("INSULT", "SLAP", "LEAVE", "BITE")]
    return (sum(row["from"] == "Villain" for row in hostile),
            sum(row["text"].startswith("To:Villain,") for row in hostile),
            min(summary["agents"][name]["feelings"].get("Villain", 0)
                for name in ("Bruno", "Anne", "Clementine")))


class Survey:
    """The runs that docs/studies/quest.md tells of."""

    def __init__(self, *options):
        self.runs = [json.loads(succeed("run", "quest", "--json", "--no-record", f"--seed={seed}",
                                        "--transport=inproc", *options)) for seed in SEEDS]
        self.felt_by_run = [
            sum((Counter(agent["emotions"]) for agent in one["agents"].values()), Counter())
            for one in self.runs]
        self.felt = sum(self.felt_by_run, Counter())
        self.plots = len({one["outcome"]["plot"] for one in self.runs})

    def total(self, outcome):
        return sum(one["outcome"][outcome] for one in self.runs)

    def means(self, *emotions):
        return ", ".join(mean(self.felt[emotion]) for emotion in emotions)

    def figures(self):
        return [f"{self.total('victim_loves_hero')} runs", f"{self.total('puzzle_solved')} runs",
                f"{self.plots}, of {mean(self.total('deeds'))} deeds",
                self.means("hope", "admiration", "pride", "joy"), self.means("disappointment")]


def mean(total):
    """To a tenth, with halves rounded up."""
    return f"{(20 * total + len(SEEDS)) // (2 * len(SEEDS)) / 10:.1f}"


def assert_the_manual_gives(*figures):
    page = " ".join((ROOT / "docs/studies/quest.md").read_text().split())
    assert [figure for figure in figures if not re.search(f"[ (]{re.escape(figure)}", page)] == []


def test_the_full_cast_makes_drama():
    full = Survey()
    assert all(felt["fear"] and felt["relief"] and felt["anger"] for felt in full.felt_by_run)
    assert full.plots >= 10 and full.total("victim_loves_hero") > 50
    assert_the_manual_gives(*full.figures(), full.means("fear", "relief", "anger"),
                            full.means("reproach", "distress"))


def test_without_villain_all_is_well():
    calm = Survey("--without=Villain")
    assert {name for name, _ in calm.felt.most_common(4)} == {"hope", "admiration", "pride", "joy"}
    assert not {"fear", "relief", "anger", "reproach", "distress"} & set(calm.felt)
    assert_the_manual_gives(*calm.figures())


def test_the_town_reacts_to_villain(tmp_path):
    wrongs, answers, feelings = zip(*(villain_in_town(tmp_path, seed) for seed in SEEDS))
    assert min(wrongs) > 0 and min(answers) > 0 and max(feelings) < -1
    assert_the_manual_gives(f"{mean(sum(wrongs))} times", f"{mean(sum(answers))} times")
