"""`soma doctor` knows every setting that the manual lists."""

import re

from tests.support import ROOT, run_cli


def test_only_a_misspelt_setting_is_warned_of(home):
    listed = set(re.findall(r"SOMA_\w+", (ROOT / "docs/settings.md").read_text()))
    env = dict.fromkeys(listed - {"SOMA_HOME"}, "") | {"SOMA_ANCHOR_IPSF": ""}
    printed = run_cli("doctor", env=env).output
    assert re.findall(r"has no setting (\w+)", printed) == ["SOMA_ANCHOR_IPSF"]
    assert "did you mean SOMA_ANCHOR_IPFS?" in printed
