"""Finds and calls the native library, which comes with Hamlet itself. See native/api.h.

Importing this loads nothing: the first call of a function does.
"""

from __future__ import annotations

import ctypes
import functools
import json
import os
import shutil
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Callable

from .errors import HamletError, InputError, NativeLibraryError, WrongTime
from .version import __version__

HANDLE = ctypes.c_uint64
TEXT = ctypes.c_char_p

_ERRORS: dict[int, type[Exception]] = {1: InputError, 2: WrongTime, 3: MemoryError}


def _prefixes() -> Iterator[Path]:
    """The folders that may hold Hamlet's bin and lib, the likeliest to match first."""
    sdk = Path(os.path.abspath(__file__)).parents[1]
    if sdk.parts[-3:] == ("share", "hamlet", "python"):
        yield sdk.parents[2]
    if program := shutil.which(os.environ.get("HAMLET_PROGRAM", "")):
        yield Path(program).resolve().parent.parent
    if sdk.parts[-2:] == ("client", "python"):
        yield sdk.parents[1] / "build"
    if program := shutil.which("hamlet"):
        yield Path(program).resolve().parent.parent


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    paths = [prefix / "lib/hamlet/libhamlet.so" for prefix in _prefixes()]
    path = next((each for each in paths if each.exists()), None)
    if path is None:
        raise NativeLibraryError(
            f"Hamlet's native library is not at {paths[0]}; run ./dev build, or install all of "
            "Hamlet" if paths else
            "this needs Hamlet's native library; install Hamlet and put the hamlet program's "
            "folder on PATH, or set HAMLET_PROGRAM to its path")
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise NativeLibraryError(f"cannot load Hamlet's native library: {error}") from None
    library.hamlet_library_version.restype = library.hamlet_last_error.restype = TEXT
    version = library.hamlet_library_version().decode()
    if version != __version__:
        raise NativeLibraryError(f"{path} is of Hamlet {version}, and this Python package is of "
                                 f"{__version__}; install the same version of both")
    return library


def function(name: str, *parameters: Any, result: Any = None) -> Callable[..., Any]:
    """A function of the library, by the ctypes types of its parameters. It raises on failure.

    `result` is the type that one more parameter points to. The call then returns that value.
    """
    @functools.lru_cache(maxsize=None)
    def find() -> Any:
        try:
            found = _library()[name]
        except AttributeError:
            raise NativeLibraryError(f"Hamlet's native library is older than this Python package, "
                                     f"and lacks {name}; build it again") from None
        found.argtypes = [*parameters, ctypes.POINTER(result)] if result else parameters
        return found

    def call(*arguments: Any) -> Any:
        value = result() if result else None
        try:
            status = find()(*arguments) if value is None else find()(*arguments, value)
        except ctypes.ArgumentError as error:
            raise TypeError(f"{name}: {error}") from None
        if status:
            message = _library().hamlet_last_error().decode(errors="replace")
            raise _ERRORS.get(status, HamletError)(message)
        return None if value is None else value.value

    return call


def text(value: str) -> bytes:
    """For a TEXT parameter."""
    if not isinstance(value, str):
        raise TypeError(f"expected a text, not {value!r}")
    if "\0" in value:
        raise InputError(f"{value!r} holds a zero character")
    return value.encode(errors="surrogateescape")


def document(value: object) -> bytes:
    """For a TEXT parameter that is read as JSON. json.loads() reads such a result."""
    try:
        return json.dumps(value, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(str(error)) from None


_free = function("hamlet_free", HANDLE)


def _free_in(process: int, handle: int) -> None:
    """A forked process lacks the object's threads, and must leave its files alone."""
    if os.getpid() == process:
        _free(handle)


class Object:
    """Owns a handle, and stands for it as a HANDLE argument."""

    def __init__(self, handle: int) -> None:
        self._as_parameter_ = HANDLE(handle)
        self._finalizer = weakref.finalize(self, _free_in, os.getpid(), handle)

    def close(self) -> None:
        """Frees the object now. Using it after that raises WrongTime."""
        self._finalizer()

    def __reduce__(self) -> Any:
        raise TypeError("an object of Hamlet's native library cannot be pickled or copied")
