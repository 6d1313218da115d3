"""Recordings and batches as pandas data frames. It needs pandas, and the `hamlet` program."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import sqlite3
import subprocess
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Union

import pandas

from .errors import HamletError, InputError
from .program import find_program

Paths = Union[str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]]]

_ROWS_AT_ONCE = 50_000
_LINE_START = re.compile(r"^(hamlet|\S+ warning|\S+ error): ", re.MULTILINE)
# By a column's type in SQLite: where a value may be missing, and where none may.
_DTYPES = {"INTEGER": ("Int64", "int64"), "REAL": ("float64", "float64"),
           "BOOLEAN": ("boolean", "bool"), "TEXT": ("string", "string")}


class IncompleteData(UserWarning):
    """A recording is cut or damaged, or a batch has runs that failed or were not played."""


def read_table(paths: Paths, table: str = "events", *,
               allow_damaged: bool = False) -> pandas.DataFrame:
    """One table of `hamlet export`, of recordings, batches or folders of recordings.

    Each row starts with `run` and the varied settings. What is incomplete is named in an
    IncompleteData warning. A damaged recording raises InputError, unless `allow_damaged`.
    """
    if "," in table:
        raise InputError(f"read_table reads one table, not {table!r}")
    listed = [paths] if isinstance(paths, (str, os.PathLike)) else list(paths)
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "export.db")
        command = [find_program(), "export", "--format=sqlite", f"--table={table}", "--",
                   *(os.fspath(path) for path in listed)]
        status, notes = _run_into(database, command)
        if database.stat().st_size == 0 or status not in (0, 1):
            failure = InputError if status == 2 else HamletError
            raise failure(notes or f"hamlet ended with status {status}")
        if status != 0 and not allow_damaged:
            raise InputError(f"{notes}\nallow_damaged=True reads what can be read")
        if notes:
            warnings.warn(notes, IncompleteData, stacklevel=2)
        with contextlib.closing(sqlite3.connect(database)) as connection:
            return _read_frame(connection)


def _run_into(output: Path, command: list[str]) -> tuple[int, str]:
    """The exit status, and what the program had to say."""
    with output.open("wb") as file:
        try:
            done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE)
        except OSError as error:
            raise HamletError(f"cannot run {command[0]}: {error.strerror}") from None
    return done.returncode, _LINE_START.sub("", done.stderr.decode(errors="replace")).strip()


def _read_frame(connection: sqlite3.Connection) -> pandas.DataFrame:
    # Names recur in most rows, which can then share one string.
    connection.text_factory = functools.lru_cache(maxsize=65536)(bytes.decode)
    (table,) = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchone()
    columns = connection.execute('SELECT name, type, "notnull" FROM pragma_table_info(?)',
                                 (table,)).fetchall()
    values: list[list[Any]] = [[] for _ in columns]
    cursor = connection.execute(f"SELECT * FROM {table} ORDER BY rowid")
    while rows := cursor.fetchmany(_ROWS_AT_ONCE):
        for kept, cells in zip(values, zip(*rows)):
            kept.extend(cells)
    return pandas.DataFrame({name: _series(values.pop(0), kind, required)
                             for name, kind, required in columns})


def _series(cells: list[Any], kind: str, required: int) -> pandas.Series:
    if kind not in _DTYPES:
        return pandas.Series([cell and json.loads(cell) for cell in cells], dtype=object)
    return pandas.Series(cells, dtype=_DTYPES[kind][required])
