"""Gives up a command's place under `max_in_flight` for as long as it only waits."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial

from soma.refusal import Refusal
from soma_client import Client
from soma_client.api.session import POLL_S
from soma_client.run_folder import RunFolder
from soma_server.cli.connection import held_claim


@contextmanager
def idling(hub: Client, *, give_up: bool = True) -> Iterator[None]:
    """Without this, a command at its agent's limit would keep its own child from being claimed.

    Of waits that run side by side, the last to end takes the place back, since an earlier one
    would block the others' children. If that one is killed, the command's worker does.

    `give_up` is false if the place is passed straight to a child, as by `soma run`.

    A refusal means that the lease has ended, which is for the command's worker to act on.
    """
    if not (held := held_claim()):
        yield
        return
    id, token, agent = held
    run = RunFolder.of(id)

    def go_on() -> None:
        ask = partial(hub.heartbeat, id, idle=False, wait_s=POLL_S, agent=agent, lease_token=token)
        with run.ending_idleness() if run else nullcontext(True) as is_due, suppress(Refusal):
            while is_due and ask().idle:
                pass

    try:
        with run.waiting() if run else nullcontext():
            with suppress(Refusal):
                if give_up:
                    hub.heartbeat(id, idle=True, agent=agent, lease_token=token)
            yield
    except Exception:  # After Ctrl-C it must end at once.
        go_on()
        raise
    go_on()
