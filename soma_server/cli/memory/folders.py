"""Lists the files of a folder that are meant to be read: not hidden, ignored by git, or linked."""

import os
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _Rules(NamedTuple):
    """One file of ignore patterns, and the folder that they start from."""

    folder: str
    spec: "GitIgnoreSpec"


def files_in(root: Path, suffixes: Collection[str]) -> Iterator[str]:
    """Yields the paths of the files below an absolute path that end in one of the suffixes."""
    endings = tuple(suffixes)
    pending = [(str(root), _inherited(root))]
    while pending:
        folder, rules = pending.pop()
        with os.scandir(folder) as listing:
            entries = list(listing)
        if any(entry.name == ".gitignore" for entry in entries):
            rules = _read(Path(folder, ".gitignore"), Path(folder)) + rules
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_file(follow_symlinks=False):
                if entry.name.lower().endswith(endings) and not _ignores(rules, entry.path):
                    yield entry.path
            elif entry.is_dir(follow_symlinks=False) and not _ignores(rules, f"{entry.path}/"):
                pending.append((entry.path, rules))


def _ignores(rules: list[_Rules], path: str) -> bool:
    """Asks the nearest rules first, since they overrule those of the folders above."""
    for folder, spec in rules:
        if (verdict := spec.check_file(path[len(folder) :]).include) is not None:
            return verdict
    return False


def _inherited(root: Path) -> list[_Rules]:
    """Returns the rules that the repository around a folder has for it, nearest first."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    if top is None:
        return []
    files = [(each / ".gitignore", each) for each in root.parents if each.is_relative_to(top)]
    files += [(top / ".git/info/exclude", top), (_user_excludes(top), top)]
    return [rules for file, folder in files for rules in _read(file, folder, root)]


def _user_excludes(top: Path) -> Path:
    """Returns the file that git's `core.excludesFile` names, or else git's default."""
    command = ["git", "config", "--path", "--get", "core.excludesFile"]
    with suppress(FileNotFoundError):  # Git is not installed.
        found = subprocess.run(command, cwd=top, capture_output=True, check=False)
        if named := found.stdout.strip():
            return top / os.fsdecode(named)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")


def _without_folder_rules(lines: list[str], folder: str) -> list[str]:
    """If the patterns ignore `folder` itself, drops those that do, since it was named on purpose.

    Otherwise all stay: in `*`, `!*/`, `!*.md` the first matches the folder, but is meant for files.
    """
    from pathspec import GitIgnoreSpec

    def verdict(line: str) -> bool | None:
        slash = "/" if line.rstrip().endswith("/") else ""
        return GitIgnoreSpec.from_lines([line]).check_file(folder + slash).include

    verdicts = list(map(verdict, lines))
    if not next((each for each in reversed(verdicts) if each is not None), False):
        return lines
    return [line for line, ignores in zip(lines, verdicts, strict=True) if not ignores]


def _read(file: Path, folder: Path, wanted: Path | None = None) -> list[_Rules]:
    """Reads a file of patterns, without those that would ignore the whole `wanted` folder."""
    if not file.is_file():
        return []
    from pathspec import GitIgnoreSpec

    lines = file.read_text("utf-8-sig", "surrogateescape").splitlines()
    if wanted and wanted != folder:
        lines = _without_folder_rules(lines, wanted.relative_to(folder).as_posix())
    spec = GitIgnoreSpec.from_lines(lines)
    has_rules = any(pattern.include is not None for pattern in spec.patterns)
    return [_Rules(str(folder).rstrip(os.sep) + os.sep, spec)] if has_rules else []
