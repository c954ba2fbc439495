"""A public node's limit on each client's requests."""

import ipaddress
import threading
from collections import OrderedDict, deque

from soma.refusal import Code, Refusal
from soma.wording import plural
from soma_server.service.engine.node import Node

HOUR_S = 3600
MAX_CLIENTS = 100_000


def _client(address: str) -> str:
    """Returns the key under which an address is counted. An IPv6 client has a whole /64."""
    if ":" not in address:
        return address
    parsed = ipaddress.IPv6Address(address.partition("%")[0])
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class RateLimit:
    def __init__(self, node: Node) -> None:
        self._most = node.settings.public_requests_per_hour
        self._clock = node.clock
        self._requests: OrderedDict[str, deque[float]] = OrderedDict()
        self._lock = threading.Lock()

    def count(self, address: str) -> None:
        client, now = _client(address), self._clock()
        with self._lock:
            times = self._requests.setdefault(client, deque(maxlen=self._most))
            self._requests.move_to_end(client)
            if len(self._requests) > MAX_CLIENTS:
                self._requests.popitem(last=False)
            if len(times) == self._most and (wait := times[0] + HOUR_S - now) > 0:
                most = plural(self._most, "request")
                detail = f"this public node takes {most} an hour; wait {wait:.0f} s"
                raise Refusal(Code.RATE_LIMITED, "rate", detail, wait)
            times.append(now)
