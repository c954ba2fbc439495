from dataclasses import replace

import pytest

from soma_server.service import chores


@pytest.fixture(autouse=True)
def _quick_anchors(monkeypatch):
    quick = [replace(c, every_s=0.01) if "anchor" in c.name else c for c in chores._CHORES]
    monkeypatch.setattr(chores, "_CHORES", quick)
