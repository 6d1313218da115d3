"""The models of mind, from Python."""

import gc
import weakref

import pytest

import hamlet
from hamlet.minds import (Agent, Alma, Atom, Element, Failure, Focus, Goal, Learner, Pad,
                          Personality, Simplex, Term)


def test_alma_feels_and_forgets():
    alma = Alma(Personality(), emotion_decay_ms=5000)
    felt = alma.appraise("Anne", desirability=-0.8, praiseworthiness=-0.8, agency="other")
    assert list(felt) == ["anger"] and alma.dominant.emotion == "anger"
    assert alma.intensity("anger", towards="Anne") == felt["anger"] == pytest.approx(0.8)
    assert alma.intensity("anger", towards="Bruno") == 0
    alma.step(4)
    assert alma.mood.pleasure < 0 and alma.mood_words[1] == "Hostile"
    alma.step(5000 // alma.step_ms)
    assert alma.dominant is None
    alma.set(openness=0.5, pad={"joy": Pad(0.1, 0.2, 0.3)})
    assert alma.personality == Personality(openness=0.5)


def test_simplex_derives_emotions_from_goals():
    simplex = Simplex(goals={"exam": 1, "rest": Goal(0.3, 0.9)})
    assert simplex.goals == {"exam": (1, 0.5), "rest": (0.3, 0.9)}
    assert list(simplex.experience("result", mine={"exam": 0.4}, likelihood=0.6)) == ["hope"]
    assert list(simplex.prospects) == ["result"]
    assert "disappointment" in simplex.experience("result", mine={"exam": -0.4})
    assert "gratitude" in simplex.experience("help", "Anne", mine={"exam": 0.5}, agency="other")
    assert simplex.relationship("Anne").pleasure > 0
    assert "pity" in simplex.experience("flop", others={"Anne": {"exam": -1}})


def test_stress_narrows_the_focus():
    focus = Focus([1, 0], limit=10, share=1)
    seen = [Element(i, i / 100, [i % 2]) for i in range(100)]
    assert [each.id for each in focus.attend(seen)] == list(range(80, 100, 2))
    panic = Pad(-1, 1, -1)
    assert focus.stress(panic) == 1 and len(focus.attend(seen, panic)) == focus.limit(panic) < 10
    assert focus.interests(panic) == [1, 0]


def test_the_learner_learns_and_can_be_saved():
    learner = Learner(["Fun"], seed=3)
    for _ in range(30):
        plan = learner.choose("Bored", ["read", "play"])
        learner.learn("Bored", plan, learner.evaluate({"fun": 1 if plan == "play" else -1}, [plan]))
    assert learner.preferences("bored")["play"] == 9 and learner.opinion("play") == 1
    assert learner.expressed == learner.positive == 1
    learner.step()
    assert learner.positive < 1
    assert Learner(["fun"], learned=learner.save()).preferences("Bored") == \
        learner.preferences("Bored")


def test_terms_cross_both_ways(capsys):
    agent, seen = Agent("ada"), []
    agent.define("see", lambda value: seen.append(value))
    agent.define(".echo", lambda value: value)
    agent.load('!g. +!g : .echo(f(a, "b", [1, 2.5], ~c), X) <- see(X); see(_); .print(X).')
    agent.run()
    assert seen == [Term("f", "a", "b", [1, 2.5], "~c"), None]
    assert [type(each) for each in seen[0].arguments[:2]] == [Atom, str]
    assert capsys.readouterr().out == f"[ada] {seen[0]}\n"
    words = 'x"). evil("'
    agent.believe(Term("said", words))
    assert agent.beliefs == [Term("said", words)]
    assert agent.answers("said(W) & N = 1 + 1") == [{"W": words, "N": 2}]


def test_percepts_time_and_failure(tmp_path):
    agent = Agent()

    @agent.action
    def buy(thing):
        if thing == "gold":
            raise Failure("too dear")
        agent.believe(Term("has", thing))
        return agent.believes("hungry") and thing != "air"

    (tmp_path / "a.asl").write_text("""
        +hungry <- .wait(2000); !get(gold); !get(air); !get(beans).
        +!get(T) <- buy(T).
        -!get(T)[error_msg(M)] <- +failed(T, M).""")
    agent.load(tmp_path / "a.asl")
    agent.perceive(["hungry"])
    agent.run()
    assert agent.intentions == [(["+hungry"], "waiting")]
    agent.pass_time(2)
    agent.run()
    assert {each["T"] for each in agent.answers("failed(T, _)")} == {"gold", "air"}
    assert "too dear" in agent.answers("failed(gold, M)")[0]["M"] and agent.believes("has(beans)")
    agent.forget("has(_)")
    assert not agent.believes("has(_)")


@pytest.mark.parametrize("name, action, error", [
    ("act", lambda agent: {}["key"], KeyError),
    ("act", lambda agent: object(), TypeError),
    ("act", lambda agent: agent.run(), hamlet.WrongTime),
    ("act", lambda agent: agent.define("act", lambda: None), hamlet.WrongTime),
    (".act", lambda agent: agent.forget("b"), hamlet.WrongTime)])
def test_an_exception_in_an_action_comes_back_and_ends_the_agent(name, action, error):
    agent = Agent()
    agent.define(name, lambda: action(agent))
    agent.load(f"b. !g. +!g <- {name}.")
    with pytest.raises(error):
        agent.run()
    with pytest.raises(hamlet.WrongTime, match="make a new one"):
        agent.run()


def test_an_agent_that_its_actions_refer_to_is_freed():
    def make():
        agent = Agent()
        agent.define("act", lambda: agent)
        return weakref.ref(agent._mind)

    mind = make()
    gc.collect()
    assert mind() is None


@pytest.mark.parametrize("call, words", [
    (lambda: Alma(Personality(openness=2)), "personality"),
    (lambda: Alma(influense=1), "influence"),
    (lambda: Alma().appraise(desirability=float("nan")), "desirability"),
    (lambda: Alma().appraise(agency="fate"), "agency"),
    (lambda: Alma().intensity("angr"), "anger"),
    (lambda: Alma().step(-1), "steps"),
    (lambda: Simplex(goals={"exam": 1}).experience("a", mine={"exan": 1}), "exam"),
    (lambda: Focus([]), "aspects"),
    (lambda: Focus([1], limit=-1), "limit"),
    (lambda: Focus([1]).attend([Element(-1, 0)]), "id"),
    (lambda: Focus([1]).attend([Element(1, 0, [1])]), "aspect"),
    (lambda: Focus([1]).limit(Pad(9)), "mood"),
    (lambda: Learner([]), "measured"),
    (lambda: Learner(["fun"], patience=0), "patience"),
    (lambda: Learner(["fun"], learned={"positive": "?"}), "positive"),
    (lambda: Learner(["fun"]).choose("bored", []), "no plan"),
    (lambda: Learner(["fun"]).evaluate({"fan": 1}), "fun"),
    (lambda: Agent().load("+!g <- "), "program.asl:1"),
    (lambda: Agent().load("missing.asl"), "missing.asl"),
    (lambda: Agent().believe("3"), "literal"),
    (lambda: Agent().perceive(["at(X)"]), "variable"),
    (lambda: Agent().pass_time(-1), "time"),
])
def test_bad_values_raise(call, words):
    with pytest.raises(hamlet.InputError, match=words):
        call()
