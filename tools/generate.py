"""Writes all that Python alone can derive from the protos and the rules.

With `--check`, it fails if that changed any file.
"""

import json
import re
import sys
from pathlib import Path

from tools import stubs
from tools.stubs import ROOT

OUTPUTS = ("gen/python/**/*", "schemas/*", "agents.json", "PROTOCOL.md")


def generate() -> None:
    stubs.copy_imports()
    stubs.write_python(ROOT / "gen" / "python")
    # These import the stubs that were just written.
    from soma_server.transports.a2a.cards import hub_card
    from tools import models, schemas, vectors

    comments = stubs.comments()
    _write(ROOT / "gen/python/soma/v1/models.py", models.source(comments))
    for name, document in {
        "schemas/envelope.schema.json": schemas.envelope_schema(comments),
        "schemas/openapi.json": schemas.openapi(comments),
        "schemas/signature-vectors.json": vectors.vectors(),
        "agents.json": hub_card("http://127.0.0.1:8765"),
    }.items():
        _write(ROOT / name, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    _write_tables(ROOT / "PROTOCOL.md")


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def _write_tables(page: Path) -> None:
    from soma.lifecycle import MOVES
    from soma.refusal import STATUSES
    from soma.rpc import RPCS

    tables = {
        "moves": ["| from | move | to |"]
        + [f"| `{a}` | `{move}` | `{b}` |" for a in MOVES for move, b in MOVES[a].items()],
        "codes": ["| code | HTTP | gRPC |"]
        + [f"| `{code}` | {http} | `{grpc}` |" for code, (http, grpc) in STATUSES.items()],
        "routes": ["| RPC | HTTP | in a batch |"]
        + [
            f"| `{rpc.grpc_path.removeprefix('/soma.v1.').replace('/', '.')}`"
            f" | `{rpc.http_method} {rpc.http_path}` | `{rpc.name}` |"
            for rpc in RPCS.values()
        ],
    }
    text = page.read_text(encoding="utf-8")
    for name, (header, *rows) in tables.items():
        table = "\n".join([header, "| -- | -- | -- |", *rows])
        marked = rf"(<!-- generated: {name} -->\n).*?(<!-- end -->)"
        text = re.sub(marked, rf"\1{table}\n\2", text, flags=re.DOTALL)
    _write(page, text)


def _outputs() -> dict[Path, bytes]:
    return {
        path.relative_to(ROOT): path.read_bytes()
        for pattern in OUTPUTS
        for path in ROOT.glob(pattern)
        if path.is_file() and "__pycache__" not in path.parts
    }


if __name__ == "__main__":
    before = _outputs()
    generate()
    stale = sorted({str(path) for path, _ in before.items() ^ _outputs().items()})
    if stale and "--check" in sys.argv:
        sys.exit(f"stale, and now written again: {', '.join(stale)}")
