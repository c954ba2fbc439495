"""Runs the sides of a comparison in turns, and reports them."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

WARM_UP_S = 0.5


@dataclass(frozen=True)
class Options:
    seconds: float
    rounds: int
    size: int
    only: str
    data: Path | None


@dataclass
class Round:
    rate: float
    latencies: list[float]


# Runs for a number of seconds.
Side = Callable[[float], Round]


@dataclass
class Figures:
    rounds: list[Round]

    @property
    def rate(self) -> float:
        return statistics.median(round.rate for round in self.rounds)

    def percentile_ms(self, percent: float) -> float:
        latencies = sorted(value for round in self.rounds for value in round.latencies)
        return 1000 * latencies[min(len(latencies) - 1, int(len(latencies) * percent / 100))]

    def over(self, other: "Figures") -> float:
        """The median of each round's ratio, which cancels a slow spell of the machine."""
        pairs = zip(self.rounds, other.rounds, strict=True)
        return statistics.median(mine.rate / theirs.rate for mine, theirs in pairs)


def threads(callers: Sequence[Callable[[], object]], seconds: float, each: int = 1) -> Round:
    """Each caller repeats on a thread of its own. One call does `each` units of work."""
    latencies: list[float] = []
    start = time.perf_counter()

    def repeat(caller: Callable[[], object]) -> None:
        while (before := time.perf_counter()) < start + seconds:
            caller()
            latencies.append(time.perf_counter() - before)

    with ThreadPoolExecutor(len(callers)) as pool:
        list(pool.map(repeat, callers))
    return Round(each * len(latencies) / (time.perf_counter() - start), latencies)


async def tasks(
    callers: Iterable[Callable[[], Awaitable[object]]], seconds: float, each: int = 1
) -> Round:
    """As `threads`, with a task for each caller."""
    latencies: list[float] = []
    start = time.perf_counter()

    async def repeat(caller: Callable[[], Awaitable[object]]) -> None:
        while (before := time.perf_counter()) < start + seconds:
            await caller()
            latencies.append(time.perf_counter() - before)

    await asyncio.gather(*map(repeat, callers))
    return Round(each * len(latencies) / (time.perf_counter() - start), latencies)


def compare(sides: dict[str, Side], options: Options, unit: str = "a second") -> dict[str, Figures]:
    sides = {name: side for name, side in sides.items() if options.only in name}
    for side in sides.values():
        side(WARM_UP_S)
    figures = {name: Figures([]) for name in sides}
    for _ in range(options.rounds):
        for name, side in sides.items():
            figures[name].rounds.append(side(options.seconds))
    print_table(
        ["", unit, "range", "p50 ms", "p99 ms"],
        (
            [
                name,
                f"{found.rate:,.0f}",
                "–".join(f"{pick(r.rate for r in found.rounds):,.0f}" for pick in (min, max)),
                f"{found.percentile_ms(50):.2f}",
                f"{found.percentile_ms(99):.2f}",
            ]
            for name, found in figures.items()
        ),
    )
    return figures


def print_ratios(figures: dict[str, Figures], pairs: Iterable[tuple[str, str]]) -> None:
    print_table(
        ["this", "over this", "ratio"],
        (
            [mine, theirs, f"{figures[mine].over(figures[theirs]):.2f}"]
            for mine, theirs in pairs
            if mine in figures and theirs in figures
        ),
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["--"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
