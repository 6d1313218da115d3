"""Plays a bot on a server."""

from __future__ import annotations

import argparse
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any, Callable, NoReturn, Sequence

from .batch import Batch
from .client import DEFAULT_URL, Client
from .driver import Bot, BotDriver
from .errors import HamletError, InputError, printable
from .files import encoding_of
from .loss import LossRates, parse_loss
from .messages import Reply, Welcome

_INTERRUPTED = 130
_SLOW_THINK_SECONDS = 1.0


def _answer(driver: BotDriver, batch: Batch) -> Reply:
    """A bot that is stopped in an endless loop says where that is."""
    began = time.monotonic()
    try:
        return driver.answer(batch)
    except (KeyboardInterrupt, SystemExit) as stop:
        if (seconds := time.monotonic() - began) > _SLOW_THINK_SECONDS:
            own = [frame for frame in traceback.extract_tb(stop.__traceback__)
                   if Path(frame.filename).parent != Path(__file__).parent]
            print(f"think() had not returned after {seconds:.0f} s. It was here:",
                  "".join(traceback.format_list(own[-3:])), sep="\n", end="", file=sys.stderr)
        raise


def run_bot(bot: Bot, url: str | None = None, name: str | None = None, *,
            loss: LossRates | str | float | None = None,
            on_welcome: Callable[[Welcome], None] | None = None, **options: Any) -> str:
    """Joins, and plays until the server says farewell. Returns its reason.

    `loss` replaces the rates that the server asks for. The other options are those of Client.
    """
    if isinstance(bot, type):
        raise TypeError(f"expected a bot, not its class: write {bot.__name__}()")
    rates = loss if loss is None or isinstance(loss, LossRates) else parse_loss(str(loss))
    with Client(url, name, applies_loss=True, **options) as client:
        if on_welcome:
            on_welcome(client.welcome)
        driver = BotDriver(bot, client.welcome, rates)
        for batch in client:
            client.send(_answer(driver, batch))
    return client.farewell or ""


def _read_token(path: str) -> str:
    try:
        data = Path(path).read_bytes()
        return data.decode(encoding_of(data))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not a text file; put the token in it") from None


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="A bot for Hamlet.")
    parser.add_argument("--connect", dest="url", default=os.environ.get("HAMLET_URL") or None,
                        help="gamebots://, grpc://, grpcs://, ws:// or wss://HOST:PORT, and any "
                             f"path (default: $HAMLET_URL, or {DEFAULT_URL})")
    parser.add_argument("--name", default=os.environ.get("HAMLET_NAME") or None,
                        help="default: $HAMLET_NAME, or one that the server chooses")
    parser.add_argument("--gender", help="default: the world's own for guests")
    parser.add_argument("--token", help="if the server has one (default: $HAMLET_TOKEN)")
    parser.add_argument("--token-file", metavar="FILE", help="read the token from a file")
    parser.add_argument("--ca", dest="ca_file", metavar="FILE",
                        help="the certificate to trust for grpcs:// and wss:// "
                             "(default: $HAMLET_CA)")
    parser.add_argument("--loss", metavar="SPEC", help="lose messages at these rates")
    return parser


def _announce(welcome: Welcome) -> None:
    print(printable(f"{welcome.name} joined {welcome.world}, and plays once the server has all "
                    "whom it waits for; Ctrl-C leaves"), file=sys.stderr)


def bot_main(bot: Bot, argv: Sequence[str] | None = None, **options: Any) -> NoReturn:
    """A whole program: reads the command line, plays, and exits. `--help` lists the flags, which
    replace run_bot's options given here."""
    parser = _make_parser()
    given = {key: value for key, value in vars(parser.parse_args(argv)).items()
             if value is not None}
    if sys.stderr.isatty() and "HAMLET_NAME" not in os.environ:
        options.setdefault("on_welcome", _announce)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if "gender" in given:
            options["shown"] = {**options.get("shown", {}), "gender": given.pop("gender")}
        if "token_file" in given:
            given["token"] = _read_token(given.pop("token_file"))
        run_bot(bot, **{**options, **given})
    except HamletError as error:
        print(printable(f"{parser.prog}: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    sys.exit(0)
