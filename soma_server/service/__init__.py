"""Every operation of the hub, written once. The transports only translate."""

from soma_server.service.catalog import open_node
from soma_server.service.engine.calls import Call, Credential
from soma_server.service.engine.core import Engine
from soma_server.service.engine.node import Node

__all__ = ["Call", "Credential", "Engine", "Node", "open_node"]
