"""The limit on the envelopes that each sender has accepted in an hour."""

from collections import Counter

from soma.refusal import Code, Refusal, quoted
from soma_server.service.engine.batch import Batch


class Quota:
    """Counts by the minute, so an envelope weighs on its sender for up to 61 of them."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._minute = int(batch.now // 60)
        self._stored: dict[str, tuple[int, int | None]] = {}
        self._accepted = Counter[str]()
        batch.at_end(self._write)

    def check(self, sender: str) -> None:
        batch, most = self._batch, self._batch.node.settings.quota_per_hour
        if sender not in self._stored:
            self._stored[sender] = batch.tx.accounts.sent_since(sender, self._minute - 60)
        count, first_minute = self._stored[sender]
        if count + self._accepted[sender] >= most:
            wait = 60 * ((first_minute or self._minute) + 61) - batch.now
            detail = f"{quoted(sender)} has sent its {most} envelopes an hour; wait {wait:.0f} s"
            raise Refusal(Code.RATE_LIMITED, "quota", detail, wait)

    def count(self, sender: str) -> None:
        self._accepted[sender] += 1

    def _write(self) -> None:
        self._batch.tx.accounts.add_sent(self._accepted, self._minute, self._minute - 60)
        if shared := self._batch.shared:
            most = self._batch.node.settings.quota_per_hour
            for sender in self._accepted:
                shared.store.confirm_quota(sender, self._minute - 60, most)
