"""Message loss: the same function as the server's."""

from typing import NamedTuple

from .chance import mix, unit_fraction
from .chat import ChatKind
from .errors import InputError


class LossRates(NamedTuple):
    """The chance, from 0 to 1, that a receiver loses a message of each kind."""

    action: float = 0.0
    proposal: float = 0.0
    """Answers count as proposals."""
    conversation: float = 0.0


def _parse_rate(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = -1
    if not 0 <= rate <= 1:
        raise InputError(f"a loss rate is a number from 0 to 1, not {text!r}")
    return rate


def parse_loss(spec: str) -> LossRates:
    """Reads "0.1" or "action=0.12,conversation=0.23"."""
    if "=" not in spec:
        rate = _parse_rate(spec)
        return LossRates(rate, rate, rate)
    rates = {}
    for entry in spec.split(","):
        kind, _, text = entry.partition("=")
        kind = kind.strip().lower()
        if kind not in LossRates._fields:
            raise InputError(
                f"expected action=RATE, proposal=RATE or conversation=RATE, not {entry!r}")
        rates[kind] = _parse_rate(text)
    return LossRates(**rates)


def is_lost(rates: LossRates, receiver_seed: int, message: int, kind: ChatKind) -> bool:
    by_kind = {ChatKind.TALK: rates.conversation, ChatKind.ACTION: rates.action}
    return unit_fraction(mix(receiver_seed, message)) < by_kind.get(kind, rates.proposal)
