"""Lifecycles with PostgreSQL 4 ms away, 16 callers a hub: more hubs, and the last release"""

from contextlib import ExitStack
from functools import partial

from bench import servers
from bench.measure import Options, Side, compare, print_ratios
from bench.suites.postgres import spread
from tools import releases
from tools.postgres import Server

ROUND_TRIP_S = 0.004
CALLERS = 16


def run(options: Options) -> None:
    released = releases.source(releases.RELEASES[max(releases.RELEASES)])
    with ExitStack() as stack:
        server = stack.enter_context(Server())
        port = stack.enter_context(servers.delaying_proxy(server.port, ROUND_TRIP_S))
        folder = stack.enter_context(servers.scratch())

        def hub(name: str, schema: str, **options: object) -> servers.RunningHub:
            env = {"SOMA_DATABASE": server.url_of(schema).replace(f":{server.port}/", f":{port}/")}
            return stack.enter_context(servers.hub(folder / name, env, **options))

        hubs = [hub(name, "soma") for name in "abc"]
        sides: dict[str, Side] = {
            "the last release, 1 hub": partial(spread, [hub("old", "old", cwd=released)], CALLERS),
            "1 hub": partial(spread, hubs[:1], CALLERS),
            "3 hubs": partial(spread, hubs, 3 * CALLERS),
        }
        old, one, three = sides
        print_ratios(compare(sides, options), [(one, old), (three, one)])
