"""Python clients of a Soma hub: blocking here, and for asyncio in `soma_client.aio`."""

import importlib
from typing import TYPE_CHECKING, Any

from soma_client.blocking import Client, connect
from soma_client.links.base import Unreachable
from soma_client.payer import Payer

__all__ = ["Client", "Payer", "Unreachable", "connect"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # The import is deferred, so that a blocking program never loads asyncio.
        if name == "aio":
            return importlib.import_module("soma_client.aio")
        raise AttributeError(f"module 'soma_client' has no attribute {name!r}")
