"""The folder in which a hub keeps its state, and an agent its key."""

import os
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from soma.names import agent_name
from soma.refusal import invalid, quoted
from soma.signing import Key

StrPath = str | os.PathLike[str]
_ADDRESS = re.compile(r"\w{2,}://|[\w.-]{2,}:\d+$")


def read_key(path: StrPath) -> Key:
    """Reads a key file: a 32-byte seed in base64."""
    try:
        return Key(b64decode(Path(path).read_bytes().strip(), validate=True))
    except ValueError:
        raise invalid("key", f"{path} is not a key file: a 32-byte seed in base64") from None


def write_once(path: Path, content: bytes) -> None:
    """Makes a file that only its owner can read, whole and on disk, unless it exists."""
    if not path.exists():
        _write(path, content, _link_unless_taken)


def replace_file(path: Path, content: bytes) -> None:
    """Writes a file as `write_once` does, but atomically replaces one that exists."""
    _write(path, content, os.replace)


def _link_unless_taken(draft: str, path: Path) -> None:
    with suppress(FileExistsError):  # another process won, and its file stands
        os.link(draft, path)


def _write(path: Path, content: bytes, put: Callable[[str, Path], None]) -> None:
    import tempfile  # Imported here, so that only a first start pays for loading it.

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        put(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def key_at(path: Path) -> Key:
    """Returns the key in a file, creating the file if it does not exist."""
    write_once(path, b64encode(Key().seed) + b"\n")
    return read_key(path)


def new_token() -> str:
    return f"soma_{secrets.token_urlsafe(32)}"


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _usual_path() -> str:
    import platformdirs  # Imported here, since a program that names its home does not need it.

    return platformdirs.user_data_dir("soma", False)


class Home:
    """The state folder: `path`, else `SOMA_HOME`, else `soma` in the user's data directory."""

    def __init__(self, path: StrPath | None = None) -> None:
        chosen = path or os.environ.get("SOMA_HOME") or _usual_path()
        if _ADDRESS.match(os.fspath(chosen)):
            advice = "for a hub that is served, use `soma_client.connect` or SOMA_URL"
            raise invalid("setting", f"a home is a folder, not {quoted(str(chosen))}; {advice}")
        self.path = Path(chosen).expanduser().absolute()
        self.store = self.path / "soma.db"
        # This file records which store the home belongs to: `soma.db`, or a database elsewhere.
        self.binding = self.path / "store.json"
        self.token_path = self.path / "operator.token"
        # Where the hub that runs on this home listens.
        self.address = self.path / "hub.json"
        # This folder has a file for each of the hub's ports, with the secret that proves the hub.
        self.listings = self.path / "listening"

    def make(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def folder_id(self) -> str:
        """Returns an id that tells this folder from a copy, by whatever path it is reached."""
        status = self.path.stat()
        return f"{status.st_dev}-{status.st_ino}"

    def key_path(self, agent: str | None = None) -> Path:
        """Returns the file of an agent's key, or of the hub's."""
        if agent is None:
            return self.path / "hub.key"
        return self.path / "agents" / f"{quote(agent_name('agent', agent), safe='')}.key"

    def key(self, agent: str | None = None) -> Key:
        """Returns an agent's key, or the hub's, creating it on first use."""
        self.make()
        return key_at(self.key_path(agent))

    def operator_token(self) -> str:
        """Returns the token that makes its bearer the operator of a hub in the local profile."""
        write_once(self.token_path, f"{new_token()}\n".encode())
        return self.token_path.read_text().strip()

    def existing_key(self, agent: str) -> Key | None:
        path = self.key_path(agent)
        return read_key(path) if path.exists() else None
