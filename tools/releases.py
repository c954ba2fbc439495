"""The releases that later ones must stay compatible with.

Run as a program, it fails if the protocol has a change that would break any of them.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tools import stubs
from tools.stubs import ROOT

CACHE = ROOT / ".cache" / "releases"
# The commit that released each format of the store.
RELEASES = {1: "252abeb4816366e57c57f4229c17d2a0b464331c"}


def source(commit: str) -> Path:
    """Returns a folder with that commit's files, from which its packages can be imported."""
    tree = CACHE / commit
    if not tree.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            detail = archive.stderr.decode().strip()
            raise RuntimeError(f"the release {commit} needs a clone with all its history: {detail}")
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            draft = Path(folder, "tree")
            draft.mkdir()
            subprocess.run(["tar", "-x"], cwd=draft, input=archive.stdout, check=True)
            # Move the stubs into the package, as an installation would.
            (draft / "gen/python/soma/v1").rename(draft / "soma/v1")
            with suppress(OSError):  # Another process may have extracted it meanwhile.
                draft.rename(tree)
    return tree


def check_protocol() -> int:
    stubs.copy_imports()
    buf = Path(sys.executable).with_name("buf")
    for commit in RELEASES.values():
        tree = source(commit)
        shutil.copytree(stubs.IMPORTS, tree / stubs.IMPORTS.relative_to(ROOT), dirs_exist_ok=True)
        command = [str(buf), "breaking", "proto", "--against", str(tree / "proto")]
        if status := subprocess.run(command, cwd=ROOT).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(check_protocol())
