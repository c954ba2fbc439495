"""Loads plugins and calls them, so that a failure or a hang affects only the calling operation."""

import importlib.metadata
import logging
import pkgutil
import queue
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from soma.refusal import Code, Refusal, nearest, quoted
from soma.urls import scrubbed
from soma_server.pool import Pool
from soma_server.settings import Settings

log = logging.getLogger("soma")
T = TypeVar("T")

ENTRY_POINT = "soma.plugins"
# Each interface, and the methods that an object must have to implement it.
INTERFACES = {
    "signer": ("sign", "verify"),
    "mandate": ("check",),
    "meter": ("quote",),
    "memory": ("pack",),
    "anchor": ("append", "verify_chain"),
}
# A plugin call that hangs keeps its thread even after it has timed out, so the pool is large.
MAX_THREADS = 1024


def _function(reference: str) -> Callable[[], Any]:
    names_file = "/" in reference or reference.partition(":")[0].endswith(".py")
    found: Callable[[], Any] | None = None if names_file else pkgutil.resolve_name(reference)
    if not callable(found):
        raise ValueError("name it as MODULE:FUNCTION, such as my_engine:components")
    return found


class Plugins:
    def __init__(self, settings: Settings) -> None:
        # The object that implements each interface, by the interface's name.
        self.parts: dict[str, Any] = {}
        self.problems: list[str] = []
        self._timeout_s = settings.plugin_timeout_s
        self._pool = Pool("soma-plugin", MAX_THREADS)
        if settings.plugins and str(Path.cwd()) not in sys.path:
            # The working directory goes last, so that a file in it cannot shadow a library.
            sys.path.append(str(Path.cwd()))
        installed = [
            f"{point.module}:{point.attr}"
            for point in importlib.metadata.entry_points(group=ENTRY_POINT)
        ]
        for reference in dict.fromkeys([*settings.plugins, *installed]):
            try:
                self._add(_function(reference)())
            except (Exception, SystemExit) as error:
                cause = f"{type(error).__name__}: {scrubbed(str(error))}"
                problem = f"the plugin {reference} did not load: {cause}"
                log.error("the plugin %s did not load: %s", reference, error)
                self.problems.append(problem)

    def _add(self, parts: Any) -> None:
        if not isinstance(parts, Mapping):
            raise TypeError('it must return a dict, such as {"mandate": obj}')
        for kind, part in parts.items():
            if kind not in INTERFACES:
                raise TypeError(f"{kind!r} is no interface; {nearest(str(kind), INTERFACES)}")
            if kind in self.parts:
                raise TypeError(f"{self.name(kind)!r} is the {kind} already")
            for method in INTERFACES[kind]:
                if not callable(getattr(part, method, None)):
                    raise TypeError(f"its {kind} has no method {method}")
        self.parts.update(parts)

    def name(self, kind: str) -> str:
        part = self.parts[kind]
        return str(getattr(part, "name", type(part).__name__))

    def call(self, kind: str, use: Callable[[Any], T]) -> T:
        """Runs `use(plugin)` on another thread and waits. Refuses if it raises or times out."""
        answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._pool.submit(partial(_attempt, use, self.parts[kind], answers))
        try:
            answer: T = answers.get(timeout=self._timeout_s)
        except queue.Empty:
            trouble = f"gave no answer in {self._timeout_s:g} s"
        else:
            if not isinstance(answer, BaseException):
                return answer
            log.error("the %s plugin failed", kind, exc_info=answer)
            trouble = f"failed with {type(answer).__name__}; the hub's log has the details"
        code = Code.MANDATE if kind == "mandate" else Code.UNAVAILABLE
        raise Refusal(code, "plugin", f"the {kind} plugin {quoted(self.name(kind))} {trouble}")

    def close(self) -> None:
        self._pool.close(wait=False)


def _attempt(use: Callable[[Any], Any], part: Any, answers: "queue.SimpleQueue[Any]") -> None:
    try:
        answers.put(use(part))
    except BaseException as error:
        answers.put(error)


def verdict(answer: Any) -> tuple[bool, str]:
    """Checks that a plugin's answer is `(bool, reason)`, and returns it with a bounded reason.

    Only a real bool is accepted, so that an accidental truthy value cannot allow an action.
    """
    allowed, reason = answer
    if not isinstance(allowed, bool):
        raise TypeError(f"a verdict must be True or False, not {type(allowed).__name__}")
    return allowed, str(reason)[:1000].encode(errors="replace").decode()
