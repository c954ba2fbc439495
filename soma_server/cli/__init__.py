"""The `soma` command."""

import importlib
import pkgutil

from soma_server.cli.app import main

__all__ = ["main"]

# Importing a module is what adds its commands. Each imports what is heavy only when it runs.
for _module in pkgutil.iter_modules(__path__):
    if _module.name != "__main__":
        importlib.import_module(f"{__name__}.{_module.name}")
