"""The rules of the Soma protocol, with no I/O, and the embedded `Hub`."""

import importlib
from typing import TYPE_CHECKING, Any

from soma.envelope import Envelope, Mandate
from soma.refusal import Code, Refusal
from soma.signing import Key
from soma.verification import verify

if TYPE_CHECKING:
    from soma_server.transports.embedded import Hub

__version__ = "0.1.0"
__all__ = ["Code", "Envelope", "Hub", "Key", "Mandate", "Refusal", "verify"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # The import is deferred, so that programs which only sign or verify never load the server.
        if name == "Hub":
            return importlib.import_module("soma_server.transports.embedded").Hub
        raise AttributeError(f"module 'soma' has no attribute {name!r}")
