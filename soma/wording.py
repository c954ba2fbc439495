"""Counts as people read them."""


def plural(count: int, noun: str) -> str:
    """`1 event`, `1,200 events`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
