"""The folder in which a hub keeps its state, and the keys in it."""

from soma.host.home import Home, read_key

__all__ = ["Home", "read_key"]
