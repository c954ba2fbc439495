"""The methods with which a job waits. An async function awaits each, and a plain one calls it."""

import asyncio
import concurrent.futures
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from soma import limits
from soma.envelope import Envelope
from soma.names import label
from soma.v1 import models
from soma.wire import jsontext
from soma_client import aio
from soma_client.worker.waiting.children import child_of
from soma_client.worker.waiting.names import Names, current_caller
from soma_client.worker.waiting.pacing import Operation

if TYPE_CHECKING:
    from soma_client.worker.waiting.run import Run

T = TypeVar("T")


class _Scope(NamedTuple):
    """A job's function, or one of its steps."""

    job: "WaitingMethods"
    names: Names
    step: Operation | None = None


_scope: ContextVar[_Scope | None] = ContextVar("soma_scope", default=None)


class WaitingMethods:
    claim: models.ClaimResponse
    hub: Any
    # The attempt sets these three. `_run` is called on the loop, and only if a method is used.
    _loop: asyncio.AbstractEventLoop
    _run: "Callable[[], Run]"
    _owner: object

    def call(self, to: str, task: str, *, key: str | None = None, **members: Any) -> Any:
        """Sends a child, and returns its result or raises `ChildFailed`.

        `members` are an envelope's or a mandate's, such as `input` and `max_cost_usd`. A later run
        gets the same child if it has the same content, or the same `key`.
        """
        envelope, key = self._keyed({"to": to, "task": task, "key": key, **members})
        return self._perform("call", lambda run, operation: run.call(operation, envelope, key))

    def gather(
        self,
        calls: Iterable[tuple[str, str] | Mapping[str, Any]],
        *,
        return_exceptions: bool = False,
        **members: Any,
    ) -> Any:
        """Sends children together, and returns their results in order once all have ended.

        Each is a pair of addressee and task, or a mapping of `call`'s arguments. `members` apply to
        all. The first failure is raised, or with `return_exceptions` each takes its result's place.
        """
        if "key" in members:
            raise TypeError("one key would make them one child; give each call its own")
        keyed = [self._keyed(members | _arguments(call)) for call in calls]
        return self._perform(
            "gather", lambda run, operation: run.gather(operation, keyed, return_exceptions)
        )

    def step(self, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Calls `function` and records its JSON value, unless an earlier run has recorded one."""
        if not callable(function):
            raise TypeError("give job.step a function and its arguments, not the result of a call")
        names, call = self._scope.names, partial(function, *args, **kwargs)
        use = names.step(name, args, kwargs)
        on_error = partial(names.step_failed, use)
        step = self._async_step if self._is_async else self._plain_step
        return self._noted("step", step(self._operation(), use.key, call, on_error))

    def ask(
        self,
        question: str,
        *,
        to: str | None = None,
        options: Sequence[str] = (),
        key: str | None = None,
        timeout_s: float | None = None,
    ) -> Any:
        """Returns the answer to a question, or raises `TimeoutError` after `timeout_s`.

        It goes to `to`, or else to the sender of the tree's root. A later run gets the same answer
        if it asks in the same words, or with the same `key`.
        """
        if isinstance(options, str):
            raise TypeError('options is a list of answers, such as ["yes", "no"]')
        if timeout_s is not None:
            limits.seconds("timeout_s", timeout_s, limits.MAX_TTL_S)
        key = self._scope.names.question(key, question, list(options), to)
        terms = {"to": to, "options": list(options), "key": key}
        return self._perform("ask", lambda run, op: run.ask(op, question, timeout_s, **terms))

    def sleep(self, seconds: float, *, key: str | None = None) -> Any:
        """Waits until `seconds` after the first run that came here."""
        limits.seconds("seconds", seconds, limits.MAX_TTL_S)
        key = self._scope.names.sleep(key, seconds)
        return self._perform("sleep", lambda run, operation: run.sleep(operation, key, seconds))

    def emit(self, output: Any) -> Any:
        """Adds partial output to the envelope's events, unless an earlier run has."""
        output = jsontext.loads(jsontext.dumps(output, "output"))
        key = self._scope.names.output(output)
        return self._perform("emit", lambda run, operation: run.emit(operation, key, output))

    @property
    def _is_async(self) -> bool:
        return isinstance(self.hub, aio.Client)

    @property
    def _scope(self) -> _Scope:
        scope = _scope.get()
        if scope and scope.job is self:
            return scope
        # `setdefault` is atomic, so the function's threads all get the same one.
        names = vars(self).get("_names") or vars(self).setdefault("_names", Names(self._owner))
        return _Scope(self, names)

    def _keyed(self, members: dict[str, Any]) -> tuple[Envelope, str]:
        key = members.pop("key", None)
        child = child_of(self.claim.envelope, members)
        if key is None:
            return child, self._scope.names.child(child)
        return child, label("key", key, limits.MAX_KEY)

    def _operation(self) -> Operation:
        return Operation(self._scope.step, current_caller() is self._owner)

    def _perform(self, method: str, work: "Callable[[Run, Operation], Awaitable[Any]]") -> Any:
        operation = self._operation()

        async def perform() -> Any:
            run = self._run()
            if self._is_async:  # It may have been handed to a task since it was named.
                operation.blocks_function = current_caller() is self._owner
            try:
                await run.pacer.begin(operation)
                return await work(run, operation)
            finally:
                run.pacer.end(operation)

        return self._noted(method, perform()) if self._is_async else self._on_loop(perform())

    def _noted(self, method: str, outcome: T) -> T:
        """Keeps an async function's coroutine until it has started, for `_never_awaited`."""
        if self._is_async:
            begun = vars(self).setdefault("_coroutines", [])
            while begun and not _is_unstarted(begun[-1][1]):
                begun.pop()
            begun.append((method, outcome))
        return outcome

    def _never_awaited(self) -> str | None:
        """Returns the name of a method that was called without `await`, and so did nothing."""
        forgotten = [each for each in vars(self).pop("_coroutines", ()) if _is_unstarted(each[1])]
        for _, coroutine in forgotten:
            coroutine.close()
        return forgotten[0][0] if forgotten else None

    def _on_loop(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except concurrent.futures.CancelledError:
            # Unlike that one, this is no `Exception`, so the function does not catch it by mistake.
            raise asyncio.CancelledError from None

    @contextmanager
    def _inside(self, step: Operation, key: str) -> Iterator[None]:
        outside = _scope.set(_Scope(self, Names(current_caller(), key), step))
        try:
            yield
        finally:
            _scope.reset(outside)

    async def _begin_step(self, step: Operation, key: str) -> tuple[bool, Any]:
        await self._run().pacer.begin(step)
        return await self._run().recorded(key)

    async def _async_step(
        self, step: Operation, key: str, function: Callable[[], Any], on_error: Callable[[], None]
    ) -> Any:
        try:
            found, value = await self._begin_step(step, key)
            if found:
                return value
            with self._inside(step, key):
                value = function()
                if inspect.isawaitable(value):
                    value = await value
            return await self._run().record(key, value)
        except BaseException:  # A timeout around a step cancels it, and the function may go on.
            on_error()
            raise
        finally:
            self._run().pacer.end(step)

    def _plain_step(
        self, step: Operation, key: str, function: Callable[[], Any], on_error: Callable[[], None]
    ) -> Any:
        try:
            found, value = self._on_loop(self._begin_step(step, key))
            if found:
                return value
            with self._inside(step, key):
                value = function()
                if inspect.iscoroutine(value):
                    value = asyncio.run(value)
            return self._on_loop(self._run().record(key, value))
        except BaseException:
            on_error()
            raise
        finally:
            self._loop.call_soon_threadsafe(self._run().pacer.end, step)


def _is_unstarted(coroutine: Coroutine[Any, Any, Any]) -> bool:
    return inspect.getcoroutinestate(coroutine) == inspect.CORO_CREATED


def _arguments(call: tuple[str, str] | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(call, Mapping):
        return dict(call)
    if not (isinstance(call, tuple | list) and len(call) == 2):
        raise TypeError("job.gather takes a list of (to, task) pairs, or of mappings of arguments")
    return {"to": call[0], "task": call[1]}
