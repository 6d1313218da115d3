"""A bot's mind report."""

from __future__ import annotations

import math
from typing import Any, Mapping

from .messages import Appraisal, Level, Reason, Report, Transition
from .values import Attributes, to_attributes, to_number, to_value

_MOST_REMEMBERED = 4096


class Reporter:
    """Events go out at once; levels and notes only when they change."""

    def __init__(self) -> None:
        self.levels_due = True
        """Whether levels go out this tick; a mind may skip working them out otherwise."""
        self._pending = Report()
        self._levels: dict[tuple[str, str], float] = {}
        self._changed: set[tuple[str, str]] = set()
        self._notes: Attributes = {}

    def transition(self, source: str, to: str, reason: str = "") -> None:
        self._pending.transitions.append(Transition(str(source), str(to), str(reason)))

    def appraisal(self, event: str, cause: str = "", target: str = "",
                  variables: Mapping[str, Any] | None = None,
                  emotions: Mapping[str, float] | None = None,
                  grounds: Mapping[str, Any] | None = None) -> None:
        """An event as the mind judged it, with the emotions that it elicited."""
        self._pending.appraisals.append(Appraisal(
            str(event), str(cause), str(target), to_attributes(variables), to_attributes(emotions),
            to_attributes(grounds)))

    def reason(self, deed: str, detail: str, text: str,
               grounds: Mapping[str, Any] | None = None) -> None:
        """Why it gives a command or enters a state. Turn.because is the short way."""
        self._pending.reasons.append(
            Reason(str(deed), str(detail), str(text), to_attributes(grounds)))

    def level(self, group: str, name: str, value: float) -> None:
        """Sent to 0.001. The usual groups are emotion, mood, feeling and personality."""
        thousandths = to_number(value) * 1000
        rounded = int(thousandths + math.copysign(0.5, thousandths)) / 1000
        key = str(group), str(name)
        if self._levels.get(key) != rounded:
            self._levels[key] = rounded
            self._changed.add(key)

    def note(self, name: str, value: Any) -> None:
        """Anything else. Dotted names make a tree."""
        plain, known = to_value(value), self._notes.get(name)
        if (type(known), known) != (type(plain), plain):
            self._notes[name] = self._pending.notes[name] = plain

    def flush(self) -> Report:
        report, self._pending = self._pending, Report()
        if self.levels_due:
            report.levels = [Level(group, name, value) for (group, name), value
                             in self._levels.items() if (group, name) in self._changed]
            self._changed.clear()
            if len(self._levels) > _MOST_REMEMBERED:
                self._levels.clear()
        if len(self._notes) > _MOST_REMEMBERED:
            self._notes.clear()
        return report
