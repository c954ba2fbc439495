"""One caller's lifecycles on a served hub, while other processes keep its memory busy."""

import multiprocessing
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.synchronize import Event

import soma_client
from bench import servers, workload
from bench.measure import Options, Round, compare, threads
from bench.recall.scale import natural_texts

FACTS = 100_000

Load = Callable[[soma_client.Client, list[str]], object]


def _recall(hub: soma_client.Client, texts: list[str]) -> None:
    hub.recall(" ".join(random.sample(texts, 20)), limit=100, abstain=False)


def _remember(hub: soma_client.Client, texts: list[str]) -> None:
    hub.remember(texts, space="bulk")


def _upload(hub: soma_client.Client, texts: list[str]) -> None:
    hub.put_artifact(random.randbytes(8 << 20))


def _repeat(address: str, load: Load, texts: list[str], busy: Event, stop: Event) -> None:
    with soma_client.connect(address) as hub:
        while not stop.is_set():
            busy.set()
            load(hub, texts)


def _beside(address: str, texts: list[str], loads: list[Load], seconds: float) -> Round:
    context = multiprocessing.get_context("spawn")
    stop, started = context.Event(), [context.Event() for _ in loads]
    others = [
        context.Process(target=_repeat, args=(address, load, texts, busy, stop), daemon=True)
        for load, busy in zip(loads, started, strict=True)
    ]
    for other in others:
        other.start()
    try:
        if not all(busy.wait(servers.START_S) for busy in started):
            raise RuntimeError("a load did not start")
        with soma_client.connect(address) as hub:
            return threads([partial(_lifecycle, hub)], seconds)
    finally:
        stop.set()
        for other in others:
            other.join()


def _lifecycle(hub: soma_client.Client) -> None:
    id = hub.send(workload.job()).id
    hub.claim(id, workload.WORKER)
    hub.complete(id, workload.RESULT)


def measure(options: Options) -> None:
    texts = natural_texts(min(FACTS, options.size))
    loads: dict[str, list[Load]] = {
        "alone": [],
        "beside 300-word recalls": [_recall],
        "beside four callers of them": [_recall] * 4,
        "beside a bulk load": [_remember],
        "beside uploads": [_upload],
    }
    with servers.scratch() as home, servers.hub(home) as hub:
        with soma_client.connect(hub.grpc) as client:
            client.remember(texts)
        sides = {
            name: partial(_beside, hub.grpc, texts[:1000], each) for name, each in loads.items()
        }
        compare(dict(sides), replace(options, only=""), "lifecycles a second")
