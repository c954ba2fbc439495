"""What the suite asks of a hub."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

Reply = dict[str, Any]

PAGE = 100


class Failed(Exception):
    """The hub did not do what a case expects."""


class NotOffered(Exception):
    """The hub has no such operation."""


class Refused(Exception):
    """For the one method whose return value has no room for a refusal."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.get("reason"))
        self.reply = reply


class Subject(Protocol):
    """Enough for the core level. A reply is the HTTP reply, refusals included.

    For the further levels, add `call(operation, /, **members)`, which makes any RPC by its name in
    snake_case, or raises `NotOffered`.
    """

    def send(self, **members: Any) -> Reply: ...

    def inbox(self, agent: str) -> list[Reply]: ...

    def claim(self, id: str, agent: str) -> Reply: ...

    def complete(self, id: str, result: Any, agent: str) -> Reply: ...

    def route(self, id: str) -> Reply: ...

    def stats(self) -> Reply: ...

    def verify(self, envelope: Reply) -> tuple[bool, str]: ...


class Caller(ABC):
    """A subject that is made of `call` alone."""

    @abstractmethod
    def call(self, operation: str, /, **members: Any) -> Reply:
        """The members of a send are the envelope's own, as in the HTTP body."""

    @abstractmethod
    def close(self) -> None: ...

    def send(self, **members: Any) -> Reply:
        return self.call("send", **members)

    def inbox(self, agent: str) -> list[Reply]:
        """Every page, since others' work for `*` may come first."""
        items: list[Reply] = []
        after: Reply = {}
        while True:
            page = self.call("list_inbox", agent=agent, limit=PAGE, **after)
            if "items" not in page:
                raise Refused(page)
            items += page["items"]
            if not page.get("more"):
                return items
            if page["cursor"] == after.get("cursor"):
                raise Failed("the inbox has more, but its cursor does not move")
            after = {"cursor": page["cursor"]}

    def claim(self, id: str, agent: str) -> Reply:
        return self.call("claim", id=id, agent=agent)

    def complete(self, id: str, result: Any, agent: str) -> Reply:
        return self.call("complete", id=id, result=result, agent=agent)

    def route(self, id: str) -> Reply:
        return self.call("route", id=id)

    def stats(self) -> Reply:
        return self.call("stats")

    def verify(self, envelope: Reply) -> tuple[bool, str]:
        verdict = self.call("verify", envelope=envelope)
        if "code" in verdict:  # a refusal, which is no verdict
            raise Refused(verdict)
        return verdict["ok"], verdict.get("reason", "")
