"""The class server, which `hamlet class` starts: one port for all bots, and one for all pages."""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

from class_door import Door
from class_pages import Pages
from class_room import Room, Student

from hamlet import HamletError

MOST_STUDENTS = 200


def read_names(path: Path) -> list[str]:
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    names: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        name = "_".join(line.split())
        if not name:
            continue
        if not re.fullmatch(r"\w[\w.-]*", name) or len(name.encode()) > 64:
            raise ValueError(f"{path}:{number}: a name is up to 64 bytes of letters, digits, "
                             "blanks, '_', '-' and '.'")
        if name.lower() in names:
            raise ValueError(f"{path}:{number}: {name} is there twice")
        names[name.lower()] = name
    if not 1 <= len(names) <= MOST_STUDENTS:
        raise ValueError(f"{path} must list from 1 to {MOST_STUDENTS} names, one a line")
    return list(names.values())


def enrol(names: list[str], sheet: Path) -> list[Student]:
    """Tokens that were handed out before stay good."""
    tokens: dict[str, str] = {}
    if sheet.exists():
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            tokens = {row[0]: row[1] for row in list(csv.reader(file))[1:] if row[1:] and row[1]}
    for name in names:
        tokens.setdefault(name, secrets.token_hex(8))
    sheet.parent.mkdir(parents=True, exist_ok=True)
    sheet.touch(0o600)
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("name", "token"), *tokens.items()])
    return [Student(name, tokens[name]) for name in names]


def serve(options: argparse.Namespace) -> None:
    folder = Path(options.out)
    names = read_names(Path(options.students))
    lesson = None
    if options.lesson:
        listed = subprocess.run([os.environ["HAMLET_PROGRAM"], "lessons", "--json", options.lesson],
                                stdout=subprocess.PIPE)
        if listed.returncode != 0:
            sys.exit(listed.returncode)
        lesson = json.loads(listed.stdout)
    room = Room(enrol(names, folder / "tokens.csv"), folder, lesson, options.shared)
    try:
        door = Door((options.listen, options.port), room)
        pages = Pages((options.listen, options.port and options.port + 4), room)
        host = socket.gethostname() if options.listen == "0.0.0.0" else options.listen
        ports = {"bot": door.server_address[1], "web": pages.server_address[1]}
        page = f"http://{host}:{ports['web']}/?token="
        if options.json:
            print(json.dumps({"ports": ports, "teacher": page + room.teacher_token}), flush=True)
        else:
            print(f"Give each student their token, from {folder / 'tokens.csv'}.\n"
                  f"Their bot:   python bot.py --connect gamebots://{host}:{ports['bot']} "
                  f"--token TOKEN\nTheir page:  {page}TOKEN\n"
                  f"Your page:   {page}{room.teacher_token}\nCtrl-C ends the class.", flush=True)
        threading.Thread(target=door.serve_forever, daemon=True).start()
        pages.serve_forever()
    finally:
        room.close()


def main() -> int:
    parser = argparse.ArgumentParser(prog="hamlet class")
    for flag in ("--students", "--lesson", "--shared", "--out", "--listen"):
        parser.add_argument(flag, default="")
    parser.add_argument("--port", type=int)
    parser.add_argument("--json", action="store_true")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(0))
    try:
        serve(parser.parse_args())
    except (OSError, ValueError, HamletError) as error:
        print(f"hamlet: {str(error).removeprefix('hamlet: ')}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
