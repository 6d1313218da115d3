"""A turn, as native/minds/turn_json.cpp reads and writes it."""

from __future__ import annotations

from typing import Any, get_args

from ..batch import Body, Item
from ..commands import Act, Command
from ..proposals import Proposal
from ..space import Vec3
from ..turn import Turn


def _body(body: Body) -> object:
    return body.id, body.name, body.location, body.velocity, body.yaw, list(body.shown.items())


def _item(item: Item) -> object:
    return item.id, item.kind, item.location


def _field(value: Any) -> object:
    if isinstance(value, dict):
        return dict(value["pairs"])
    return Vec3(*value) if isinstance(value, list) else value


class SharedTurn:
    """Keeps a Turn and the native character's as one: they share the random numbers, the open
    proposals and the order of commands."""

    def __init__(self, turn: Turn) -> None:
        self.own = turn

    def welcome(self) -> object:
        world = self.own.world
        return {"id": world.id, "name": world.name, "world": world.world, "seed": world.seed,
                "size": world.map.size, "cells": world.map.cells, "deadline": world.deadline,
                "places": [(each.name, each.low, each.high, each.spot) for each in world.places]}

    def batch(self) -> object:
        batch = self.own.batch
        return {
            "tick": batch.tick, "last": batch.last, "missed": batch.missed, "me": _body(batch.me),
            "place": batch.place, "moving": batch.moving, "percepts": list(batch.percepts.items()),
            "carried": [_item(each) for each in batch.carried],
            "agents": [_body(each) for each in batch.agents],
            "items": [_item(each) for each in batch.items],
            "speech": [(each.id, each.speaker, each.text) for each in batch.speech],
            "events": [(each.kind, each.actor, each.target, each.detail,
                        each.item and _item(each.item), list(each.attributes.items()))
                       for each in batch.events]}

    def give(self) -> object:
        turn = self.own
        return {"random": turn.random.state, "commands": len(turn.reply.commands),
                "proposals": [(each.to, each.subject, each.expires)
                              for each in turn.proposals.pending]}

    def take(self, shared: dict[str, Any] | None) -> None:
        if shared is None:
            return
        self.own.random.state = shared["random"]
        for fields in shared["proposals"]:
            self.own.proposals.open(Proposal(*fields))

    def finish(self, reply: dict[str, Any]) -> None:
        turn, kinds = self.own, get_args(Command)
        own = iter(list(turn.reply.commands))
        sent = (kinds[kind](*map(_field, fields)) for kind, fields in reply["commands"])
        turn.reply.commands[:] = [next(own) if each == Act("") else each for each in sent]
        for change in reply["transitions"]:
            turn.report.transition(*change)
        for event, cause, target, variables, emotions, grounds in reply["appraisals"]:
            turn.report.appraisal(event, cause, target, dict(variables), dict(emotions),
                                  dict(grounds))
        for deed, detail, text, grounds in reply["reasons"]:
            turn.report.reason(deed, detail, text, dict(grounds))
        for level in reply["levels"]:
            turn.report.level(*level)
        for note in reply["notes"]:
            turn.report.note(*note)
