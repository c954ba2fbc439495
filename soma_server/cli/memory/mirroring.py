"""Makes a space mirror a file or a folder, once or as it changes."""

import hashlib
import os
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soma.refusal import Refusal, invalid
from soma_client import Client
from soma_client.api.memory import fact_members, in_calls
from soma_server.cli.memory import folders
from soma_server.cli.memory.fact_files import SUFFIXES, Reading, read_facts

# Raise it when files come to be cut differently, so that the next sync reads them again.
_READER_VERSION = 1
# A file that takes several calls is mirrored in parts, named by this after its path.
_PART = "//"
_CHUNK_BYTES = 1 << 15
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_RETRY_MS = 2000


@dataclass
class Synced:
    """What one pass did. `failed` says why each file that it could not read was left as it was."""

    files: int = 0
    added: int = 0
    removed: int = 0
    failed: list[str] = field(default_factory=list)


def origin_of(path: str | Path) -> str:
    """Names a path as facts cite it: from the working folder, or else by its last part."""
    path, here = Path(os.path.normpath(Path(path).absolute())), Path.cwd()
    shown = path.relative_to(here).as_posix() if here in path.parents else path.name
    return _printable(shown)


def path_of(path: str | Path) -> str:
    """Names a path as the hub knows its mirror."""
    return _printable(Path(path).resolve().as_posix())


def _printable(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


class Mirror:
    """One path. `options` are `remember`'s, and an `origin` among them stands for the path."""

    def __init__(self, hub: Client, path: Path, reading: Reading, options: dict[str, Any]) -> None:
        self._hub = hub
        self._reading = reading
        self._common = dict(options)
        self._where = {name: self._common.pop(name) for name in ("agent", "space")}
        self._root = path.resolve()
        named = (self._common.pop("origin") or "").rstrip("/")
        self._origin = named or origin_of(path)
        # The hub knows the mirror by the whole path, so two folders of one name stay apart.
        self._key = named or path_of(path)
        settings = (_READER_VERSION, reading.format, reading.mapped, sorted(self._common.items()))
        self._seed = hashlib.blake2b(repr(settings).encode(), digest_size=16)

    def sync(self) -> Synced:
        is_folder = self._root.is_dir()
        if not (is_folder or self._root.is_file()):
            advice = f"to erase its facts, run `soma forget --origin {shlex.quote(self._key)}`"
            raise invalid("required", f"{self._root} is not a file or folder; {advice}")
        paths = list(folders.files_in(self._root, SUFFIXES)) if is_folder else [str(self._root)]
        done = Synced(len(paths))
        known = self._hub.mirrored(self._key, **self._where)
        changes = self._changes(paths, known, done, is_folder)
        result = self._hub.mirror(changes, **self._where)
        done.added, done.removed = result.added, result.removed
        return done

    def _changes(
        self, paths: list[str], known: dict[str, str], done: Synced, is_folder: bool
    ) -> Iterator[dict[str, Any]]:
        parts: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for name in [name for name in known if name.rfind(_PART) >= len(self._key)]:
            parts[name.rpartition(_PART)[0]][name] = known.pop(name)
        start = len(str(self._root))
        for path in sorted(paths):
            below = _printable(path[start:].replace(os.sep, "/"))
            key = self._key + below
            earlier, later_parts = known.pop(key, None), parts.pop(key, {})
            try:
                digest = self._digest(path)
                if digest == earlier and all(map(digest.__eq__, later_parts.values())):
                    continue
                first, *rest = list(in_calls(self._facts(path, below, is_folder))) or [[]]
            except (Refusal, OSError) as error:
                done.failed.append(error.reason if isinstance(error, Refusal) else str(error))
                continue
            for number, facts in enumerate(rest, 2):
                later_parts.pop(name := f"{key}{_PART}{number}", None)
                yield {"path": name, "digest": digest, "facts": facts}
            yield from ({"path": name} for name in later_parts)
            # The first part goes last, since its digest says that the whole file is there.
            yield {"path": key, "digest": digest, "facts": first}
        for names in (*parts.values(), known):
            yield from ({"path": name} for name in names)

    def _digest(self, path: str) -> str:
        digest = self._seed.copy()
        descriptor = os.open(path, _READ_BYTES)
        try:
            while data := os.read(descriptor, _CHUNK_BYTES):
                digest.update(data)
        finally:
            os.close(descriptor)
        return digest.hexdigest()

    def _facts(self, path: str, below: str, is_folder: bool) -> list[Any]:
        facts: list[dict[str, Any]] = []
        try:
            with Path(path).open("rb") as file:
                for entry in read_facts(file, path, self._origin + below, self._reading):
                    facts.append(entry.members)
        except Refusal as refusal:
            # A folder's JSON is often settings or data, whose first record has no text.
            if facts or not is_folder or "--map text=" not in refusal.reason:
                raise
            self._reading.omissions.skipped["files without text"] += 1
        for members in facts:
            if "supersedes" in members:
                raise invalid("fact", f"{path} has facts that supersede; load it with --file")
            if self._common["private"]:
                members["private"] = True
            if members.get("private") and not self._where["agent"]:
                raise invalid("required", f"{path} has private facts, which need --agent")
        return list(fact_members(facts, **self._common))

    def changes(self) -> Iterator[bool]:
        """Yields True once the path is watched and after each change, and False while it rests."""
        import watchfiles

        is_folder = self._root.is_dir()

        def matters(_: object, path: str) -> bool:
            if not is_folder:
                return path == str(self._root)
            names = Path(path).relative_to(self._root).parts
            return not any(name.startswith(".") and name != ".gitignore" for name in names)

        # An editor saves by replacing a file, so it is the file's folder that is watched.
        watched = watchfiles.watch(
            self._root if is_folder else self._root.parent,
            watch_filter=matters,
            recursive=is_folder,
            rust_timeout=_RETRY_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changed in enumerate(watched):
            yield bool(changed) or number == 0
