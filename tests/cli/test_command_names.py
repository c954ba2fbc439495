"""No command takes the name of another, in whichever order their modules load."""

import click
import pytest

from soma_server.cli.app import command, main


def test_attach_and_use_store_are_two_commands():
    assert {"attach", "use-store"} <= set(main.list_commands(click.Context(main)))
    assert "file" in [param.name for param in main.commands["attach"].params]
    assert "url" in [param.name for param in main.commands["use-store"].params]


def test_a_second_command_of_one_name_is_refused():
    group = click.Group()
    command("twice", group)(lambda: None)
    with pytest.raises(ValueError, match="already a command twice"):
        command("twice", group)(lambda: None)
