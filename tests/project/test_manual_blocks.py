"""The commands and programs that the manual prints, run as printed against a real hub."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT, job
from tests.support.helpers import PATIENCE_S

PAGES = ["README.md", "docs/cli.md", "docs/python.md"]
INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
# Installing and building have tests of their own, and the fixture runs `soma serve`.
LEFT_OUT = re.compile(r"^(make|pip|git clone|cd|python3? -m venv|soma serve)\b.*\n", re.MULTILINE)


def blocks():
    for page in PAGES:
        for fence in MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8")):
            if fence.type == "fence" and fence.info in INTERPRETERS:
                code = LEFT_OUT.sub("", fence.content) if fence.info == "sh" else fence.content
                if code.strip():
                    marks = [pytest.mark.tools] if re.search(r"\b(curl|jq)\b", code) else []
                    yield pytest.param(
                        fence.info, code, id=f"{page}:{fence.map[0] + 1}", marks=marks
                    )


def run(language, code, hub, folder):
    """What a block prints. Whatever it left running is ended."""
    code = code.replace(":8765", f":{hub.port}").replace(":8766", f":{hub.grpc_port}")
    env = hub.env | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    with (folder / "printed").open("w+", encoding="utf-8") as printed:
        process = subprocess.Popen(
            [*INTERPRETERS[language], code],
            env=env | {"SOMA_URL": hub.grpc} if language == "python" else env,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
            start_new_session=True,
        )
        try:
            status = process.wait(3 * PATIENCE_S)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        printed.seek(0)
        shown = printed.read()
    assert status == 0, shown
    return shown


@pytest.mark.parametrize(("language", "code"), list(blocks()))
def test_a_block_runs_and_moves_work(language, code, hub_process, tmp_path):
    with hub_process.connect() as hub:
        hub.send(job(to="reviewer"))  # for a block that only takes work
        before = hub.checkpoint().size
        shown = run(language, code, hub_process, tmp_path)
        assert hub.checkpoint().size > before
    # curl exits with 0 on a refusal.
    assert not re.search(r'"ok": ?false|Traceback', shown), shown


def test_every_page_has_a_block_that_runs():
    assert {block.id.partition(":")[0] for block in blocks()} == set(PAGES)
