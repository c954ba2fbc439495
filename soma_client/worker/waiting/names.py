"""Names a run's records, so that a later run of the same function finds them.

docs/waiting.md states these rules. Stored work depends on them, so they must never change.
"""

import asyncio
import threading
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

from soma.envelope import Envelope
from soma.refusal import Refusal, invalid, quoted
from soma_client.record_keys import digest, escaped, key_of, question_name

# What says which task a child is. Its terms, such as a budget, may differ in a later run.
CONTENT = (
    "to",
    "goal",
    "task",
    "input",
    "capability",
    "context_query",
    "context_space",
    "cold_refs",
)


def current_caller() -> object:
    """Returns the running task, or else the current thread."""
    with suppress(RuntimeError):
        return asyncio.current_task()
    return threading.current_thread()


def _arguments_of(call: partial[Any]) -> object:
    """Returns a call's arguments for comparing: JSON by its content, and the rest by identity."""

    def mark(value: Any) -> str | int:
        with suppress(Refusal):
            return digest(value)
        return id(value)

    return [*map(mark, call.args)], {name: mark(value) for name, value in call.keywords.items()}


class Names:
    """Counts the uses of each name in one function or step, whose task or thread is `owner`."""

    def __init__(self, owner: object, within: str = "") -> None:
        self.owner = owner
        self._within = within
        self._uses: Counter[str] = Counter()
        self._users: dict[str, object] = {}
        # By name, the last step, if it raised: its key, its call, and its arguments as they were.
        self._raised: dict[str, tuple[str, partial[Any], object]] = {}
        self._last_output = within
        self._lock = threading.Lock()

    def child(self, child: Envelope) -> str:
        content = {name: getattr(child, name) for name in CONTENT}
        stated = {name: value for name, value in content.items() if value not in (None, "", [])}
        return self._next(f"call:{digest(stated)}")

    def question(self, key: str | None, text: str, options: list[str], to: str | None) -> str:
        return self._next(question_name(key, text, options, to))

    def sleep(self, key: str | None, seconds: float) -> str:
        if key is not None:
            return self._next(f"sleep:{escaped(key)}")
        return self._next(
            "sleep:" if current_caller() is self.owner else f"sleep:{digest(seconds)}"
        )

    def step(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        """Tasks and threads reach a step in any order, so a count cannot tell theirs apart."""
        base, caller = escaped(name), current_caller()
        if caller is not self.owner and (args or kwargs):
            with suppress(Refusal):  # The arguments are not plain JSON.
                return self._next(f"{base}:{digest([list(args), kwargs])}")
        if self._users.setdefault(base, caller) is not caller:
            raise invalid(
                "name",
                f"two tasks or threads have a step named {quoted(name)}, so a later run could give"
                " one the other's value; name them apart, or give them JSON arguments",
            )
        return self._next(base)

    def step_raised(self, name: str, key: str, call: partial[Any]) -> None:
        self._raised[name] = key, call, _arguments_of(call)

    def retried_step(self, name: str, call: partial[Any]) -> str | None:
        """Returns the key of the step that just raised, if this call repeats it.

        A later run may need no retry. Counting this one would shift its keys onto other values.
        """
        if not (raised := self._raised.pop(name, None)):
            return None
        key, earlier, arguments = raised
        return key if (earlier.func, arguments) == (call.func, _arguments_of(call)) else None

    def output(self, value: Any) -> str:
        """Each key depends on all before it, so a run repeats nothing until its output differs."""
        with self._lock:
            self._last_output = digest([self._last_output, value])
            return self._last_output

    def _next(self, name: str) -> str:
        with self._lock:
            self._uses[name] += 1
            use = self._uses[name]
        return key_of(name, use, self._within)
