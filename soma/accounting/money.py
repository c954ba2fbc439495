"""Inside, money is a whole number of nano-dollars, so that sums are exact."""

import math
from collections.abc import Callable

NANO = 1_000_000_000


def _nanos(usd: float, rounded: Callable[[float], int]) -> int:
    nearest = round(usd * NANO)
    # 0.1 is no exact float, but it is the one that its nano-dollars give back.
    return nearest if math.isclose(nearest / NANO, usd, rel_tol=1e-15) else rounded(usd * NANO)


def charge(usd: float) -> int:
    """Rounds up, so that nothing is free for being small."""
    return _nanos(usd, math.ceil)


def allowance(usd: float) -> int:
    """Rounds down, so that a limit never grows."""
    return _nanos(usd, math.floor)


def usd(nanos: float) -> float:
    return nanos / NANO


def dollars(nanos: int) -> str:
    """For people: `$2.50`, or `$0.000015`."""
    whole, part = divmod(nanos, NANO)
    return f"${whole:,}.{f'{part:09}'.rstrip('0'):0<2}"
