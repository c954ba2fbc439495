"""Schedules and webhooks."""

from collections.abc import Mapping, Sequence
from typing import Any

from soma.envelope import Envelope, new_id
from soma.v1 import models
from soma_client.api.session import Session


class AutomationApi(Session):
    async def add_schedule(
        self,
        name: str,
        envelope: Envelope | Mapping[str, Any],
        *,
        cron: str | None = None,
        every_s: float | None = None,
        timezone: str | None = None,
        overlap: bool = False,
    ) -> models.AddScheduleResponse:
        """Has the hub send a copy of `envelope` at each tick. It replaces one of that name."""
        if not isinstance(envelope, Envelope):
            envelope = Envelope.from_dict(envelope)
        members = envelope.to_send()
        for own in ("id", "created_at"):  # An `Envelope` has both even if it was given neither.
            members.pop(own, None)
        if envelope.leaves_to_hub("sender") and (sender := self._agent or self._proved):
            members["sender"] = sender
        timing = {"cron": cron, "every_s": every_s, "timezone": timezone, "overlap": overlap}
        response = await self._call("add_schedule", name=name, envelope=members, **timing)
        return models.AddScheduleResponse.from_proto(response)

    async def schedules(self) -> list[models.Schedule]:
        """Returns the caller's schedules, with their next times and last outcomes."""
        merged = await self._merged_pages("list_schedules", "schedules", None)
        return models.ListSchedulesResponse.from_proto(merged).schedules

    async def pause_schedule(self, name: str) -> models.Schedule:
        response = await self._call("pause_schedule", name=name)
        return models.PauseScheduleResponse.from_proto(response).schedule

    async def resume_schedule(self, name: str) -> models.Schedule:
        response = await self._call("resume_schedule", name=name)
        return models.ResumeScheduleResponse.from_proto(response).schedule

    async def run_schedule(self, name: str, *, request_id: str | None = None) -> str:
        """Sends a schedule's envelope now, and returns its id."""
        response = await self._call("run_schedule", name=name, request_id=request_id or new_id())
        return str(response.id)

    async def remove_schedule(self, name: str) -> bool:
        """Returns whether there was such a schedule."""
        return bool((await self._call("remove_schedule", name=name)).removed)

    async def add_webhook(
        self, url: str | None = None, on: Sequence[str] = (), *, id: str | None = None
    ) -> models.AddWebhookResponse:
        """Adds a webhook, and returns its secret. For a known `url` or `id`, it changes `on`."""
        events = [on] if isinstance(on, str) else list(on)
        response = await self._call("add_webhook", url=url, on=events, id=id, request_id=new_id())
        return models.AddWebhookResponse.from_proto(response)

    async def webhooks(self) -> list[models.Webhook]:
        return models.ListWebhooksResponse.from_proto(await self._call("list_webhooks")).webhooks

    async def test_webhook(self, id: str) -> models.TestWebhookResponse:
        """Posts one message now, and returns how the receiver answered."""
        return models.TestWebhookResponse.from_proto(await self._call("test_webhook", id=id))

    async def remove_webhook(self, id: str) -> bool:
        """Returns whether there was such a webhook."""
        return bool((await self._call("remove_webhook", id=id)).removed)
