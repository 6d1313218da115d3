"""What a bot perceives in one tick, and its means to answer."""

from __future__ import annotations

from typing import Any, get_args

from .batch import Batch, Body, Event, Item
from .chance import Random
from .chat import ChatKind, addressed, chat_body, lower
from .commands import Act, Command, Commander, Say, command_name, name_of
from .memory import Memory
from .messages import Reply, Welcome
from .proposals import Heard, Proposal, Proposals
from .reporter import Reporter
from .space import TICKS_PER_SECOND
from .values import Attributes, to_attributes

DEFAULT_PATIENCE = 5 * TICKS_PER_SECOND


class Turn(Commander):
    """Commands take effect in the next tick, in the order given. One that cannot be done comes
    back as a `failed` event."""

    def __init__(self, welcome: Welcome) -> None:
        self.world = welcome
        """The map as the bot knows it now, the places and the bot's name and seed."""
        self.random = Random(welcome.seed)
        """Seeded by the server. A bot that draws only from it repeats exactly."""
        self.batch = Batch()
        self.heard: list[Heard] = []
        """Speech for the bot and speech overheard, without what was lost."""
        self.memory = Memory()
        self.proposals = Proposals()
        self.report = Reporter()
        self.reply = Reply()
        self._explained = 0
        self._next_reason: tuple[str, Attributes] | None = None

    def begin(self, batch: Batch) -> None:
        """For the driver."""
        self.batch = batch
        self.reply = Reply(done=batch.tick)
        self._explained = 0
        self._next_reason = None

    @property
    def tick(self) -> int:
        return self.batch.tick

    @property
    def seconds(self) -> float:
        return self.batch.tick / TICKS_PER_SECOND

    @property
    def me(self) -> Body:
        return self.batch.me

    @property
    def place(self) -> str:
        """The named place that the bot stands in, or nothing."""
        return self.batch.place

    @property
    def moving(self) -> bool:
        return self.batch.moving

    @property
    def agents(self) -> list[Body]:
        return self.batch.agents

    @property
    def items(self) -> list[Item]:
        return self.batch.items

    @property
    def carried(self) -> list[Item]:
        return self.batch.carried

    @property
    def events(self) -> list[Event]:
        return self.batch.events

    @property
    def percepts(self) -> Attributes:
        return self.batch.percepts

    def sees(self, name: str) -> Body | None:
        return next((body for body in self.agents if lower(body.name) == lower(name)), None)

    def send(self, command: Command) -> None:
        if not isinstance(command, get_args(Command)):
            raise TypeError(f"expected a command, such as hamlet.Stop(), not {command!r}")
        self.reply.commands.append(command)
        if self._next_reason is not None:
            self._explain(*self._next_reason)

    def because(self, text: str, **grounds: Any) -> None:
        """Tells `hamlet why` the reason for the commands given since the last reason. If there are
        none, it is for those that follow in this turn. A ground such as `message=heard.id` lets
        `why` follow it further."""
        if self._explained < len(self.reply.commands):
            self._explain(text, to_attributes(grounds))
        else:
            self._next_reason = text, to_attributes(grounds)

    def _explain(self, text: str, grounds: Attributes) -> None:
        for command in self.reply.commands[self._explained:]:
            detail = command.text if isinstance(command, Say) else \
                command.name if isinstance(command, Act) else ""
            self.report.reason(command_name(command), detail, text, grounds)
        self._explained = len(self.reply.commands)

    def say_to(self, agent: str | Body, text: str) -> None:
        self.say(addressed(name_of(agent), text))

    def perform(self, agent: str | Body, action: str) -> None:
        """Says `To:name, ACTION X`."""
        self.say_to(agent, chat_body(ChatKind.ACTION, action))

    def propose(self, agent: str | Body, subject: str, patience: int = DEFAULT_PATIENCE) -> bool:
        """The proposal shows up in proposals.settled within `patience` ticks. Says nothing, and
        returns False, if the same one is still open."""
        if not self.proposals.open(Proposal(name_of(agent), lower(subject), self.tick + patience)):
            return False
        self.say_to(agent, chat_body(ChatKind.PROPOSAL, subject))
        return True

    def accept(self, proposal: Heard) -> None:
        self.say_to(proposal.speaker, chat_body(ChatKind.ACCEPTED, proposal.chat.subject))

    def reject(self, proposal: Heard) -> None:
        self.say_to(proposal.speaker, chat_body(ChatKind.REJECTED, proposal.chat.subject))
