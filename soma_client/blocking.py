"""The blocking client. It runs the coroutines of `Api` over a link that never suspends them."""

import functools
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from soma.signing import Key
from soma_client.api import Api
from soma_client.links.base import DEFAULT_TIMEOUT_S, Address, Link, bearer
from soma_client.payer import Payer

P = ParamSpec("P")
T = TypeVar("T")


def _finish(work: Awaitable[T]) -> T:
    try:
        next(work.__await__())
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise RuntimeError("a blocking link suspended")


async def _sleep(seconds: float) -> None:
    time.sleep(seconds)


def _blocking(
    method: Callable[Concatenate[Api, P], Awaitable[T]],
) -> Callable[Concatenate["Client", P], T]:
    def run(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _finish(method(client._api, *args, **kwargs))

    functools.update_wrapper(run, method)
    return run


def _iterating(
    method: Callable[Concatenate[Api, P], AsyncIterator[T]],
) -> Callable[Concatenate["Client", P], Iterator[T]]:
    def run(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(client._api, *args, **kwargs)
        while True:
            try:
                yield _finish(anext(items))
            except StopAsyncIteration:
                return

    functools.update_wrapper(run, method)
    return run


class Client:
    """A blocking client of a hub. Any number of threads may share one."""

    def __init__(self, api: Api) -> None:
        if isinstance(api, str):
            raise TypeError("to reach a hub at an address, call soma_client.connect(address)")
        self._api = api

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    def holding(self, id: str, lease_token: str, agent: str) -> "Client":
        """Returns a client on the same connection that knows of this claim and no other."""
        return Client(self._api.holding(id, lease_token, agent))

    def patient(self) -> "Client":
        """Returns a client on the same connection whose calls wait out any outage of the hub."""
        return Client(self._api._patient(_sleep))

    close = _blocking(Api.close)
    send = _blocking(Api.send)
    send_many = _blocking(Api.send_many)
    inbox = _blocking(Api.inbox)
    subscribe = _iterating(Api.subscribe)
    claim = _blocking(Api.claim)
    find_claim = _blocking(Api.find_claim)
    claim_many = _blocking(Api.claim_many)
    heartbeat = _blocking(Api.heartbeat)
    complete = _blocking(Api.complete)
    complete_and_claim = _blocking(Api.complete_and_claim)
    complete_many = _blocking(Api.complete_many)
    fail = _blocking(Api.fail)
    decline = _blocking(Api.decline)
    cancel = _blocking(Api.cancel)
    retry = _blocking(Api.retry)
    get = _blocking(Api.get)
    wait = _blocking(Api.wait)
    record_step = _blocking(Api.record_step)
    get_step = _blocking(Api.get_step)
    steps = _blocking(Api.steps)
    suspend = _blocking(Api.suspend)
    child_ends = _blocking(Api.child_ends)
    follow_children = _iterating(Api.follow_children)
    ask = _blocking(Api.ask)
    answer = _blocking(Api.answer)
    question = _blocking(Api.question)
    wait_for_answer = _blocking(Api.wait_for_answer)
    questions = _blocking(Api.questions)
    emit = _blocking(Api.emit)
    events = _blocking(Api.events)
    watch = _iterating(Api.watch)
    list = _blocking(Api.list)
    listing = _blocking(Api.listing)
    verify = _blocking(Api.verify)
    stats = _blocking(Api.stats)
    activity = _blocking(Api.activity)
    prune = _blocking(Api.prune)
    health = _blocking(Api.health)
    spend = _blocking(Api.spend)
    reserve = _blocking(Api.reserve)
    settle = _blocking(Api.settle)
    set_limit = _blocking(Api.set_limit)
    limits = _blocking(Api.limits)
    remove_limit = _blocking(Api.remove_limit)
    approve = _blocking(Api.approve)
    route = _blocking(Api.route)
    tree = _blocking(Api.tree)
    usage = _blocking(Api.usage)
    pay = _blocking(Api.pay)
    payments = _blocking(Api.payments)
    resolve_payment = _blocking(Api.resolve_payment)
    register = _blocking(Api.register)
    create_token = _blocking(Api.create_token)
    update_agent = _blocking(Api.update_agent)
    revoke = _blocking(Api.revoke)
    agents = _blocking(Api.agents)
    import_agents = _blocking(Api.import_agents)
    reputation = _blocking(Api.reputation)
    evidence = _iterating(Api.evidence)
    remember = _blocking(Api.remember)
    recall = _blocking(Api.recall)
    forget = _blocking(Api.forget)
    forget_all = _blocking(Api.forget_all)
    mirror = _blocking(Api.mirror)
    mirrored = _blocking(Api.mirrored)
    fact = _blocking(Api.fact)
    facts = _iterating(Api.facts)
    spaces = _blocking(Api.spaces)
    embed_facts = _blocking(Api.embed_facts)
    put_artifact = _blocking(Api.put_artifact)
    get_artifact = _blocking(Api.get_artifact)
    stream_artifact = _iterating(Api.stream_artifact)
    save_artifact = _blocking(Api.save_artifact)
    checkpoint = _blocking(Api.checkpoint)
    prove = _blocking(Api.prove)
    verify_history = _blocking(Api.verify_history)
    export_history = _iterating(Api.export_history)
    import_history = _blocking(Api.import_history)
    histories = _blocking(Api.histories)
    add_provider = _blocking(Api.add_provider)
    providers = _blocking(Api.providers)
    set_model_price = _blocking(Api.set_model_price)
    remove_model_price = _blocking(Api.remove_model_price)
    remove_provider = _blocking(Api.remove_provider)
    model_calls = _blocking(Api.model_calls)
    add_schedule = _blocking(Api.add_schedule)
    schedules = _blocking(Api.schedules)
    pause_schedule = _blocking(Api.pause_schedule)
    resume_schedule = _blocking(Api.resume_schedule)
    run_schedule = _blocking(Api.run_schedule)
    remove_schedule = _blocking(Api.remove_schedule)
    add_webhook = _blocking(Api.add_webhook)
    webhooks = _blocking(Api.webhooks)
    test_webhook = _blocking(Api.test_webhook)
    remove_webhook = _blocking(Api.remove_webhook)

    add_peer = _blocking(Api.add_peer)
    peers = _blocking(Api.peers)
    remove_peer = _blocking(Api.remove_peer)


def connect(
    address: str | None = None,
    *,
    agent: str | None = None,
    key: Key | None = None,
    token: str | None = None,
    hub_key: str | None = None,
    payer: Payer | None = None,
    ca: str | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
) -> Client:
    """Returns a client of the hub at `address`: `HOST:PORT` for gRPC, or an HTTP URL.

    The default address is `SOMA_URL`, else 127.0.0.1:8766. A call reconnects and retries for
    `timeout` seconds, then raises `Unreachable`.

    `agent` is who the client acts as by default. With that agent's `key`, the client proves who it
    is, and signs what it sends and completes. If `hub_key` is given, it proves itself only to the
    hub with that key. `token` is a bearer token (default: `SOMA_TOKEN`), and `ca` is a PEM file to
    trust for TLS (default: `SOMA_CA`). A `payer` pays for what the client sends, within that
    payer's limit.
    """
    where = Address.parse(address, ca)
    link: Link
    # The imports are deferred, so that a command loads only the transport that it uses.
    if where.http:
        from soma_client.links.http import HttpLink

        link = HttpLink(where, timeout)
    else:
        from soma_client.links.threads import ThreadLink

        link = ThreadLink(where, timeout)
    return Client(
        Api(link, agent=agent, key=key, token=bearer(token), hub_key=hub_key, payer=payer)
    )
