"""AgentSpeak agents whose actions are Python functions; see docs/reference/agentspeak.md."""

from __future__ import annotations

import inspect
import json
import numbers
import operator
import os
import sys
from collections.abc import Iterable
from typing import Any, Callable, NamedTuple, TypeVar, Union

from ..errors import printable
from ._mind import Mind, text

Action = TypeVar("Action", bound=Callable[..., object])


class Failure(Exception):
    """Raise it in an action to fail the plan, which may recover."""


class Atom(str):
    """A name, such as `anne`. It equals its text, but a plain str is an AgentSpeak string."""


class Term:
    """`name(arguments...)`, whose arguments are numbers, texts, atoms, terms or lists. None is a
    variable with no value. Build one to hand an agent text that is not to be read as code."""

    def __init__(self, name: str, *arguments: Any) -> None:
        self.name = text(name, "a term's name")
        self.arguments = arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.name, len(self.arguments)))

    def __repr__(self) -> str:
        return _source(self)


Literal = Union[str, Term]
"""A Term, or AgentSpeak's text for one, such as "at(anne, 3)"."""


class Intention(NamedTuple):
    goals: list[str]
    """From the top-level one inwards, such as "+!deliver(cup)"."""
    state: str


def _source(value: Any) -> str:
    if isinstance(value, Term):
        inside = ",".join(map(_source, value.arguments))
        return f"{value.name}({inside})" if inside else value.name
    if isinstance(value, (list, tuple)):
        return f"[{','.join(map(_source, value))}]"
    if isinstance(value, str) and not isinstance(value, Atom):
        return json.dumps(value, ensure_ascii=False)
    return "_" if value is None else str(value)


def _to_json(value: Any) -> object:
    if isinstance(value, Atom):
        value = Term(value)
    if isinstance(value, Term):
        return {"name": value.name, "arguments": list(map(_to_json, value.arguments))}
    if isinstance(value, (list, tuple)):
        return list(map(_to_json, value))
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    raise TypeError(f"expected a number, a text, an Atom, a Term or a list, not {value!r}")


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        arguments = list(map(_from_json, value["arguments"]))
        return Term(value["name"], *arguments) if arguments else Atom(value["name"])
    if isinstance(value, list):
        return list(map(_from_json, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Plans:
    """An AgentSpeak agent's program, beliefs and goals. Define its actions, and then load it."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def define(self, name: str, function: Callable[..., object]) -> None:
        """An action with the function's parameters. It fails if that returns False or raises
        Failure. Called with one more argument, it gives that what the function returns. Contexts
        and rules may call it too if its name has a dot, as `.score` has."""
        def call(*arguments: Any) -> object:
            try:
                return {"value": _to_json(function(*map(_from_json, arguments)))}
            except Failure as failure:
                return {"failure": str(failure)}

        inputs = [each for each in inspect.signature(function).parameters.values()
                  if each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty]
        self._mind("plans.define", text(name, "an action's name"), len(inputs))
        self._mind.callbacks[f"action {name}"] = call

    def action(self, function: Action) -> Action:
        """A decorator that defines a function under its own name."""
        self.define(function.__name__, function)
        return function

    def load(self, program: str | os.PathLike[str]) -> None:
        """Adds a program: its text, or its file as a Path or a name that ends in `.asl`."""
        given = text(os.fspath(program), "a program")
        is_file = not isinstance(program, str) or (given.endswith(".asl") and "\n" not in given)
        self._mind("plans.load", given, is_file)

    def believe(self, belief: Literal) -> None:
        self._mind("plans.believe", _to_json(belief))

    def forget(self, pattern: Literal) -> None:
        """Removes every belief that matches."""
        self._mind("plans.forget", _to_json(pattern))

    def notice(self, event: Literal) -> None:
        """The event `+event`, for what happens and does not last."""
        self._mind("plans.notice", _to_json(event))

    def achieve(self, goal: Literal) -> None:
        """As `!!goal`."""
        self._mind("plans.achieve", _to_json(goal))

    def believes(self, query: Literal) -> bool:
        return bool(self._mind("plans.believes", _to_json(query)))

    def answers(self, query: str) -> list[dict[str, Any]]:
        """The values of the query's variables, for each of its answers."""
        return [{name: _from_json(value) for name, value in answer.items()}
                for answer in self._mind("plans.answers", text(query, "the query"))]

    @property
    def beliefs(self) -> list[Term | Atom]:
        """Without their annotations."""
        return list(map(_from_json, self._mind("plans.beliefs")))

    @property
    def intentions(self) -> list[Intention]:
        return [Intention(*fields) for fields in self._mind("plans.intentions")]


class Agent(Plans):
    """An agent with no world. You give it time, percepts and cycles."""

    def __init__(self, name: str = "agent", seed: int = 1) -> None:
        super().__init__(Mind("plans", name=text(name, "the name"),
                              seed=operator.index(seed) % 2**64))
        self._mind.callbacks.update({
            "print": lambda line: print(printable(f"[{name}] {line}")),
            "warn": lambda line: print(printable(f"[{name}] {line}"), file=sys.stderr)})

    def perceive(self, percepts: Iterable[Literal]) -> None:
        """Replaces all percepts. The changes are events."""
        if isinstance(percepts, str):
            raise TypeError(f"expected a list of percepts; write [{percepts!r}]")
        self._mind("plans.perceive", list(map(_to_json, percepts)))

    def run(self, most: int = 100_000) -> int:
        """Reasons until it has nothing to do, or for `most` cycles. Returns how many there were."""
        return int(self._mind("plans.run", operator.index(most)))

    def pass_time(self, seconds: float) -> None:
        """Moves its clock on, for `.wait` and the like."""
        self._mind("plans.pass", float(seconds))
