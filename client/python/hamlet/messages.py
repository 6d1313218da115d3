"""What passes between an agent and the server, on any transport."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Union

from .batch import Batch
from .commands import Command
from .grid import Grid
from .loss import LossRates
from .space import Place
from .values import Attributes

PROTOCOL_VERSION = 1


@dataclass
class Transition:
    source: str
    to: str
    reason: str = ""


@dataclass
class Appraisal:
    event: str
    cause: str = ""
    target: str = ""
    variables: Attributes = field(default_factory=dict)
    emotions: Attributes = field(default_factory=dict)
    grounds: Attributes = field(default_factory=dict)


@dataclass
class Reason:
    deed: str
    detail: str
    text: str
    grounds: Attributes = field(default_factory=dict)


@dataclass
class Level:
    group: str
    name: str
    value: float


@dataclass
class Report:
    """What an agent tells of its mind. It is recorded and shown, and never changes the world."""

    transitions: list[Transition] = field(default_factory=list)
    appraisals: list[Appraisal] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)
    notes: Attributes = field(default_factory=dict)
    reasons: list[Reason] = field(default_factory=list)


@dataclass
class Join:
    name: str = ""
    shown: Attributes = field(default_factory=dict)
    applies_loss: bool = False
    skip_map: bool = False
    resumable: bool = False
    token: str = field(default="", repr=False)
    secret: str = field(default="", repr=False)
    protocol: int = PROTOCOL_VERSION
    session: str = ""
    """Which of a host's sessions."""


@dataclass
class Welcome:
    id: int = 0
    name: str = ""
    world: str = ""
    seed: int = 0
    """This agent's own, for its choices and its losses."""
    loss: LossRates = LossRates()
    map: Grid = field(default_factory=Grid)
    """As the agent knows it: a Client and a Turn keep theirs up to date."""
    places: list[Place] = field(default_factory=list)
    secret: str = field(default="", repr=False)
    grace: float = 0.0
    """For how many seconds the seat is held after a drop."""
    deadline: float | None = None
    """For how many seconds a tick waits for an answer. None if it waits for ever."""


@dataclass
class Reply:
    done: int = 0
    """The tick that this finishes answering, or 0 if more is to come."""
    commands: list[Command] = field(default_factory=list)
    report: Report = field(default_factory=Report)
    lost: list[int] = field(default_factory=list)


@dataclass
class Leave:
    pass


@dataclass
class Error:
    """The server's answer to a bad message. The agent keeps its seat."""

    code: str
    text: str


@dataclass
class Farewell:
    reason: str


AgentMessage = Union[Join, Reply, Leave]
ServerMessage = Union[Welcome, Batch, Error, Farewell]
