"""One of a thing is never told in the plural."""

import re

import pytest

from soma import Hub
from tests.support import job, run_cli


@pytest.mark.sqlite
def test_the_commands_count_one_in_the_singular(home, tmp_path):
    with Hub(home) as hub:
        id = hub.send(job(visibility="shared")).id
    export = tmp_path / "history.jsonl"
    run_cli("history", "export", "-o", export)
    said = [
        run_cli("verify", input=run_cli("prove", id).stdout).output,
        run_cli("history", "verify").output,
        run_cli("history", "verify", export).output,
        run_cli("backup", tmp_path / "backup").output,
    ]
    run_cli("cancel", id)
    said.append(run_cli("prune", "--older-than=0s").output)
    counted = [re.search(r"\b1 (event|envelope)s?", text)[0] for text in said]
    assert counted == [*["1 event"] * 4, "1 envelope"]
