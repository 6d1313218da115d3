"""Write bots for Hamlet: subclass Bot, define think(turn), and hand it to bot_main."""

from . import commands
from .batch import Batch, Body, Event, Item, Speech
from .chance import Random
from .chat import Chat, ChatKind, Smilies, addressed, chat_body, parse_chat, smilies_text
from .client import Client
from .commands import *  # noqa: F401, F403
from .driver import Bot, BotDriver
from .errors import (CannotConnect, ConnectionLost, HamletError, InputError, NativeLibraryError,
                     Refused, WrongTime)
from .grid import Grid
from .local_server import LocalServer
from .loss import LossRates, is_lost, parse_loss
from .memory import Memory, Sighting
from .messages import Error, Reply, Welcome
from .proposals import Answer, Heard, Proposal, Proposals, SettledProposal
from .run import bot_main, run_bot
from .space import CELL_SIZE, FULL_TURN, TICKS_PER_SECOND, Cell, Place, Vec3
from .turn import Turn
from .values import Attributes, Value
from .version import __version__

__all__ = [
    "CELL_SIZE", "FULL_TURN", "TICKS_PER_SECOND", "__version__",
    "Answer", "Attributes", "Batch", "Body", "Bot", "BotDriver", "CannotConnect", "Cell", "Chat",
    "ChatKind", "Client", "ConnectionLost", "Error", "Event", "Grid", "HamletError", "Heard",
    "InputError", "Item", "LocalServer", "LossRates", "Memory", "NativeLibraryError", "Place",
    "Proposal", "Proposals", "Random", "Refused", "Reply", "SettledProposal", "Sighting", "Smilies",
    "Speech", "Turn", "Value", "Vec3", "Welcome", "WrongTime",
    "addressed", "bot_main", "chat_body", "is_lost", "parse_chat", "parse_loss", "run_bot",
    "smilies_text",
]
__all__ += commands.__all__
