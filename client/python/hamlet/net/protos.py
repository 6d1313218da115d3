"""Conversions between the package's messages and their Protocol Buffers form."""

from __future__ import annotations

import dataclasses
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from .. import commands
from ..batch import Batch, Body, Event, Item, Speech
from ..grid import Grid
from ..loss import LossRates
from ..messages import AgentMessage, Error, Farewell, Join, Leave, Report, ServerMessage, Welcome
from ..space import Cell, Place, Vec3
from ..values import Attributes, Value
from .connection import cannot_read
from .schema import descriptor_set

Fields = dict[str, Any]

# A pool of its own, so that a program may also load code that it generated from the same files.
_POOL = descriptor_pool.DescriptorPool()
for _file in descriptor_pb2.FileDescriptorSet.FromString(descriptor_set()).file:
    _POOL.AddSerializedFile(_file.SerializeToString())
_FACTORY: Any = message_factory
_class_of = (getattr(_FACTORY, "GetMessageClass", None)
             or _FACTORY.MessageFactory(_POOL).GetPrototype)  # Before protobuf 4.22.
_AgentMessage = _class_of(_POOL.FindMessageTypeByName("hamlet.v1.AgentMessage"))
_ServerMessage = _class_of(_POOL.FindMessageTypeByName("hamlet.v1.ServerMessage"))

_VALUE_FIELDS: dict[type, str] = {bool: "flag", int: "integer", float: "number"}


def _put_value(value: Value) -> Fields:
    if isinstance(value, list):
        return {"field": {"values": value}}
    return {_VALUE_FIELDS.get(type(value), "text"): value}


def _put_attributes(values: Attributes) -> list[Fields]:
    return [{"name": name, **_put_value(value)} for name, value in values.items()]


def _put_target(target: str | Vec3 | int, named: str = "") -> Fields:
    if isinstance(target, (str, int)):
        return {named if isinstance(target, str) else "yaw": target}
    return {"location": dict(zip("xyz", target))}


def _put_command(command: commands.Command) -> Fields:
    if isinstance(command, commands.Move):
        return {"move": _put_target(command.location)}
    if isinstance(command, commands.GoTo):
        return {"go_to": _put_target(command.goal, "place")}
    if isinstance(command, commands.TurnTo):
        return {"turn_to": _put_target(command.target, "name")}
    fields = {name: dict(zip("xyz", value)) if isinstance(value, tuple) else value
              for name, value in vars(command).items()}
    if "attributes" in fields:
        fields["attributes"] = _put_attributes(fields["attributes"])
    return {commands.command_name(command): fields}


def _put_report(report: Report) -> Fields:
    return {"transitions": [{"from": change.source, "to": change.to, "reason": change.reason}
                            for change in report.transitions],
            "appraisals": [{**vars(judged), "variables": _put_attributes(judged.variables),
                            "emotions": _put_attributes(judged.emotions),
                            "grounds": _put_attributes(judged.grounds)}
                           for judged in report.appraisals],
            "reasons": [{**vars(reason), "grounds": _put_attributes(reason.grounds)}
                        for reason in report.reasons],
            "levels": [vars(level) for level in report.levels],
            "notes": _put_attributes(report.notes)}


def encode(message: AgentMessage) -> bytes:
    if isinstance(message, Leave):
        built = _AgentMessage(leave={})
    elif isinstance(message, Join):
        built = _AgentMessage(join={**dataclasses.asdict(message),
                                    "shown": _put_attributes(message.shown)})
    else:
        built = _AgentMessage(reply={"done": message.done, "lost": message.lost,
                                     "commands": [_put_command(one) for one in message.commands],
                                     "report": _put_report(message.report)})
    return bytes(built.SerializeToString())


def _get_attributes(entries: Any) -> Attributes:
    return {entry.name: list(entry.field.values) if kind == "field" else getattr(entry, kind)
            for entry in entries if (kind := entry.WhichOneof("value"))}


def _get_vec3(triple: Any) -> Vec3:
    return Vec3(triple.x, triple.y, triple.z)


def _get_cell(triple: Any) -> Cell:
    return Cell(triple.x, triple.y, triple.z)


def _get_body(body: Any) -> Body:
    return Body(body.id, body.name, _get_vec3(body.location), _get_vec3(body.velocity), body.yaw,
                _get_attributes(body.shown))


def _get_item(item: Any) -> Item:
    return Item(item.id, item.kind, _get_vec3(item.location))


def _get_event(event: Any) -> Event:
    return Event(event.kind, event.actor, event.target, event.detail,
                 _get_item(event.item) if event.HasField("item") else None,
                 _get_attributes(event.attributes))


def _get_batch(batch: Any) -> Batch:
    return Batch(batch.tick, batch.last, batch.missed, _get_body(batch.self), batch.place,
                 batch.moving,
                 carried=[_get_item(item) for item in batch.carried],
                 agents=[_get_body(body) for body in batch.agents],
                 items=[_get_item(item) for item in batch.items],
                 speech=[Speech(said.id, getattr(said, "from"), said.text)
                         for said in batch.speech],
                 events=[_get_event(event) for event in batch.events],
                 percepts=_get_attributes(batch.percepts))


def _get_welcome(welcome: Any) -> Welcome:
    loss = welcome.loss
    places = [Place(place.name, _get_cell(getattr(place, "from")), _get_cell(place.to),
                    _get_cell(place.spot)) for place in welcome.places]
    return Welcome(welcome.id, welcome.name, welcome.world, welcome.seed,
                   LossRates(loss.action, loss.proposal, loss.conversation),
                   Grid(_get_cell(welcome.map.size), welcome.map.cells), places, welcome.secret,
                   welcome.grace, welcome.deadline or None)


def decode(data: bytes) -> ServerMessage | None:
    """None for a kind of message that only a later server knows."""
    try:
        message = _ServerMessage.FromString(data)
    except DecodeError as fault:
        raise cannot_read(fault) from None
    kind = message.WhichOneof("kind")
    if kind == "batch":
        return _get_batch(message.batch)
    if kind == "welcome":
        return _get_welcome(message.welcome)
    if kind == "error":
        return Error(message.error.code, message.error.text)
    return Farewell(message.farewell.reason) if kind == "farewell" else None
