"""Every operation of the hub, written once. The doors only translate."""

import importlib
import pkgutil

from soma_server.service.calls import Call, Credential
from soma_server.service.engine import Engine
from soma_server.service.node import Node

__all__ = ["Call", "Credential", "Engine", "Node"]

# Importing a capability's module is what registers its handlers.
for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
