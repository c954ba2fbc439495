"""Fits passages into a token budget, and names what is left out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from soma.memory.tokens import count_tokens
from soma.wording import plural

# This limit applies whatever the token budget, so that a reply stays within what a gRPC client
# accepts by default.
MAX_BYTES = 1 << 20
# No text is taken to have more bytes per token than this.
_MAX_BYTES_PER_TOKEN = 16


class Passage(NamedTuple):
    """A piece of context. `source` is a fact's id, an artifact's ref, or a name set by a plugin."""

    source: str
    text: str


@dataclass
class Packing:
    """Takes passages in order, each whole or not at all."""

    # The tokens that remain. Each passage also costs `separator` tokens.
    room: int
    separator: int = 0
    kept: list[Passage] = field(default_factory=list)
    # Each source that was left out, and why.
    dropped: list[tuple[str, str]] = field(default_factory=list)
    bytes_left: int = MAX_BYTES

    def has_room(self, source: str, size: int) -> bool:
        """Returns whether `size` bytes could fit. If not, records the source as dropped."""
        if size > self.room * _MAX_BYTES_PER_TOKEN:
            room = plural(self.room, "token")
            self.drop(source, f"its {size:,} bytes need more than the {room} left")
        elif size > self.bytes_left:
            self.drop(source, f"its {size:,} bytes would pass the limit of {MAX_BYTES:,} in all")
        else:
            return True
        return False

    def add(self, passage: Passage) -> bool:
        size = len(passage.text.encode())
        if not self.has_room(passage.source, size):
            return False
        needed = count_tokens(passage.text) + self.separator
        if needed > self.room:
            left = "1 is" if self.room == 1 else f"{self.room:,} are"
            self.drop(passage.source, f"it needs {plural(needed, 'token')}, and {left} left")
            return False
        self.room -= needed
        self.bytes_left -= size
        self.kept.append(passage)
        return True

    def drop(self, source: str, reason: str) -> None:
        self.dropped.append((source, reason))
