"""What the tests share: a clock, hubs to test, and a client for every transport."""

from tests.support.helpers import ROOT, Clock, eventually, job, moves, refused, shared
from tests.support.process import SOMA, HubProcess, environment, free_port, soma
from tests.support.served import ServedHub, on_loop
from tests.support.transports import TRANSPORTS, run_cli

__all__ = [
    "ROOT",
    "SOMA",
    "TRANSPORTS",
    "Clock",
    "HubProcess",
    "ServedHub",
    "environment",
    "eventually",
    "free_port",
    "job",
    "moves",
    "on_loop",
    "refused",
    "run_cli",
    "shared",
    "soma",
]
