"""The command line, a whole process for each call."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from bench import servers
from bench.peers.bare import Rows

SOMA = str(Path(sys.executable).with_name("soma"))
_COMMANDS = {
    "list_inbox": ["inbox"],
    "get": ["wait"],
    "put_artifact": ["artifact", "put", "-"],
    "get_artifact": ["artifact", "get"],
    "export_history": ["history", "export"],
}
_OPTIONS = {"wait_s": "timeout", "amount_usd": "amount", "request_id": "request-id"}


class Commands:
    """Its floor is `python -c "import grpc"`."""

    def __init__(self, home: Path, rows: Rows) -> None:
        # As in any installed package, no module is compiled more than once.
        self._env = servers.environment(home) | {"PYTHONDONTWRITEBYTECODE": ""}
        self._rows = rows

    async def call(self, name: str, **members: Any) -> Any:
        words, given = [SOMA, *_COMMANDS.get(name, [name])], members.pop("data", b"")
        if name == "send":
            members = dict(members["envelope"])
            given, members["task"] = members["task"].encode(), "-"
        for member, value in members.items():
            if member in ("id", "ref", "query"):
                words.append(value)
            elif member == "facts":
                words.append(value[0]["text"])
            elif member == "result":
                words.append(f"--text={value['text']}")
            else:
                words.append(f"--{_OPTIONS.get(member, member)}={value}")
        printed = self._run(words, given)
        return printed.decode().strip() if name == "send" else printed

    async def floor(self, kind: str) -> None:
        self._run([sys.executable, "-c", "import grpc"], b"")
        self._rows.answer(kind)

    def _run(self, words: list[str], given: bytes) -> bytes:
        ran = subprocess.run(words, input=given, env=self._env, capture_output=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout
