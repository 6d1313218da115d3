"""Plays bot.py on the class server, and prints its mark. Run it with: python3 play.py"""

from __future__ import annotations

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

HERE = Path(__file__).resolve().parent
ROOM = json.loads((HERE / "class.json").read_text(encoding="utf-8-sig"))
ACTIVITY = f"activities/{ROOM['activity']}"
MOST_ERROR_CHARACTERS = 8000


def ask(path: str, body: dict[str, Any] | None = None) -> Any:
    request = Request(f"{ROOM['page']}api/{path}", json.dumps(body).encode() if body else None,
                      {"Authorization": f"Bearer {ROOM['token']}"})
    try:
        # A proxy for the internet would not find a server in the classroom.
        with build_opener(ProxyHandler({})).open(request, timeout=600) as answer:
            return json.load(answer)
    except HTTPError as refusal:
        if refusal.code == 401:
            sys.exit("The class server refuses this folder's token. Download the folder again.")
        sys.exit(f"The class server refuses: {refusal.read().decode(errors='replace').strip()}")
    except OSError as error:
        sys.exit(f"Cannot use the class server at {ROOM['page']} ({error}). Check that you are on "
                 "the class's network, or get a fresh download from your page.")


def pass_on(errors: IO[bytes], kept: bytearray) -> None:
    while data := os.read(errors.fileno(), 4096):
        sys.stderr.buffer.write(data)
        sys.stderr.buffer.flush()
        kept[:] = (kept + data)[-MOST_ERROR_CHARACTERS:]


def play() -> tuple[int, str]:
    """The worst exit status of the bots, and the last of the first one's errors."""
    environment = {**os.environ, "HAMLET_URL": ROOM["url"], "HAMLET_TOKEN": ROOM["token"]}
    bots = [subprocess.Popen([sys.executable, "bot.py"], cwd=HERE, env=environment,
                             stderr=None if seat else subprocess.PIPE)
            for seat in range(ROOM["seats"])]
    errors = bytearray()
    copier = threading.Thread(target=pass_on, args=(bots[0].stderr, errors))
    copier.start()
    while any(bot.poll() is None for bot in bots):
        with contextlib.suppress(KeyboardInterrupt):  # The bots get it too, and end.
            for bot in bots:
                bot.wait()
    copier.join()
    return max(abs(bot.wait()) for bot in bots), errors.decode(errors="replace")


def show(run: dict[str, Any]) -> int:
    result, link = run["result"], f"{ROOM['page']}#run={run['id']}"
    if "failure" in result:
        sys.exit(f"The server could not mark this run: {result['failure']}.")
    for check in result["checks"]:
        if check.get("unjudged"):
            continue
        points = f": {check['score']:g}/{check['points']:g}" if check["points"] else ""
        print(f"{'PASS' if check['passed'] else 'FAIL'}  {check['name']}{points}")
        for part in ("expected", "happened", "refused", "hint"):
            if check.get(part):
                print(f"      {part + ':':<10}{check[part]}")
        for line in check.get("text", "").splitlines():
            print(f"      {line}")
        if "tick" in check:
            print(f"      watch:    {link}&tick={check['tick']}")
    print(f"{result['score']:g} of {result['points']:g} points")
    return 0 if result["passed"] else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hand-in", action="store_true",
                        help="have the server mark bot.py on your teacher's hidden seeds")
    hands_in = parser.parse_args().hand_in
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    bot = {"language": "py", "code": (HERE / "bot.py").read_text("utf-8-sig", "replace")}
    if hands_in:
        run = ask(f"{ACTIVITY}/runs", {"kind": "hand-in", **bot})
        while not run["is_done"]:
            run = ask(f"runs/{run['id']}?wait=1")
        return show(run)
    earlier = ask(f"{ACTIVITY}/runs")
    status, errors = play()
    if not ROOM["is_lesson"]:
        return status
    run = ask(f"{ACTIVITY}/remote-run", {"after": earlier[0]["id"] if earlier else 0, **bot,
                                         "crashed": "Error" in errors, "output": errors})
    return show(run) if run else status


if __name__ == "__main__":
    sys.exit(main())
