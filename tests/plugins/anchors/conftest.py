from dataclasses import replace

import pytest

from soma_server.service.engine import periodic


@pytest.fixture(autouse=True)
def _quick_anchors(monkeypatch):
    quick = [replace(c, every_s=0.01) if "anchor" in c.name else c for c in periodic._TASKS]
    monkeypatch.setattr(periodic, "_TASKS", quick)
