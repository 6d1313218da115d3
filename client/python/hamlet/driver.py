"""Takes a bot through its batches, on any transport or none."""

from __future__ import annotations

import abc
import copy
import dataclasses

from .batch import Batch
from .chat import parse_chat
from .loss import LossRates, is_lost
from .messages import Reply, Welcome
from .proposals import Heard
from .space import TICKS_PER_SECOND
from .turn import Turn


class Bot(abc.ABC):
    """A function from a batch to commands and a report. It needs no socket, clock or thread."""

    @abc.abstractmethod
    def think(self, turn: Turn) -> None:
        """Called once for each batch."""


class BotDriver:
    """Applies loss, reads the chat, and keeps a bot's map, memory and proposals."""

    def __init__(self, bot: Bot, welcome: Welcome, loss: LossRates | None = None,
                 level_period: int = TICKS_PER_SECOND) -> None:
        """`loss` replaces the server's rates. Levels are reported every `level_period` ticks."""
        self._bot = bot
        self._turn = Turn(dataclasses.replace(welcome, map=copy.copy(welcome.map)))
        self._loss = welcome.loss if loss is None else loss
        self._level_period = level_period
        self._levels_due_at = 0

    def answer(self, batch: Batch) -> Reply:
        """Lost speech is taken out of the batch, as are `cell` events that tell nothing new."""
        turn = self._turn
        turn.begin(batch)
        self._hear(batch)
        batch.events = [event for event in batch.events if turn.world.map.follow(event)]
        turn.memory.observe(batch)
        turn.proposals.update(batch.tick, turn.heard)
        turn.report.levels_due = batch.last or batch.tick >= self._levels_due_at
        if turn.report.levels_due:
            self._levels_due_at = batch.tick + self._level_period

        self._bot.think(turn)

        turn.reply.report = turn.report.flush()
        return turn.reply

    def _hear(self, batch: Batch) -> None:
        turn = self._turn
        turn.heard = []
        said, batch.speech = batch.speech, []
        for speech in said:
            chat = parse_chat(speech.text)
            if is_lost(self._loss, turn.world.seed, speech.id, chat.kind):
                turn.reply.lost.append(speech.id)
                continue
            batch.speech.append(speech)
            turn.heard.append(
                Heard(speech.speaker, speech.text, chat, chat.is_for(batch.me.name), speech.id))
