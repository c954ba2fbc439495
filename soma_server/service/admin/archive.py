"""The file that a backup is: a zip of a home's files, with a manifest of their hashes."""

import hashlib
import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from soma.refusal import Refusal, invalid, quoted
from soma_server.store.driver import check_format
from soma_server.store.sqlite.files import FORMAT

KIND = "soma/1 backup"
MANIFEST = "manifest.json"
MAX_MANIFEST = 32 << 20
# Every name that a backup may hold. None can lead out of a home.
NAMES = re.compile(r"soma\.db|operator\.token|(agents/)?[A-Za-z0-9_.~%-]+\.key")
REQUIRED = ("soma.db", "hub.key")


@dataclass(frozen=True)
class Manifest:
    created_at: float
    public_key: str
    events: int
    # What was wrong with the history or an artifact when the backup was taken.
    problem: str
    # The SHA-256 of each, by name.
    files: dict[str, str] = field(default_factory=dict)
    store_format: int = FORMAT
    format: str = KIND


def _unsound(path: Path, why: object) -> Refusal:
    return invalid("backup", f"{path} is damaged, or is no backup of a Soma hub: {why}")


def write(path: Path, folder: Path, manifest: Manifest) -> Manifest:
    """Packs a folder's files into a new file, which is on disk when this returns."""
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for name in names_in(folder):
                with (folder / name).open("rb") as source:
                    manifest.files[name] = hashlib.file_digest(source, "sha256").hexdigest()
                archive.write(folder / name, name)
            archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=2))
        file.flush()
        os.fsync(file.fileno())
    return check(path)


def names_in(folder: Path) -> list[str]:
    """Returns the names of a home's files that belong in a backup."""
    found = (file for pattern in ("*", "agents/*") for file in folder.glob(pattern))
    names = (file.relative_to(folder).as_posix() for file in found if file.is_file())
    return sorted(filter(NAMES.fullmatch, names))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    # zipfile raises RuntimeError for an encrypted member, or a method that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _unsound(path, error) from None
    except (KeyError, TypeError, ValueError):
        raise _unsound(path, f"it has no sound {MANIFEST}, or lacks a file named there") from None


def check(path: Path) -> Manifest:
    """Reads a whole backup, and checks each file against its hash in the manifest."""
    with _opened(path) as archive:
        with archive.open(MANIFEST) as file:
            members = json.loads(file.read(MAX_MANIFEST))
        if members["format"] != KIND:
            raise _unsound(path, f"its format is {quoted(str(members['format']))}")
        check_format(str(path), members["store_format"], FORMAT)
        manifest = Manifest(**members)
        for name in {*REQUIRED, *manifest.files}:
            if not NAMES.fullmatch(name):
                raise _unsound(path, f"it names {quoted(name)}, which is no file of a home")
            digest = hashlib.sha256()
            with archive.open(name) as file:
                while piece := file.read(1 << 20):
                    digest.update(piece)
            if digest.hexdigest() != manifest.files[name]:
                raise _unsound(path, f"{name} has changed")
    return manifest


def unpack(path: Path, manifest: Manifest, folder: Path) -> None:
    """Writes plain files that only their owner can read, whatever the zip says of them."""
    with _opened(path) as archive:
        for name in manifest.files:
            target = folder / name
            target.parent.mkdir(mode=0o700, exist_ok=True)
            target.touch(mode=0o600)
            with archive.open(name) as source, target.open("wb") as file:
                shutil.copyfileobj(source, file)
                file.flush()
                os.fsync(file.fileno())
