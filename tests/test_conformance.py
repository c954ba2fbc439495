"""The conformance suite against one Python hub: Soma's, or the one that you name.

MITRA_CONFORMANCE_IMPL="pkg.mod:Factory" pytest tests/test_conformance.py
"""

import functools
import os
import pkgutil

import pytest

from soma_server.conformance import LEVELS, Verdict, check, load_level

OURS = "soma_server.conformance:factory"
NAMED = os.environ.get("MITRA_CONFORMANCE_IMPL", "").strip() or OURS


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    hub = pkgutil.resolve_name(NAMED)(tmp_path_factory.mktemp("hub"))
    yield functools.cache(lambda level: {f.case: f for f in check(hub, load_level(level))})
    if hasattr(hub, "close"):
        hub.close()


@pytest.mark.parametrize(
    ("level", "case"), [(name, case.name) for name in LEVELS for case in load_level(name).cases]
)
def test_case(findings, level, case):
    found = findings(level)[case]
    if found.verdict is Verdict.NOT_OFFERED and level != "core" and NAMED != OURS:
        pytest.skip(f"the {level} level is not offered: {found.detail}")
    assert found.verdict is Verdict.PASSED, f"{found.detail}\n{found.citation}"
