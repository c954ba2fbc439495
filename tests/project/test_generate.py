"""`tools.generate`, on a copy of what it writes."""

import shutil

import pytest

from tests.support import ROOT
from tools import generate


@pytest.fixture
def copy(tmp_path, monkeypatch):
    for folder in ("gen/python", "schemas"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("agents.json", "PROTOCOL.md"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.setattr(generate, "ROOT", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "name", ["gen/python/soma/v1/hub_pb2.py", "gen/python/soma/v1/gone_pb2.py", "agents.json"]
)
def test_a_check_names_what_is_stale_and_only_a_plain_run_mends_it(copy, name):
    (copy / name).write_text("stale")
    with pytest.raises(SystemExit, match=f"stale: {name};"):
        generate.generate(check=True)
    assert (copy / name).read_text() == "stale"
    generate.generate(check=False)
    generate.generate(check=True)
