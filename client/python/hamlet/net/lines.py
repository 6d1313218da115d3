"""The native text dialect, as an agent writes and reads it."""

from __future__ import annotations

import re
from typing import Iterator

from .. import commands
from ..batch import Batch, Body, Event, Item, Speech
from ..grid import Grid
from ..loss import parse_loss
from ..messages import (AgentMessage, Error, Farewell, Join, Leave, Reply, Report, ServerMessage,
                        Welcome)
from ..space import Cell, Place, Vec3
from ..values import Attributes, Value

_IDS_IN_A_LINE = 1000
_ESCAPES = str.maketrans({"\\": "\\\\", "}": "\\}", "\r": "\\r", "\n": "\\n"})
_ESCAPE = re.compile(r"\\(.)")
_PAIR = re.compile(r"\{([^ }]+) ?([^\\}]*(?:\\.[^\\}]*)*)\}")
_INTEGER = re.compile(r"-?[0-9]+")

Pairs = dict[str, str]


def _line(word: str, *attributes: str, **pairs: object) -> str:
    """A pair whose value is None is left out."""
    written = (f" {{{key} {_plain(value)}}}" for key, value in pairs.items() if value is not None)
    return f"{word}{''.join(written)}{''.join(attributes)}\r\n"


def _plain(value: object) -> str:
    if isinstance(value, (tuple, list)):
        return ",".join(map(str, value))
    return str(value).translate(_ESCAPES)


def _attributes(values: Attributes, prefix: str = "@") -> str:
    def typed(value: Value) -> str:
        if isinstance(value, str):
            return f'"{_plain(value)}"'
        return f"[{_plain(value)}]" if isinstance(value, list) else str(value)

    # A blank would end the key early. Escaped, it gets the server's error about names.
    return "".join(" {" + prefix + _plain(name).replace(" ", "\\x20") + f" {typed(value)}}}"
                   for name, value in values.items())


def _command_line(command: commands.Command) -> str:
    word, pairs = command.line()
    return _line(word, _attributes(getattr(command, "attributes", {})), **pairs)


def _report_lines(report: Report) -> Iterator[str]:
    for change in report.transitions:
        yield _line("STATE", From=change.source, To=change.to, Reason=change.reason)
    for judged in report.appraisals:
        yield _line("APPRAISAL", _attributes(judged.variables, "Variable."),
                    _attributes(judged.emotions, "Emotion."),
                    _attributes(judged.grounds, "Ground."),
                    Event=judged.event, Cause=judged.cause, Target=judged.target)
    for reason in report.reasons:
        yield _line("REASON", _attributes(reason.grounds, "Ground."),
                    Text=reason.text, Deed=reason.deed, Detail=reason.detail)
    for level in report.levels:
        yield _line("LEVEL", Group=level.group, Name=level.name, Value=level.value)
    for name, value in report.notes.items():
        yield _line("NOTE", _attributes({name: value}))


def _reply_lines(reply: Reply) -> Iterator[str]:
    yield from map(_command_line, reply.commands)
    yield from _report_lines(reply.report)
    for start in range(0, len(reply.lost), _IDS_IN_A_LINE):
        yield _line("LOST", Messages=reply.lost[start:start + _IDS_IN_A_LINE])
    if reply.done:
        yield _line("DONE", Tick=reply.done if reply.done > 0 else None)


def encode(message: AgentMessage) -> str:
    if isinstance(message, Leave):
        return _line("DISCONNECT")
    if isinstance(message, Join):
        return _line("INIT", _attributes(message.shown), Name=message.name or None,
                     Protocol=message.protocol, AppliesLoss=message.applies_loss,
                     SkipMap=message.skip_map, Resumable=message.resumable,
                     Token=message.token or None, Secret=message.secret or None,
                     Session=message.session or None)
    return "".join(_reply_lines(message))


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: {"r": "\r", "n": "\n"}.get(found[1], found[1]), text)


def _integers(text: str) -> list[int]:
    return [int(part) for part in text.split(",")] if text else []


def _read_value(text: str) -> Value:
    if text in ("True", "False"):
        return text == "True"
    if text[0] == '"':
        return text[1:-1]
    if text[0] == "[":
        return _integers(text[1:-1])
    if text[0].isalpha():
        return text
    return int(text) if _INTEGER.fullmatch(text) else float(text)


def _read_attributes(pairs: Pairs) -> Attributes:
    return {key[1:]: _read_value(text) for key, text in pairs.items() if key[0] == "@"}


def _read_body(pairs: Pairs) -> Body:
    return Body(int(pairs["Id"]), pairs["Name"], Vec3(*_integers(pairs["Location"])),
                Vec3(*_integers(pairs["Velocity"])), _integers(pairs["Rotation"])[1],
                _read_attributes(pairs))


def _read_item(pairs: Pairs) -> Item:
    return Item(int(pairs["Id"]), pairs["Type"], Vec3(*_integers(pairs["Location"])))


class ServerDecoder:
    """Puts lines back together. It passes over lines and keys that it does not know."""

    def __init__(self) -> None:
        self._batch = Batch()
        self._welcome = Welcome()
        self._size = Cell()
        self._rows: list[str] = []

    def decode(self, line: str) -> ServerMessage | None:
        """The message that this line completes, if any."""
        word = line.partition(" ")[0].strip()
        pairs = dict(_PAIR.findall(line))
        if "\\" in line:
            pairs = {key: _unescape(text) for key, text in pairs.items()}
        if word == "END":
            return self._batch
        if word == "ERR":
            return Error(pairs["Code"], pairs["Text"])
        if word == "FIN":
            return Farewell(pairs.get("Reason", ""))
        if word == "SPW":
            self._welcome.map = Grid(self._size, "".join(self._rows))
            self._rows = []
            return self._welcome
        self._add_to_batch(word, pairs)
        self._add_to_welcome(word, pairs)
        return None

    def _add_to_batch(self, word: str, pairs: Pairs) -> None:
        batch = self._batch
        if word == "PLR":
            batch.agents.append(_read_body(pairs))
        elif word == "BEG":
            self._batch = Batch(int(pairs["Tick"]), pairs.get("Last") == "True",
                                int(pairs.get("Missed", 0)))
        elif word == "SLF":
            batch.me = _read_body(pairs)
            batch.moving = pairs["Moving"] == "True"
            batch.place = pairs.get("Place", "")
        elif word == "HAS":
            batch.carried.append(_read_item(pairs))
        elif word == "INV":
            batch.items.append(_read_item(pairs))
        elif word == "VMS":
            batch.speech.append(Speech(int(pairs["Message"]), pairs["Name"], pairs["Text"]))
        elif word == "EVT":
            batch.events.append(Event(
                pairs["Kind"], pairs.get("Actor", ""), pairs.get("Target", ""),
                pairs.get("Detail", ""), _read_item(pairs) if "Id" in pairs else None,
                _read_attributes(pairs)))
        elif word == "PERCEPT":
            batch.percepts.update(_read_attributes(pairs))

    def _add_to_welcome(self, word: str, pairs: Pairs) -> None:
        if word == "INITED":
            self._welcome = Welcome(int(pairs["BotId"]), pairs["Name"], pairs["World"],
                                    int(pairs["Seed"]), parse_loss(pairs["Loss"]),
                                    secret=pairs.get("Secret", ""),
                                    grace=float(pairs.get("Grace", 0)),
                                    deadline=float(pairs.get("Deadline", 0)) or None)
        elif word == "MAP":
            self._size = Cell(*_integers(pairs["Size"]))
        elif word == "ROW":
            self._rows.append(pairs["Cells"])
        elif word == "PLACE":
            cells = (Cell(*_integers(pairs[key])) for key in ("From", "To", "Spot"))
            self._welcome.places.append(Place(pairs["Name"], *cells))
