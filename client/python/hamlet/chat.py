"""The chat grammar (Bída 2009, section 6.2.2)."""

from __future__ import annotations

import enum
import re
import string
from dataclasses import dataclass
from typing import Iterable, NamedTuple

MOST_SMILIES = 5

_BLANKS = " \t\r\n"
_GAP = f"[{_BLANKS}]*"
_LETTERS = "A-Za-z0-9_\x80-\U0010ffff"
_NAME = f"[{_LETTERS}.-]"
_TO = re.compile(f"{_GAP}[Tt][Oo]{_GAP}:{_GAP}({_NAME}*){_GAP}(,?)")
_NEXT_NAME = re.compile(f"{_GAP}({_NAME}+){_GAP},")
_WORD = re.compile(f"{_GAP}({_NAME}*)")
_LETTER = re.compile(f"[{_LETTERS}]")
_PAIRS = ((":-)", ":-("), (":-*", ">:@"), ("#!", ":-O"))
_SMILEY = re.compile("|".join(re.escape(face) for pair in _PAIRS for face in pair), re.IGNORECASE)
_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_TO_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def lower(text: str) -> str:
    """Letter case is folded for ASCII alone, as on the server."""
    return text.translate(_TO_LOWER)


def upper(text: str) -> str:
    return text.translate(_TO_UPPER)


class ChatKind(enum.Enum):
    TALK = "talk"
    ACTION = "action"
    PROPOSAL = "proposal"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Smilies(NamedTuple):
    """The balance of each pair of smilies, from -5 to 5."""

    joy: int = 0
    """`:-)` against `:-(`"""
    liking: int = 0
    """`:-*` against `>:@`"""
    anger: int = 0
    """`#!` against `:-O`"""


@dataclass(frozen=True)
class Chat:
    to: tuple[str, ...] | None = None
    """None is everyone; an empty list is no one."""
    kind: ChatKind = ChatKind.TALK
    subject: str = ""
    """An action in upper case, or a proposal in lower case."""
    body: str = ""
    """All that follows the `To:` list."""
    smilies: Smilies = Smilies()
    """Counted in talk alone."""

    def is_for(self, name: str) -> bool:
        return self.to is None or lower(name) in map(lower, self.to)


def _split_addressees(text: str) -> tuple[tuple[str, ...] | None, str]:
    found = _TO.match(text)
    if not found:
        return None, text
    names = [found[1]] if found[1] else []
    end = found.end()
    listing = bool(names and found[2])
    while listing and (another := _NEXT_NAME.match(text, end)):
        names.append(another[1])
        end = another.end()
    return tuple(names), text[end:]


def _take_word(text: str) -> tuple[str, str]:
    """A name in lower case, without the full stop that ends a sentence, and what follows."""
    found = _WORD.match(text)
    assert found
    return lower(found[1].rstrip(".")), text[found.end():]


def _read_phrase(body: str) -> tuple[ChatKind, str, str]:
    keyword, rest = _take_word(body)
    second, rest = _take_word(rest)
    if keyword == "action":
        return ChatKind.ACTION, upper(second), rest
    third, rest = _take_word(rest)
    if (keyword, second) == ("making", "proposal"):
        return ChatKind.PROPOSAL, third, rest
    if keyword == "proposal" and third in ("accepted", "rejected"):
        return ChatKind(third), second, rest
    return ChatKind.TALK, "", body


def _clamp(balance: int) -> int:
    return max(-MOST_SMILIES, min(MOST_SMILIES, balance))


def parse_chat(text: str) -> Chat:
    """Never fails: what is not an action, a proposal or an answer is talk."""
    to, body = _split_addressees(text)
    body = body.strip(_BLANKS)
    kind, subject, rest = _read_phrase(body)
    if subject and not _LETTER.search(_SMILEY.sub("", rest)):
        return Chat(to, kind, subject, body)
    faces = [upper(face) for face in _SMILEY.findall(body)]
    balances = (_clamp(faces.count(plus) - faces.count(minus)) for plus, minus in _PAIRS)
    return Chat(to, ChatKind.TALK, "", body, Smilies(*balances))


def addressed(to: str | Iterable[str], body: str) -> str:
    """The line that says `body` to one name or several."""
    return f"To:{to if isinstance(to, str) else ','.join(to)}, {body}"


def chat_body(kind: ChatKind, subject: str) -> str:
    """The body of an action, a proposal or an answer; for talk, the subject as it is."""
    if kind is ChatKind.TALK:
        return subject
    if kind is ChatKind.ACTION:
        return f"ACTION {upper(subject)}"
    if kind is ChatKind.PROPOSAL:
        return f"making proposal {lower(subject)}"
    return f"proposal {lower(subject)} {kind.value}"


def smilies_text(smilies: Smilies) -> str:
    """The smilies that make that balance, each after a blank."""
    return "".join(f" {plus if balance > 0 else minus}" * abs(_clamp(balance))
                   for balance, (plus, minus) in zip(smilies, _PAIRS))
