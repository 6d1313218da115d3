"""What the class server keeps on disk: who is in the class, their tokens, and their marks."""

from __future__ import annotations

import csv
import io
import json
import re
import secrets
import threading
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

MOST_STUDENTS = 200
MOST_NAME_BYTES = 64
HEADINGS = ("name", "names", "student", "students")
# With no digits, a spreadsheet cannot take a token for a number. Look-alikes are left out.
TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz"


@dataclass
class Marks:
    """One student's, for one lesson."""

    runs: int = 0
    best: float = 0
    last: dict[str, Any] | None = None
    """As `hamlet grade --json` prints it."""
    recording: str = ""
    """The last run's, in the student's folder."""


def read_text(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}:{line}: this is not UTF-8; save the file as that") from None


def write_text(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.touch(0o600)
    draft.write_bytes(text.encode())
    draft.replace(path)


def csv_text(rows: list[tuple[object, ...]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "\ufeff" + text.getvalue()


def read_names(path: Path) -> list[str]:
    """As names in a world: `O'Neill, Mary Ann` becomes `ONeill_Mary_Ann`."""
    names: dict[str, str] = {}
    for number, line in enumerate(unicodedata.normalize("NFC", read_text(path)).splitlines(), 1):
        name = "_".join(re.findall(r"[^\s,;]+", re.sub("['’\"\u200b\ufeff]", "", line)))
        if not name or name[0] == "#" or (not names and name.lower() in HEADINGS):
            continue
        is_plain = all(c in "_-." or unicodedata.category(c)[0] in "LMN" for c in name)
        if not is_plain or name[0] in "-." or len(name.encode()) > MOST_NAME_BYTES:
            raise ValueError(f"{path}:{number}: a line holds one name and nothing else, in up to "
                             f"{MOST_NAME_BYTES} bytes of letters, digits, blanks and '_-.'")
        if name.lower() in names:
            raise ValueError(f"{path}:{number}: {name} is there twice")
        names[name.lower()] = name
    if not 1 <= len(names) <= MOST_STUDENTS:
        raise ValueError(f"{path} must list from 1 to {MOST_STUDENTS} names, one a line")
    return list(names.values())


def make_token(length: int) -> str:
    return "".join(secrets.choice(TOKEN_LETTERS) for _ in range(length))


def read_tokens(sheet: Path) -> dict[str, str]:
    """The teacher may have saved it from a spreadsheet, with another separator or more columns."""
    lines = read_text(sheet).splitlines()
    for separator in ",;\t":
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=separator)]
        for start, row in enumerate(rows, 1):
            heading = [cell.lower() for cell in row]
            if "name" in heading and "token" in heading:
                return tokens_in(sheet, rows, start, heading.index("name"), heading.index("token"))
    raise ValueError(f"{sheet} needs the columns 'name' and 'token'; delete it for new tokens")


def tokens_in(sheet: Path, rows: list[list[str]], start: int, names: int,
              tokens: int) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, row in enumerate(rows[start:], start + 1):
        if len(row) <= max(names, tokens) or not row[names] or not row[tokens]:
            continue
        token = row[tokens]
        if not re.fullmatch(r"[\w-]{1,256}", token, re.ASCII) or token in found.values():
            raise ValueError(f"{sheet}:{number}: a token is letters and digits, and one student's "
                             "alone; clear it to get a new one")
        found[row[names]] = token
    return found


class Register:
    """All in it outlasts the server, so that a restart in the middle of a class loses nothing."""

    def __init__(self, folder: Path, names: list[str]) -> None:
        self._folder = folder
        self._sheet_lock = threading.Lock()
        self.token_sheet = folder / "tokens.csv"
        known = read_tokens(self.token_sheet) if self.token_sheet.exists() else {}
        # A name that has only changed its letter case keeps its token and its folder.
        spelling = {name.lower(): name for name in known}
        names = [spelling.get(name.lower(), name) for name in names]
        self.tokens = {name: known.get(name) or make_token(14) for name in names}
        if not self.tokens.keys() <= known.keys():
            write_text(self.token_sheet,
                       csv_text([("name", "token"), *(known | self.tokens).items()]))
        own = folder / "teacher.token"
        self.teacher_token = (own.exists() and read_text(own).strip()) or make_token(28)
        write_text(own, self.teacher_token + "\n")

    def folder_of(self, name: str) -> Path:
        return self._folder / "students" / name

    def is_flagged(self, name: str, flag: str) -> bool:
        return (self.folder_of(name) / flag).exists()

    def set_flag(self, name: str, flag: str, value: bool) -> None:
        if value:
            write_text(self.folder_of(name) / flag, "")
        else:
            (self.folder_of(name) / flag).unlink(missing_ok=True)

    def marks_of(self, name: str, lesson: str) -> Marks:
        path = self.folder_of(name) / f"{lesson}.json"
        try:
            return Marks(**json.loads(path.read_bytes())) if path.exists() else Marks()
        except (ValueError, TypeError):
            raise ValueError(f"{path} is damaged; delete it to clear those marks") from None

    def keep_marks(self, name: str, lesson: str, marks: Marks) -> None:
        write_text(self.folder_of(name) / f"{lesson}.json", json.dumps(asdict(marks)))
        with self._sheet_lock:
            write_text(self._folder / f"marks-{lesson}.csv", self.marks_sheet(lesson))

    def marks_sheet(self, lesson: str) -> str:
        rows: list[tuple[object, ...]] = [("student", "lesson", "runs", "last", "best")]
        for name in self.tokens:
            marks = self.marks_of(name, lesson)
            scores = (f"{marks.last['score']:g}", f"{marks.best:g}") if marks.last else ("", "")
            rows.append((name, lesson, marks.runs, *scores))
        return csv_text(rows)
