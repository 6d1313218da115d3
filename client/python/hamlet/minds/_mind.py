"""Calls a mind in the native library, and answers its calls. See native/minds/mind.h."""

from __future__ import annotations

import ctypes
import json
import threading
from dataclasses import dataclass
from typing import Any, Callable

from .. import native
from ._turn import SharedTurn

_Callback = ctypes.CFUNCTYPE(None, native.TEXT, ctypes.POINTER(native.TEXT))
_new = native.function("hamlet_mind_new", native.TEXT, native.TEXT, _Callback, result=native.HANDLE)
_call = native.function("hamlet_mind_call", native.HANDLE, native.TEXT, result=native.TEXT)


@dataclass
class _Call:
    mind: Mind
    answer: bytes = b""
    """The last, which must outlive the callback that gave it."""
    raised: BaseException | None = None


class _Calls(threading.local):
    def __init__(self) -> None:
        self.stack: list[_Call] = []


_calls = _Calls()


def _answer(request: bytes, answer: Any) -> None:
    call = _calls.stack[-1]
    try:
        answer[0] = call.answer = call.mind.answer(json.loads(request))
    except BaseException as error:  # It cannot pass through C, so the caller raises it.
        call.raised = error


_callback = _Callback(_answer)


class Mind(native.Object):
    def __init__(self, kind: str, /, **settings: object) -> None:
        super().__init__(_new(native.text(kind), native.document(settings), _callback))
        self.callbacks: dict[str, Callable[..., object]] = {}
        self.turn: SharedTurn | None = None
        """While a character thinks."""

    def __call__(self, name: str, *arguments: object) -> Any:
        request = {"name": name, "arguments": arguments, "turn": self.turn and self.turn.give()}
        call = _Call(self)
        _calls.stack.append(call)
        try:
            reply = json.loads(_call(self, native.document(request)))
        except Exception as error:
            # A signal's exception at the very start of a callback escapes its `try`.
            if call.raised is None and str(error) == "a callback raised an exception":
                raise KeyboardInterrupt from None
            if call.raised is None:
                raise
        finally:
            _calls.stack.pop()
        if call.raised is not None:
            raise call.raised
        if self.turn:
            self.turn.take(reply["turn"])
        return reply["result"]

    def answer(self, request: dict[str, Any]) -> bytes:
        if self.turn:
            self.turn.take(request["turn"])
        result = self.callbacks[request["name"]](*request["arguments"])
        return native.document({"result": result, "turn": self.turn and self.turn.give()})


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a text, not {value!r}")
    return value


def texts(values: Any, what: str) -> list[str]:
    if isinstance(values, str):
        raise TypeError(f"{what} must be a list of texts; write [{values!r}]")
    return [text(value, f"each of {what}") for value in values]
