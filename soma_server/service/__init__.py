"""Every operation of the hub, written once. The transports only translate."""

import importlib
import pkgutil

from soma_server.service.engine.calls import Call, Credential
from soma_server.service.engine.core import Engine
from soma_server.service.engine.node import Node

__all__ = ["Call", "Credential", "Engine", "Node"]

# Importing a capability's module is what registers its handlers.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
