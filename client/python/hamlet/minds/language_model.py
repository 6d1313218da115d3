"""The parts of a mind that asks a language model; see docs/reference/language-models.md."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._mind import Mind, text, texts
from .character import Character


@dataclass(frozen=True)
class News:
    """Something that has just happened, as a sentence addressed to the character."""

    text: str
    who: str
    for_me: bool
    is_deed: bool


@dataclass(frozen=True)
class ModelAnswer:
    text: str
    """After a failure, the last unusable answer, if there was one."""
    failure: str
    """Why there is no usable answer. Empty if there is one."""
    fields: dict[str, str]
    """The members that are texts, of a usable answer under a schema."""


def news_of(character: Character) -> list[News]:
    """What was said and done in this turn: at most 12 things, first those for the character."""
    return [News(*each) for each in character._mind("news")]


def describe_turn(character: Character) -> str:
    """Where the character is, whom it sees, its mood, and what it feels for whom."""
    return str(character._mind("describe_turn"))


def quote_speech(words: str) -> str:
    """In quotes, cut to 300 bytes, and with nothing that could end the quotes or the message."""
    return str(Mind("wording")("quote_speech", text(words, "the words")))


def answer_schema(choices: Mapping[str, Iterable[str]], speaks: bool = True) -> dict[str, Any]:
    """The JSON schema of an object with one of each choice's options, after `say` for speech."""
    pairs = [(text(name, "a choice's name"), texts(options, f"the options of {name}"))
             for name, options in choices.items()]
    return dict(json.loads(Mind("wording")("answer_schema", pairs, bool(speaks))))


class LanguageModel:
    """One character's calls, one at a time and on a thread of their own. They are recorded in its
    mind report, and a replay answers them from there."""

    def __init__(self, character: Character, *, url: str | None = None, model: str | None = None,
                 key: str | None = None, most_calls: int | None = None,
                 most_tokens: int | None = None, answer_tokens: int | None = None,
                 timeout: float | None = None, latency: int | None = None) -> None:
        """What is left out comes from HAMLET_MODEL_URL and the rest. `latency` is in ticks.
        Raises InputError if the address, the key or the model's name is wrong."""
        self._mind = character._mind
        self._mind("model.open", {
            "url": url, "model": model, "key": key, "most_calls": most_calls,
            "most_tokens": most_tokens, "answer_tokens": answer_tokens, "timeout": timeout,
            "latency": latency})

    def ask(self, prompt: str, *, system: str = "",
            schema: Mapping[str, Any] | None = None) -> bool:
        """False, and nothing is asked, while it is busy."""
        return bool(self._mind("model.ask", text(system, "the system message"),
                               text(prompt, "the prompt"),
                               "" if schema is None else json.dumps(dict(schema))))

    def answer(self) -> ModelAnswer | None:
        """Call it in each tick. It gives each question's answer once."""
        parts = self._mind("model.answer")
        return ModelAnswer(*parts) if parts else None

    @property
    def busy(self) -> bool:
        return bool(self._mind("model.busy"))
