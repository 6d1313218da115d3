"""The functions of native/learning.cpp, and the forms of their arguments."""

from __future__ import annotations

import json
import os
from ctypes import c_int32, c_int64, c_size_t, c_void_p
from typing import Any, Mapping

import numpy as np

from ..native import HANDLE, TEXT, function

OUTCOME = np.dtype([(name, np.int64)
                    for name in ("reward", "score", "tick", "seed", "terminated", "truncated")])
NEXT_SEED = -1
NO_RESET = -2
NO_ACTION = -1

_ARRAY = (c_void_p, c_size_t)

coding_of_world = function("hamlet_coding_of_world", TEXT, TEXT, result=TEXT)
coding_new = function("hamlet_coding_new", TEXT, result=HANDLE)
coding_observe = function("hamlet_coding_observe", HANDLE, TEXT, TEXT, *_ARRAY)
coding_command = function("hamlet_coding_command", HANDLE, TEXT, TEXT, c_int64, result=TEXT)

environment_new = function("hamlet_environment_new", TEXT, result=HANDLE)
environment_twin = function("hamlet_environment_twin", HANDLE, result=HANDLE)
environment_reset = function("hamlet_environment_reset", HANDLE, c_int64)
environment_finish = function("hamlet_environment_finish", HANDLE)
environment_send = function("hamlet_environment_send", HANDLE, c_size_t, TEXT)
environment_step = function("hamlet_environment_step", HANDLE, *_ARRAY)
environment_read = function("hamlet_environment_read", HANDLE, *_ARRAY, *_ARRAY, result=TEXT)
environment_welcome = function("hamlet_environment_welcome", HANDLE, c_size_t, result=TEXT)
environment_save = function("hamlet_environment_save", HANDLE, result=HANDLE)
environment_restore = function("hamlet_environment_restore", HANDLE, HANDLE)

vector_new = function("hamlet_vector_new", TEXT, c_size_t, c_int32, c_size_t, result=HANDLE)
vector_reset = function("hamlet_vector_reset", HANDLE, c_void_p, *_ARRAY, *_ARRAY)
vector_step = function("hamlet_vector_step", HANDLE, c_void_p, *_ARRAY, *_ARRAY, c_void_p, c_void_p)
vector_finish = function("hamlet_vector_finish", HANDLE)


def plain(value: Any) -> Any:
    """With Python's own values in place of NumPy's, and texts in place of paths."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(each) for each in value]
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(value[key])}" for key in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def overrides(settings: Mapping[str, Any]) -> list[str]:
    """As `--set` takes them."""
    return [f"{key}={_toml(plain(value))}" for key, value in settings.items()]
