"""Conversions between USD and whole nano-dollars, in which money is held so that sums are exact."""

import math
from collections.abc import Callable

NANO = 1_000_000_000


def _nanos(usd: float, rounded: Callable[[float], int]) -> int:
    nearest = round(usd * NANO)
    # A float such as 0.1 is inexact. If the nearest whole number of nano-dollars converts back to
    # the same float, that number is what was meant.
    return nearest if math.isclose(nearest / NANO, usd, rel_tol=1e-15) else rounded(usd * NANO)


def charge(usd: float) -> int:
    """Converts a cost to nano-dollars, rounding up so that a tiny cost is never free."""
    return _nanos(usd, math.ceil)


def allowance(usd: float) -> int:
    """Converts a limit to nano-dollars, rounding down so that the limit never grows."""
    return _nanos(usd, math.floor)


def usd(nanos: float) -> float:
    return nanos / NANO


def dollars(nanos: int) -> str:
    """Formats nano-dollars for people, as in `$2.50` or `$0.000015`."""
    whole, part = divmod(nanos, NANO)
    return f"${whole:,}.{f'{part:09}'.rstrip('0'):0<2}"
