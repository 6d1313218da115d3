"""The server's own generator and hash, so that a bot draws the same numbers in any language."""

from typing import Sequence, TypeVar

_MASK = 2**64 - 1
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15

Choice = TypeVar("Choice")


def _scramble(x: int) -> int:
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9 & _MASK
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB & _MASK
    return x ^ (x >> 31)


def mix(seed: int, value: int) -> int:
    return _scramble(_scramble((seed + _GOLDEN_GAMMA) & _MASK) ^ (value & _MASK))


def unit_fraction(bits: int) -> float:
    return (bits >> 11) / (1 << 53)


class Random:
    """A SplitMix64 generator (Steele, Lea and Flood, 2014)."""

    def __init__(self, seed: int = 0) -> None:
        self.state = seed & _MASK

    def next(self) -> int:
        self.state = (self.state + _GOLDEN_GAMMA) & _MASK
        return _scramble(self.state)

    def below(self, count: int) -> int:
        """From 0 to count - 1."""
        if count < 1:
            raise ValueError("there is nothing to choose from")
        return self.next() % count

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.below(high - low + 1)

    def fraction(self) -> float:
        """From 0 up to, but not including, 1."""
        return unit_fraction(self.next())

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def pick(self, choices: Sequence[Choice]) -> Choice:
        return choices[self.below(len(choices))]
