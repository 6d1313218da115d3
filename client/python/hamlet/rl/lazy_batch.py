"""A batch that is decoded only if it is read, which would take longer than a step does."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any

from ..batch import Batch
from ..messages import ServerMessage
from ..net.lines import ServerDecoder


def decode(lines: bytes) -> ServerMessage | None:
    """The one message that these lines of the text dialect hold."""
    decoder = ServerDecoder()
    return [decoder.decode(line.decode()) for line in lines.splitlines()][-1]


class LazyBatch(Batch):
    _lines: bytes

    @classmethod
    def of(cls, lines: bytes) -> LazyBatch:
        batch = cls.__new__(cls)
        batch._lines = lines
        return batch

    @functools.cached_property
    def _decoded(self) -> ServerMessage | None:
        return decode(self._lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and dataclasses.astuple(self) == dataclasses.astuple(other)


class _Field:
    """A non-data descriptor, so that a value assigned to the batch hides it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, batch: LazyBatch | None, owner: type) -> Any:
        return self if batch is None else getattr(batch._decoded, self._name)


for _field in dataclasses.fields(Batch):
    setattr(LazyBatch, _field.name, _Field(_field.name))
