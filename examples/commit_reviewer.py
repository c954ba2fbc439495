"""A reviewer that wakes for each commit. It needs git, and no hub to be running.

A hook sends each commit's patch, and `soma work` hands it to a command: here `grep`, where
yours might be a coding agent. A commit that is made while the reviewer is away waits for it.
"""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path

HOOK = """#!/bin/sh
git show --format=%s | soma send --from git --to reviewer --id "$(git rev-parse HEAD)" \\
    --goal "review this commit" --task - --ttl 86400
"""
REVIEW = "grep -E '^[+].*(TODO|breakpoint)' | sed 's/^+ */left in: /' | grep . || echo approved"


def main(folder: Path) -> None:
    env = {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "SOMA_HOME": str(folder / "home"),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    repository = folder / "repository"
    repository.mkdir()

    def run(*command: str) -> str:
        ran = subprocess.run(command, cwd=repository, env=env, check=True, capture_output=True)
        return ran.stdout.decode().strip()

    def commit(subject: str, code: str) -> str:
        (repository / "total.py").write_text(code)
        run("git", "add", "total.py")
        run("git", "commit", "--message", subject)
        return run("git", "rev-parse", "HEAD")

    def show_review(id: str) -> None:
        subject = run("git", "show", "--no-patch", "--format=%s", id)
        print(f"{subject}: {run('soma', 'wait', id, '--timeout', '60')}")

    run("git", "init")
    run("git", "config", "user.name", "example")
    run("git", "config", "user.email", "example@example.invalid")
    hook = repository / ".git" / "hooks" / "post-commit"
    hook.write_text(HOOK)
    hook.chmod(0o755)

    early = commit("Add a total", "def total(prices):\n    return sum(prices)\n")
    work = ["soma", "work", "--agent", "reviewer", "--exec", REVIEW]
    with subprocess.Popen(work, env=env) as reviewer:
        try:
            show_review(early)
            show_review(commit("Debug the total", "def total(prices):\n    breakpoint()\n"))
        finally:
            reviewer.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
