"""A trained policy as an ordinary bot."""

from __future__ import annotations

import dataclasses
from typing import Callable

from ..batch import Event, Speech
from ..driver import Bot
from ..errors import InputError
from ..turn import Turn
from .coding import GridCoding, Observation


class PolicyBot(Bot):
    """Gives `policy` the observations that an environment with that coding and `ticks_per_step`
    would, and takes the action that it returns."""

    def __init__(self, policy: Callable[[Observation], int], coding: GridCoding,
                 ticks_per_step: int = 2) -> None:
        if ticks_per_step < 1:
            raise InputError("ticks_per_step must be 1 or more")
        self._policy = policy
        self._coding = coding
        self._ticks_per_step = ticks_per_step
        self._due_at = 0
        self._speech: list[Speech] = []
        self._events: list[Event] = []

    def think(self, turn: Turn) -> None:
        self._speech += turn.batch.speech
        self._events += turn.batch.events
        if turn.batch.tick < self._due_at:
            return
        batch = dataclasses.replace(turn.batch, speech=self._speech, events=self._events)
        self._speech, self._events = [], []
        self._due_at = batch.tick + self._ticks_per_step
        action = self._policy(self._coding.observe(turn.world, batch))
        for command in self._coding.commands(action, turn.world, batch):
            turn.send(command)
