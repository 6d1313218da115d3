"""Who was seen, when and where."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator, Mapping

from .batch import Batch, Body


@dataclass
class Sighting:
    body: Body
    """As last seen."""
    first_seen: int
    last_seen: int
    in_sight_since: int
    """The start of the latest unbroken spell in sight."""
    seen_before: int = 0
    """The end of the spell before that, or 0 if there was none."""


class Memory(Mapping[str, Sighting]):
    """Sightings by name."""

    CAPACITY = 1024
    """Past this many, whoever was seen longest ago is forgotten."""

    def __init__(self) -> None:
        self._sightings: dict[str, Sighting] = {}  # The one seen longest ago comes first.

    def observe(self, batch: Batch) -> None:
        now = batch.tick
        for body in batch.agents:
            known = self._sightings.pop(body.name, None) or Sighting(body, now, now - 1, now)
            if known.last_seen != now - 1:
                known.seen_before, known.in_sight_since = known.last_seen, now
            known.body, known.last_seen = body, now
            self._sightings[body.name] = known
        while len(self._sightings) > max(self.CAPACITY, len(batch.agents)):
            del self._sightings[next(iter(self._sightings))]

    def __getitem__(self, name: str) -> Sighting:
        return self._sightings[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._sightings))

    def __len__(self) -> int:
        return len(self._sightings)
