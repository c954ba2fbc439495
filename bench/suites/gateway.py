"""Model calls through Soma's gateway, which syncs each one's money twice, and through its peers"""

import asyncio
import itertools
import json
import multiprocessing
import resource
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing.synchronize import Event

import aiohttp
import uvloop

import soma_client
from bench import measure, servers, workload
from bench.measure import Figures, Options, Round, Side, compare, print_ratios, print_table
from bench.peers import gateways, instant_model
from bench.peers.gateways import Target
from soma import Envelope, Mandate
from soma_client.home import Home

DIRECT, SOMA = "no gateway", "Soma"
PEERS = {"Portkey": gateways.portkey, "LiteLLM": gateways.litellm}
LARGE = "1 MB prompt"
# Each load's callers, and the size of its prompts.
LOADS = {"1 caller": (1, 2_000), "64 callers": (64, 2_000), LARGE: (1, 1_000_000)}
STREAMS = 1_000
# Node reaches its speed only once its compiler has seen some thousands of calls.
WARM_UP_S = 3.0


def run(options: Options) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with instant_model.running() as provider_url:
        if options.only != "streams":
            _compare_calls(provider_url, options)
        if options.only in ("", "streams"):
            _hold_streams(provider_url, options)


@contextmanager
def _hub(provider_url: str) -> Iterator[tuple[servers.RunningHub, soma_client.Client]]:
    with (
        servers.scratch() as home,
        servers.hub(home, {"BENCH_API_KEY": "sk-made-up-for-the-hub"}) as hub,
        soma_client.connect(hub.url, token=Home(home).operator_token()) as operator,
    ):
        operator.add_provider("openai", base_url=provider_url, key_env="BENCH_API_KEY")
        yield hub, operator


def _claim(operator: soma_client.Client) -> Target:
    """A new envelope with a limit. So no round outgrows the replies that one keeps for replay."""
    work = Envelope(goal="g", task="t", to="caller", mandate=Mandate(max_cost_usd=100_000))
    claim = operator.claim(operator.send(work).id, "caller")
    assert claim and claim.llm
    return Target(claim.llm.base_urls["openai"], gateways.bearer(claim.llm.key))


def _compare_calls(provider_url: str, options: Options) -> None:
    with ExitStack() as stack:
        _, operator = stack.enter_context(_hub(provider_url))
        targets = {DIRECT: Target(provider_url, gateways.bearer())}
        for name, peer in PEERS.items():
            if any(options.only in f"{load}: {name}" for load in LOADS):
                targets[name] = stack.enter_context(peer(provider_url))

        def side(name: str, callers: int, size: int, seconds: float) -> Round:
            return uvloop.run(_call(targets.get(name) or _claim(operator), callers, size, seconds))

        for name in (SOMA, *targets.keys() - {DIRECT}):
            side(name, 8, 2_000, WARM_UP_S)
        sides: dict[str, Side] = {
            f"{load}: {name}": partial(side, name, *terms)
            for load, terms in LOADS.items()
            for name in (SOMA, *targets)
        }
        figures = compare(sides, options)
    print_ratios(figures, [(f"{n}: {SOMA}", f"{n}: {peer}") for n in LOADS for peer in PEERS])


def _bodies(size: int, **members: object) -> Iterator[bytes]:
    """Requests that all differ, as real ones do. A long prompt is a conversation of 2 KB turns."""
    turn = (workload.TASK + ".\n") * (2_000 // (len(workload.TASK) + 3))
    roles = itertools.cycle(["user", "assistant"])
    messages = [{"role": next(roles), "content": turn} for _ in range(size // len(turn))]
    messages.append({"role": "user", "content": "NUMBER"})
    request = {"model": instant_model.MODEL, "max_tokens": 200, "messages": messages, **members}
    start, end = json.dumps(request).encode().split(b"NUMBER")
    return (b"%b%d%b" % (start, number, end) for number in itertools.count())


def _session(target: Target) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(
        f"{target.base_url}/", headers=target.headers, connector=connector, raise_for_status=True
    )


async def _call(target: Target, callers: int, size: int, seconds: float) -> Round:
    bodies = _bodies(size)
    async with _session(target) as session:

        async def caller() -> None:
            async with session.post("chat/completions", data=next(bodies)) as reply:
                assert b'"total_tokens"' in await reply.read()

        return await measure.tasks([caller] * callers, seconds)


def _hold_streams(provider_url: str, options: Options) -> None:
    """Lifecycles at 64 callers, in turns with and without the streams."""
    alone, beside, grown = Figures([]), Figures([]), 0.0
    with _hub(provider_url) as (hub, operator):
        lifecycles = partial(workload.concurrent, hub.grpc, 64, options.seconds)
        uvloop.run(_call(_claim(operator), 1, 2_000, measure.WARM_UP_S))
        lifecycles()
        before = hub.megabytes()
        for _ in range(options.rounds):
            alone.rounds.append(lifecycles())
            with _open_streams([_claim(operator) for _ in range(STREAMS // 10)]):
                beside.rounds.append(lifecycles())
                grown = max(grown, hub.megabytes() - before)
    print_table(
        ["open streams", "MB more", "lifecycles a second", "without them", "ratio"],
        [
            [
                *(f"{number:,.0f}" for number in (STREAMS, grown, beside.rate, alone.rate)),
                f"{beside.over(alone):.2f}",
            ]
        ],
    )


@contextmanager
def _open_streams(targets: list[Target]) -> Iterator[None]:
    """Their callers have a process of their own."""
    context = multiprocessing.get_context("spawn")
    opened, ending = context.Event(), context.Event()
    callers = context.Process(target=_stream_all, args=(targets, opened, ending), daemon=True)
    callers.start()
    assert opened.wait(servers.START_S), "the streams did not open"
    yield
    ending.set()
    callers.join()
    assert not callers.exitcode, "a stream ended early"


def _stream_all(targets: list[Target], opened: Event, ending: Event) -> None:
    bodies, headers = _bodies(2_000, stream=True), {"accept": "text/event-stream"}

    async def stream(target: Target, all_open: asyncio.Barrier) -> None:
        async with (
            _session(target) as session,
            session.post("chat/completions", data=next(bodies), headers=headers) as reply,
        ):
            if not await all_open.wait():
                opened.set()
            while not ending.is_set():
                assert await reply.content.readany()

    async def stream_all() -> None:
        all_open = asyncio.Barrier(STREAMS)
        await asyncio.gather(*(stream(targets[n % len(targets)], all_open) for n in range(STREAMS)))

    uvloop.run(stream_all())
