"""Every operation of the hub, written once. The doors only translate."""

from soma_server.service import claims, inbox, reads, send
from soma_server.service.calls import Call
from soma_server.service.engine import Engine
from soma_server.service.node import Node

# Importing a capability's module is what registers its handlers.
__all__ = ["Call", "Engine", "Node", "claims", "inbox", "reads", "send"]
