"""The console's files, and the two documents that are made of them."""

import json
import posixpath
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

FOLDER = Path(__file__).parent
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
STYLES = [
    f"styles/{name}.css" for name in ("base", "layout", "parts", "pages", "delegation", "managing")
]
# The only form of import that the modules of the verify page use.
_IMPORT = re.compile(r'^import \{[\w, ]+\} from "(.+)";\n', re.MULTILINE)
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; require-trusted-types-for 'script'"


class Document(NamedTuple):
    html: str
    # Its Content-Security-Policy.
    policy: str


@cache
def files() -> dict[str, str]:
    static = FOLDER / "static"
    found = (path for path in sorted(static.rglob("*")) if path.suffix in MEDIA_TYPES)
    return {path.relative_to(static).as_posix(): path.read_text("utf-8") for path in found}


@cache
def version() -> str:
    """Part of each file's address, so that a browser may keep the file for good."""
    return sha256(json.dumps(files()).encode()).hexdigest()[:12]


def _filled(**values: str) -> str:
    return Template((FOLDER / "shell.html").read_text("utf-8")).substitute(values)


@cache
def shell(profile: str) -> Document:
    """Every page but the one-file one. It holds nothing of the hub but its profile."""
    base = f"/console/{version()}"
    head = [
        f'<link rel="icon" href="{base}/icon.svg">',
        *(f'<link rel="stylesheet" href="{base}/{name}">' for name in STYLES),
        f'<script type="module" src="{base}/main.js"></script>',
    ]
    kinds = ("script-src", "style-src", "img-src", "connect-src", "form-action")
    policy = "; ".join([_NOTHING_ELSE, *(f"{kind} 'self'" for kind in kinds)])
    return Document(_filled(profile=profile, icon=f"{base}/icon.svg", head="\n".join(head)), policy)


def _joined(name: str, done: set[str]) -> str:
    """A module after all that it imports, in one scope."""
    if name in done:
        return ""
    done.add(name)
    source, folder = files()[name], posixpath.dirname(name)
    imported = (posixpath.normpath(posixpath.join(folder, to)) for to in _IMPORT.findall(source))
    before = "".join(_joined(each, done) for each in imported)
    return before + re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def verifier(profile: str, keys: dict[str, Any]) -> Document:
    """The verify page as one file, whose policy lets it connect to nothing."""
    script, style = _joined("verify-file.js", set()), "".join(files()[name] for name in STYLES)
    icon = f"data:image/svg+xml;base64,{b64encode(files()['icon.svg'].encode()).decode()}"
    policy = (
        f"{_NOTHING_ELSE}; script-src {_hash(script)}; style-src {_hash(style)};"
        " img-src data:; form-action 'none'"
    )
    data = json.dumps(keys).replace("<", "\\u003c")
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f'<link rel="icon" href="{icon}">',
        f"<style>{style}</style>",
        f'<script type="application/json" id="keys">{data}</script>',
        f'<script type="module">{script}</script>',
    ]
    return Document(_filled(profile=profile, icon=icon, head="\n".join(head)), policy)
