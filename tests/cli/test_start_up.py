"""What a short command loads, which is most of what it costs."""

import copy
import dataclasses
import pickle
import sys

import click
import pytest

from soma.v1 import models
from soma_server.cli import main
from tests.project.test_examples import output_of
from tests.support import environment

LISTING_MODULES = """
import atexit, sys
from soma_server.launch import launch
atexit.register(lambda: print(*sys.modules))
launch()
"""
HEAVY = {"asyncio", "grpc", "mcp", "starlette", "soma_server.cli.admin.history"}


def loaded_by_send(home, **settings):
    command = [sys.executable, "-c", LISTING_MODULES, "send", "--goal=ship", "--task=review"]
    return set(output_of(*command, env=environment(home, **settings)).split())


def test_a_send_to_a_hub_loads_no_server(served, tmp_path):
    loaded = loaded_by_send(tmp_path / "own", SOMA_URL=served.url)
    assert "soma_client.links.http" in loaded
    assert not loaded & {*HEAVY, "apsw", "soma_server.service"}


@pytest.mark.sqlite
def test_a_send_with_no_hub_loads_no_transport_and_no_analyser(tmp_path):
    loaded = loaded_by_send(tmp_path / "own")
    assert "soma_server.service" in loaded
    assert not loaded & {*HEAVY, "regex", "concurrent.futures", "soma_client.links.http"}


def test_a_group_comes_with_all_its_commands_from_one_module():
    main.list_commands(click.Context(main))
    groups = [group for group in main.commands.values() if isinstance(group, click.Group)]
    assert groups
    for group in groups:
        modules = {command.callback.__module__ for command in group.commands.values()}
        assert modules == {group.callback.__module__}


def test_a_result_is_a_whole_dataclass():
    stored = models.RememberResponse(ids=["f1"])
    assert repr(stored) == "RememberResponse(ids=['f1'])"
    assert stored == copy.deepcopy(stored) == pickle.loads(pickle.dumps(stored))
    assert stored != dataclasses.replace(stored, ids=[])
    assert stored != dataclasses.asdict(stored) == {"ids": ["f1"]}
