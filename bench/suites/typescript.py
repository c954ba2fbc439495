"""The TypeScript SDK beside BullMQ: lifecycles, every write synced, each job signed and verified"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import servers
from bench.measure import Options, Side, compare, print_ratios
from bench.peers import bullmq

SDK = Path(__file__).parents[2] / "clients" / "ts"
WAYS: dict[str, bullmq.By] = {"a Worker": "worker", "two trips": "hand"}


def run(options: Options) -> None:
    bullmq.npm_install(SDK)
    sides: dict[str, Side] = {}
    pairs = []
    with ExitStack() as stack:
        enter = stack.enter_context
        hub, port = enter(servers.hub(enter(servers.scratch()) / "hub")), enter(servers.redis())
        for callers, count in (("64 callers", 64), ("1 caller", 1)):
            for way, by in WAYS.items():
                row = f"{callers}, {way}"
                soma = partial(bullmq.in_node, "soma.js", count, by, address=hub.grpc)
                sides[f"{row}: Soma"] = enter(soma(signs=False))
                sides[f"{row}: Soma, sender signs"] = enter(soma(signs=True))
                sides[f"{row}: BullMQ"] = enter(bullmq.running(port, count, by))
                pairs += [(f"{row}: Soma{who}", f"{row}: BullMQ") for who in ("", ", sender signs")]
        figures = compare(sides, options)
    print_ratios(figures, pairs)
