"""`launch.py TREE MODULE ARGUMENTS` runs a module with every part of Soma taken from that tree."""

import runpy
import sys
from importlib.machinery import PathFinder
from pathlib import Path

TREE = Path(sys.argv.pop(1))


class ReleasedCodeOnly:
    """Comes before every other finder, or the installed Soma could stand in for a module."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name.partition(".")[0] not in ("soma", "soma_client", "soma_server"):
            return None
        spec = PathFinder.find_spec(name, path or [str(TREE)])
        assert spec and Path(spec.origin).is_relative_to(TREE), f"{name} is not from {TREE}"
        return spec


assert "soma" not in sys.modules
sys.meta_path.insert(0, ReleasedCodeOnly)
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
