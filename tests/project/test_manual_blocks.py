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
from tests.support.process import environment

pytestmark = pytest.mark.slow

PAGES = ["README.md", "docs/cli.md", "docs/python.md"]
# Of these guides only the first block runs, since later ones depend on their surroundings.
GUIDES = (
    "a2a budgets durability fleet history identity loading"
    " memory operations payments schedules signers webhooks workers"
)
INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
# Installing and building have tests of their own, and the fixture runs `soma serve`.
LEFT_OUT = re.compile(r"^(make|pip|git clone|cd|python3? -m venv|soma serve)\b.*\n", re.MULTILINE)


def fences(page):
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    return [token for token in tokens if token.type == "fence"]


def blocks(*pages):
    for page in pages:
        for fence in fences(page):
            if fence.info in INTERPRETERS:
                code = LEFT_OUT.sub("", fence.content) if fence.info == "sh" else fence.content
                if code.strip():
                    marks = [pytest.mark.tools] if re.search(r"\b(curl|jq)\b", code) else []
                    yield pytest.param(
                        fence.info, code, id=f"{page}:{fence.map[0] + 1}", marks=marks
                    )


def on_ports_of(hub, code):
    return code.replace(":8765", f":{hub.port}").replace(":8766", f":{hub.grpc_port}")


def run_on(hub, language, code, folder):
    env = hub.env | {"SOMA_URL": hub.grpc} if language == "python" else hub.env
    shown = run(language, on_ports_of(hub, code), env, folder)
    # curl exits with 0 on a refusal.
    assert not re.search(r'"ok": ?false|"error": ?{|Traceback', shown), shown
    return shown


def run(language, code, env, folder):
    """Returns what a block prints, and ends whatever it left running."""
    env = env | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    with (folder / "printed").open("w+", encoding="utf-8") as printed:
        process = subprocess.Popen(
            [*INTERPRETERS[language], code],
            env=env,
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


def assert_shows(shown, expected):
    """Each expected line must be a whole line of the output. `…` stands for any text."""
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    for line in expected.splitlines():
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
        assert any(re.fullmatch(pattern, found) for found in lines), f"{line}\nis not in\n{shown}"


@pytest.mark.parametrize(("language", "code"), list(blocks(*PAGES)))
def test_a_block_runs_and_moves_work(language, code, hub_process, tmp_path):
    with hub_process.connect() as hub:
        hub.send(job(to="reviewer"))  # for a block that only takes work
        before = hub.checkpoint().size
        run_on(hub_process, language, code, tmp_path)
        assert hub.checkpoint().size > before


def test_every_page_has_a_block_that_runs():
    assert {block.id.partition(":")[0] for block in blocks(*PAGES)} == set(PAGES)


@pytest.mark.parametrize(
    ("language", "code"), [next(blocks(f"docs/{name}.md")) for name in GUIDES.split()]
)
def test_a_guide_opens_with_an_example_that_runs(language, code, hub_process, tmp_path):
    run_on(hub_process, language, code, tmp_path)


def test_the_gateways_guide_gives_a_command_its_key(home, tmp_path):
    shown = run("sh", fences("docs/gateway.md")[1].content, environment(home), tmp_path)
    assert_shows(shown, "http://127.0.0.1:…/llm/anthropic\nsoma-llm-…")


def test_the_readme_finishes_a_job_on_a_new_home_with_no_server(home, tmp_path):
    commands, output = fences("README.md")[1:3]
    install, _, rest = commands.content.partition("\n")
    assert install == "pip install ."
    assert_shows(run("sh", rest, environment(home), tmp_path), output.content)


def test_the_tutorial_prints_what_it_shows(hub_process, tmp_path):
    """Its commands run in one shell, and each `text` block is the output of the step before it."""
    end_of_step = "END-OF-STEP"
    script, outputs = "", []
    for fence in fences("docs/tutorial.md"):
        if fence.info == "python":
            name = fence.content.partition("\n")[0].removeprefix("# ")
            (tmp_path / name).write_text(on_ports_of(hub_process, fence.content), encoding="utf-8")
        elif fence.info == "sh":
            script += LEFT_OUT.sub("", fence.content)
        else:
            script += f"echo {end_of_step}\n"
            outputs.append(fence.content)
    *steps, _ = run_on(hub_process, "sh", script, tmp_path).split(end_of_step)
    assert outputs
    for shown, expected in zip(steps, outputs, strict=True):
        assert_shows(shown, expected)


@pytest.mark.parametrize(
    "page", ["README.md", *sorted(ROOT.glob("docs/*.md"))], ids=os.path.basename
)
def test_links_lead_to_files_and_headings_that_exist(page):
    page = ROOT / page
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}
            assert anchor in slugs, link
