"""Whatever the service defines for the engine to run is listed in the catalog."""

import importlib
import pkgutil

from soma.wire.rpc import RPCS
from soma_server import service
from soma_server.service import catalog
from soma_server.service.engine.periodic import PeriodicTask


def modules():
    found = pkgutil.walk_packages(service.__path__, f"{service.__name__}.")
    return [importlib.import_module(each.name) for each in found]


def test_every_rpc_has_one_handler():
    offered = set(RPCS.values())
    listed = [handler.rpc.name for handler in catalog._HANDLERS if handler.rpc in offered]
    assert sorted(listed) == sorted(RPCS)


def test_every_hook_is_listed():
    defined = {vars(module).get("after_moves") for module in modules()} - {None}
    assert defined == set(catalog.AFTER_MOVES)


def test_every_periodic_task_is_listed():
    values = [value for module in modules() for value in vars(module).values()]
    defined = {value for value in values if isinstance(value, PeriodicTask)}
    assert defined
    assert defined <= set(catalog.PERIODIC_TASKS)
