"""One `soma run`: its envelope is sent, claimed, held while the command runs, and ended."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from soma import Envelope, Refusal, limits
from soma.refusal import invalid
from soma.v1 import models
from soma_client import aio, connect
from soma_client.api.session import new_token
from soma_client.links.base import Address, bearer
from soma_client.run_folder import RunFolder
from soma_client.worker import Fail, Job, llm
from soma_client.worker.attempt import Attempt
from soma_client.worker.command import claim_environment
from soma_client.worker.lending import Lender
from soma_client.worker.places import keeping_place
from soma_server.cli import output
from soma_server.cli.connection import PROBE_S, TIMEOUT_S, held_claim, hub_key, own_key
from soma_server.cli.work.foreground import Foreground
from soma_server.gateway.providers import SDKS

# A run gets no second attempt, so its lease must outlast a loaded machine.
LEASE_S = 300.0
NO_PROVIDER = (
    "the hub has no model provider, so no model call could be capped; add one with"
    " `soma providers add anthropic` (or openai), or give --no-gateway"
)


class Run:
    """`providers` is None to leave the command's model settings alone."""

    def __init__(
        self, argv: Sequence[str], providers: Sequence[str] | None, timeout_s: float | None
    ) -> None:
        # The command's exit status or negated signal. It stays None if the hub's side ended it.
        self.status: int | None = None
        self._argv = argv
        self._providers = providers
        self._timeout_s = timeout_s

    def run(self, envelope: Envelope, url: str, token: str | None) -> str:
        """Returns the envelope's id, once it has closed."""
        agent = envelope.sender
        self._url = url
        self._options: dict[str, Any] = {"agent": agent, "key": own_key(agent), "token": token}
        self._options["hub_key"] = hub_key()
        with TemporaryDirectory(prefix="soma-", ignore_cleanup_errors=True) as folder:
            self._folder = RunFolder(Path(folder))
            return asyncio.run(self._run(envelope, Address.parse(url)))

    async def _run(self, envelope: Envelope, where: Address) -> str:
        agent, probe = envelope.sender, aio.open_link(where, TIMEOUT_S)
        async with (
            aio.connect(self._url, timeout=TIMEOUT_S, **self._options) as hub,
            aio.Client(probe),
        ):
            lender = Lender(hub, probe, where, agent, bearer(self._options["token"]))
            lender.managed = (await hub.health()).profile == "managed"
            held, lease_token = held_claim(), new_token()
            # Inside a claim, the worker's free slots would otherwise take the run for a job.
            parent_lease = held[1] if held else None
            id = (await hub.send(envelope, lease_token=parent_lease, claim_token=lease_token)).id
            try:
                claim = await hub.claim(id, lease_s=LEASE_S, lease_token=lease_token)
                assert claim is not None
                job = Job(claim, hub, lender.credentials)
                job.usage["cpu_seconds"] = 0  # The user's own machine is not charged for.
                await self._warn_of_unset_keys(hub, claim.llm)
                self._env = self._with_gateway(
                    await claim_environment(job, self._folder), claim.llm
                )
            except BaseException as error:
                with suppress(Refusal, OSError):
                    await hub.cancel(id, f"its command did not start: {error}")
                raise
            attempt = Attempt(hub, job, LEASE_S, is_stopping=lambda: True)
            await attempt.run(self._handle, self._timeout_s)
            return id

    async def _warn_of_unset_keys(self, hub: aio.Client, given: models.Llm | None) -> None:
        """An agent may retry the gateway's refusal for minutes, and not show it."""
        if self._providers is None or given is None:
            return
        names = llm.chosen(given, self._providers)
        with suppress(Refusal):  # Not every caller may list the providers.
            for each in await hub.providers():
                if each.name in names and each.key_env and not each.key_set:
                    output.say(
                        f"soma: calls to {each.name} will fail, since {each.key_env} is not set;"
                        " export it here, or where `soma serve` starts if that runs",
                        err=True,
                    )

    def _with_gateway(self, env: dict[str, str], given: models.Llm | None) -> dict[str, str]:
        if self._providers is None:
            return env
        if given is None:
            raise invalid("provider", NO_PROVIDER)
        # The key of an API that has no provider would let the command spend past its cap.
        served = {api.name for api in given.apis.values()}
        for name in sorted(SDKS.keys() - served):
            sdk = SDKS[name]
            if os.environ.get(sdk.key_env):
                advice = f"to call that API, run `soma providers add {name}`"
                output.say(f"soma: the command does not get {sdk.key_env}; {advice}", err=True)
            env = llm.without(env, (sdk.key_env, *sdk.other_key_envs))
        return llm.through_gateway(env, given, self._providers)

    async def _handle(self, job: Job[Any]) -> dict[str, int]:
        try:
            async with keeping_place(job, self._folder):
                status = await Foreground(self._argv, self._env, lambda: self._hold_long(job)).run()
        except OSError as error:
            raise Fail(f"it cannot be run: {error.strerror}", final=True) from None
        self.status = status
        if status:
            how = f"exited with {status}" if status > 0 else f"was ended by signal {-status}"
            raise Fail(f"the command {how}", final=True)
        return {"exit_status": 0}

    def _hold_long(self, job: Job[Any]) -> None:
        """Nothing renews the lease of a run that Ctrl-Z has stopped."""
        token = job.claim.lease.token
        with (
            suppress(Refusal, OSError),
            connect(self._url, timeout=PROBE_S, **self._options) as hub,
        ):
            hub.heartbeat(job.id, lease_s=limits.MAX_LEASE_S, lease_token=token)
