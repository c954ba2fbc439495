"""Every file that the map in docs/architecture.md names exists."""

import re

from tests.support import ROOT


def mapped_files():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    for package, table in re.findall(r"^### .*`(\S+/)`\n((?:(?!#).*\n)+)", page, re.MULTILINE):
        for folder, files in re.findall(r"^\| (?:`([\w/]+/)`)?[^|]*\|(.*)", table, re.MULTILINE):
            for name in re.findall(r"`([\w/]+\.py)`", files):
                yield package + folder + name


def test_the_map_names_only_files_that_exist():
    named = set(mapped_files())
    assert {"soma/envelope.py", "soma_server/service/work/send.py"} < named
    assert [name for name in sorted(named) if not (ROOT / name).is_file()] == []
