"""The proposals that a bot has made, and what became of them."""

from __future__ import annotations

import enum
from dataclasses import dataclass

from .chat import Chat, ChatKind, lower


@dataclass(frozen=True)
class Heard:
    """A line of speech that reached a bot."""

    speaker: str
    text: str
    """As it was sent."""
    chat: Chat
    for_me: bool
    """False if it was only overheard."""
    id: int = 0


class Answer(enum.Enum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Proposal:
    to: str
    subject: str
    expires: int


@dataclass(frozen=True)
class SettledProposal:
    to: str
    subject: str
    answer: Answer


class Proposals:
    """Each settles exactly once: a lost question and a lost answer both end as ignored."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, str], Proposal] = {}
        self.settled: list[SettledProposal] = []
        """Those that this tick settled."""

    @property
    def pending(self) -> list[Proposal]:
        return list(self._open.values())

    def open(self, proposal: Proposal) -> bool:
        """False if the same proposal to the same agent is still open."""
        key = lower(proposal.to), lower(proposal.subject)
        return self._open.setdefault(key, proposal) is proposal

    def update(self, now: int, heard: list[Heard]) -> None:
        self.settled = []
        for line in heard:
            chat = line.chat
            answers = line.for_me and chat.kind in (ChatKind.ACCEPTED, ChatKind.REJECTED)
            if answers and (key := (lower(line.speaker), chat.subject)) in self._open:
                del self._open[key]
                answer = Answer(chat.kind.value)
                self.settled.append(SettledProposal(line.speaker, chat.subject, answer))
        for key, proposal in list(self._open.items()):
            if proposal.expires <= now:
                del self._open[key]
                self.settled.append(SettledProposal(proposal.to, proposal.subject, Answer.IGNORED))
