"""`soma list` shows what held work asks for, from the pages that it reads anyway."""

import json

from soma_client.api import session
from tests.service.budgets.test_approvals import held
from tests.support import run_cli


def test_the_amounts_of_every_page_take_no_further_call(embedded, monkeypatch):
    ids = [held(embedded, mandate={"max_cost_usd": usd}) for usd in (2, 3, 4, 5)]
    calls, call = [], session.Session._call

    def counted(self, name, /, **members):
        calls.append(name)
        return call(self, name, **members)

    monkeypatch.setattr(session.Session, "_call", counted)
    monkeypatch.setattr(session, "PAGE", 2)
    shown = json.loads(run_cli("list", "--status=held", "--limit=3", "--json").stdout)
    assert shown["approval_usd"] == dict(zip(ids[1:], (3, 4, 5), strict=True))
    assert calls == ["list", "list"]
