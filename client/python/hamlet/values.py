"""The named values that a world or a mind adds to a message."""

from __future__ import annotations

import math
import numbers
from typing import Any, Iterable, Mapping, Union

Value = Union[bool, int, float, str, list[int]]
Attributes = dict[str, Value]


def _whole(number: Any, bits: int) -> int:
    if not isinstance(number, numbers.Integral):
        raise TypeError(f"a list may hold only whole numbers, not {number!r}")
    if not -(1 << bits - 1) <= int(number) < 1 << bits - 1:
        raise ValueError(f"{number} does not fit {bits} bits")
    return int(number)


def to_number(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError(f"expected a finite number, not {number}")
    return float(number)


def to_value(value: Any) -> Value:
    """A plain copy, NumPy's types included, or an error at the line that gave the value."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (bool, str)):
        return value
    if isinstance(value, numbers.Integral):
        return _whole(value, 64)
    if isinstance(value, numbers.Real):
        return to_number(float(value))
    if isinstance(value, Iterable):
        return [_whole(number, 32) for number in value]
    raise TypeError(f"expected a bool, a number, text or a list of whole numbers, not {value!r}")


def to_attributes(values: Mapping[str, Any] | None) -> Attributes:
    return {str(name): to_value(value) for name, value in (values or {}).items()}
