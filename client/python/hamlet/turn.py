"""What a bot perceives in one tick, and its means to answer."""

from __future__ import annotations

import numbers
import operator
from typing import Any, Sequence, get_args

from . import commands
from .chance import Random
from .chat import ChatKind, addressed, chat_body, lower
from .memory import Memory
from .messages import Batch, Body, Event, Item, Reply, Welcome
from .proposals import Heard, Proposal, Proposals
from .reporter import Reporter
from .space import CELL_SIZE, FULL_TURN, TICKS_PER_SECOND, Place, to_vec3
from .values import Attributes, to_attributes

DEFAULT_PATIENCE = 5 * TICKS_PER_SECOND


def _name_of(agent: str | Body) -> str:
    if not isinstance(agent, (str, Body)):
        raise TypeError(f"expected an agent or its name, not {agent!r}")
    return agent if isinstance(agent, str) else agent.name


def _id_of(item: int | Item) -> int:
    if isinstance(item, Item):
        return item.id
    try:
        return operator.index(item)
    except TypeError:
        raise TypeError(f"expected an item, such as turn.items[0], not {item!r}") from None


class Turn:
    """Commands take effect in the next tick, in the order given. One that cannot be done comes
    back as a `failed` event."""

    def __init__(self, welcome: Welcome) -> None:
        self.world = welcome
        """The map, the places and the bot's name and seed."""
        self.random = Random(welcome.seed)
        """Seeded by the server. A bot that takes all its chances from here repeats exactly."""
        self.batch = Batch()
        self.heard: list[Heard] = []
        """Speech for the bot and speech overheard, without what was lost."""
        self.memory = Memory()
        self.proposals = Proposals()
        self.report = Reporter()
        self.reply = Reply()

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

    def send(self, command: commands.Command) -> None:
        if not isinstance(command, get_args(commands.Command)):
            raise TypeError(f"expected a command, such as hamlet.Stop(), not {command!r}")
        self.reply.commands.append(command)

    def move(self, location: Sequence[float]) -> None:
        """Runs in a straight line, sliding along walls."""
        self.send(commands.Move(to_vec3(location)))

    def go_to(self, goal: str | Place | Sequence[float]) -> None:
        """Walks the shortest path to a place, a cell or a location."""
        if isinstance(goal, Place):
            goal = goal.name
        self.send(commands.GoTo(goal if isinstance(goal, str) else to_vec3(goal)))

    def follow(self, agent: str | Body, distance: float = CELL_SIZE) -> None:
        self.send(commands.Follow(_name_of(agent), int(distance)))

    def stop(self) -> None:
        self.send(commands.Stop())

    def turn_to(self, target: str | Body | Sequence[float] | float) -> None:
        """Faces an agent in sight, a location or a yaw."""
        if isinstance(target, (str, Body)):
            self.send(commands.TurnTo(_name_of(target)))
        elif isinstance(target, (int, float, numbers.Real)):
            self.send(commands.TurnTo(round(target) % FULL_TURN))
        else:
            self.send(commands.TurnTo(to_vec3(target)))

    def pick_up(self, item: int | Item) -> None:
        self.send(commands.PickUp(_id_of(item)))

    def drop(self, item: int | Item) -> None:
        self.send(commands.Drop(_id_of(item)))

    def give(self, item: int | Item, to: str | Body) -> None:
        self.send(commands.Give(_id_of(item), _name_of(to)))

    def show(self, **attributes: Any) -> None:
        """Changes what others can tell by looking, as in show(expression="joy")."""
        self.send(commands.Show(to_attributes(attributes)))

    def act(self, name: str, target: str | Body = "", /, **attributes: Any) -> None:
        """A named deed that onlookers see, and that a world's rules may heed."""
        self.send(commands.Act(str(name), _name_of(target), to_attributes(attributes)))

    def say(self, text: str) -> None:
        self.send(commands.Say(str(text)))

    def say_to(self, agent: str | Body, text: str) -> None:
        self.say(addressed(_name_of(agent), text))

    def perform(self, agent: str | Body, action: str) -> None:
        """Says `To:name, ACTION X`."""
        self.say_to(agent, chat_body(ChatKind.ACTION, action))

    def propose(self, agent: str | Body, subject: str, patience: int = DEFAULT_PATIENCE) -> bool:
        """The proposal shows up in proposals.settled within `patience` ticks. Says nothing, and
        returns False, if the same one is still open."""
        if not self.proposals.open(Proposal(_name_of(agent), lower(subject), self.tick + patience)):
            return False
        self.say_to(agent, chat_body(ChatKind.PROPOSAL, subject))
        return True

    def accept(self, proposal: Heard) -> None:
        self.say_to(proposal.speaker, chat_body(ChatKind.ACCEPTED, proposal.chat.subject))

    def reject(self, proposal: Heard) -> None:
        self.say_to(proposal.speaker, chat_body(ChatKind.REJECTED, proposal.chat.subject))
