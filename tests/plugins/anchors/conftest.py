from dataclasses import replace

import pytest

from soma_server.service import catalog


@pytest.fixture(autouse=True)
def _quick_anchors(monkeypatch):
    quick = [replace(c, every_s=0.01) if "anchor" in c.name else c for c in catalog.PERIODIC_TASKS]
    monkeypatch.setattr(catalog, "PERIODIC_TASKS", quick)
