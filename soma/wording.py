"""Formats counts for people to read."""


def plural(count: int, noun: str) -> str:
    """Returns a count with its noun, as in `1 event` or `1,200 events`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
