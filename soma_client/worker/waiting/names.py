"""Names a run's records, so that a later run of the same function finds them.

docs/waiting.md states these rules. Stored work depends on them, so they must never change.
"""

import asyncio
import threading
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from soma.envelope import Envelope
from soma.refusal import Refusal, invalid, quoted
from soma_client.record_keys import digest, escaped, failure_of, key_of, question_name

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


class StepUse(NamedTuple):
    name: str
    key: str


class Names:
    """Counts the uses of each name in one function or step, whose task or thread is `owner`."""

    def __init__(self, owner: object, within: str = "") -> None:
        self.owner = owner
        self._within = within
        self._uses: Counter[str] = Counter()
        self._users: dict[str, object] = {}
        self._failures = 0
        # A name's first use takes on only the failures of names that are shared, so that a function
        # which repeats no name repeats no step. The others wait here for their name's second use.
        self._lone_failures: dict[str, int] = {}
        self._shared_failures = 0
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

    def step(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> StepUse:
        """Tasks and threads reach a step in any order, so a count cannot tell theirs apart."""
        base, caller = escaped(name), current_caller()
        if caller is not self.owner and (args or kwargs):
            with suppress(Refusal):  # The arguments are not plain JSON.
                exact = f"{base}:{digest([list(args), kwargs])}"
                return StepUse(exact, self._next(exact))
        if self._users.setdefault(base, caller) is not caller:
            raise invalid(
                "name",
                f"two tasks or threads have a step named {quoted(name)}, so a later run could give"
                " one the other's value; name them apart, or give them JSON arguments",
            )
        with self._lock:
            self._uses[base] += 1
            use = self._uses[base]
            self._shared_failures ^= self._lone_failures.pop(base, 0)
            failures = self._failures if use > 1 else self._shared_failures
        return StepUse(base, key_of(base, use, self._within, failures))

    def step_failed(self, use: StepUse) -> None:
        failure = failure_of(use.key)
        with self._lock:
            self._failures ^= failure
            if self._uses[use.name] > 1:
                self._shared_failures ^= failure
            else:
                self._lone_failures[use.name] = failure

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
