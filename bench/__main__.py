import argparse
import importlib
import os
import pkgutil
import platform
from pathlib import Path

from bench import suites
from bench.measure import Options

NAMES = [module.name for module in pkgutil.iter_modules(suites.__path__)]

parser = argparse.ArgumentParser("python -m bench")
parser.add_argument("suites", nargs="*", help=f"of: {', '.join(NAMES)} (default: lifecycle scale)")
parser.add_argument("--seconds", type=float, default=2.0, help="the length of one round")
parser.add_argument("--rounds", type=int, default=5, help="turns that each side gets")
parser.add_argument("--size", type=int, default=1_000_000, help="how much a large store holds")
parser.add_argument("--only", default="", help="only the rows whose names contain this")
parser.add_argument("--data", type=Path, help="the folder of a suite's data sets")
arguments = vars(parser.parse_args())

chosen = arguments.pop("suites") or ["lifecycle", "scale"]
if unknown := set(chosen) - set(NAMES):
    parser.error(f"no suite is named {', '.join(unknown)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in chosen:
    suite = importlib.import_module(f"bench.suites.{name}")
    print(f"\n## {suite.__doc__}\n", flush=True)
    suite.run(Options(**arguments))
