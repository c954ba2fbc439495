"""Gives up a command's place under `max_in_flight` for as long as it only waits."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from soma.refusal import Refusal
from soma_client import Client
from soma_client.api.session import POLL_S
from soma_server.cli.connection import held_claim


@contextmanager
def idling(hub: Client) -> Iterator[None]:
    """Without this, a command at its agent's limit would keep its own child from being claimed.

    A refusal means that the lease has ended, which is for the command's worker to act on.
    """
    if not (held := held_claim()):
        yield
        return
    id, token, agent = held

    def go_on() -> None:
        with suppress(Refusal):
            while hub.heartbeat(id, idle=False, wait_s=POLL_S, agent=agent, lease_token=token).idle:
                pass

    with suppress(Refusal):
        hub.heartbeat(id, idle=True, agent=agent, lease_token=token)
    try:
        yield
    except Exception:  # After Ctrl-C it must end at once.
        go_on()
        raise
    go_on()
