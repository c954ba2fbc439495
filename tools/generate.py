"""Writes the generated files that need only Python, from the protos and the rules in `soma/`.

With `--check`, it changes nothing in the source tree, and fails if a generated file is out of date.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tools import stubs
from tools.stubs import ROOT

STUBS = Path("gen/python")
MODELS = STUBS / "soma/v1/models.py"
# The copies that are installed with the stubs, for `soma schema`.
SHIPPED = {STUBS / "soma/v1" / name for name in ("envelope.schema.json", "openapi.json")}

# Maps each path from the root to its expected content, or to None if the file should not exist.
Files = dict[Path, bytes | None]


def _stages() -> Iterator[Files]:
    """Yields the Python stubs, and then the files that are derived from them.

    The second stage imports the stubs, so the caller must have the first on disk before it goes on.
    """
    stubs.copy_imports()
    with tempfile.TemporaryDirectory() as folder:
        stubs.write_python(Path(folder))
        written = {STUBS / name: (folder / name).read_bytes() for name in _files_in(Path(folder))}
    present = {STUBS / name for name in _files_in(ROOT / STUBS)} - {MODELS, *SHIPPED}
    yield dict.fromkeys(present) | written
    yield {Path(name): text.encode() for name, text in _derived().items()}


def _files_in(folder: Path) -> list[Path]:
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [path for path in found if "__pycache__" not in path.parts]


def _derived() -> dict[str, str]:
    from soma_server.transports.a2a.cards import Offer, hub_card
    from tools import models, schemas, vectors

    comments = stubs.comments()
    documents = {
        "schemas/envelope.schema.json": schemas.envelope_schema(comments),
        "schemas/openapi.json": schemas.openapi(comments),
        "schemas/signature-vectors.json": vectors.vectors(),
        "agents.json": hub_card(Offer("http://127.0.0.1:8765", "127.0.0.1:8766")),
    }
    texts = {k: json.dumps(v, indent=2, ensure_ascii=False) + "\n" for k, v in documents.items()}
    texts |= {str(path): texts[f"schemas/{path.name}"] for path in SHIPPED}
    page = _with_tables(ROOT / "PROTOCOL.md")
    return texts | {str(MODELS): models.source(comments), "PROTOCOL.md": page}


def _with_tables(page: Path) -> str:
    from soma.refusal import STATUSES
    from soma.wire.rpc import RPCS
    from soma.work.lifecycle import MOVES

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
    return text


def generate(*, check: bool) -> None:
    for files in _stages():
        stale = {name: data for name, data in files.items() if _stored(ROOT / name) != data}
        if stale and check:
            sys.exit(f"stale: {', '.join(sorted(map(str, stale)))}; run `make generate`")
        for name, data in stale.items():
            if data is None:
                (ROOT / name).unlink()
            else:
                (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
                (ROOT / name).write_bytes(data)


def _stored(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


if __name__ == "__main__":
    generate(check="--check" in sys.argv)
