"""Hubs of each profile with registered agents on them, and what a refusal must leave alone."""

from dataclasses import replace

import soma_client
from soma import Key
from soma.work.agents import proof_bytes
from soma_client.api import Api
from soma_client.blocking import _finish
from soma_client.links.base import unless_refused
from soma_server.settings import Profile, Settings
from soma_server.store.documents import read_ledger
from soma_server.transports.embedded import EngineLink
from tests.support.history import store_of
from tests.support.served import on_loop
from tests.support.transports import AsyncioTransport

OPERATOR_TOKEN = "the operator's token"
MANAGED = Settings(profile=Profile.MANAGED, token=OPERATOR_TOKEN)
# Not `last_seen`, which even a refused call may move.
_KEPT = (
    *("envelopes", "states", "events", "tokens", "used_nonces", "requests", "evidence"),
    *("quota_minutes", "usage_hours", "reservations", "standing_budgets"),
)


def inside(engine, **options):
    """A client in the hub's own process, as `Hub` is. It needs no closing."""
    return soma_client.Client(Api(EngineLink(engine, owner=False), **options))


def enrolled(hub, name, **offer):
    """Registers an agent. Returns the options with which a client acts as it, by its key."""
    key = Key()
    hub.register(name, key, **offer)
    return {"agent": name, "key": key}


def proof(hub, purpose, agent, key, hub_key=None):
    """The members that prove a key, with a fresh nonce."""
    asked = call(hub, "create_nonce")
    signed = key.sign(proof_bytes(purpose, hub_key or asked.hub_key, agent, asked.nonce))
    return {"agent": agent, "nonce": asked.nonce, "signature": signed["signature"]}


def call(hub, name, /, **members):
    """Makes one call with exactly these members, as whoever the client is just now."""
    work = api_of(hub)._plain(name, **members)
    return unless_refused(on_loop(work) if isinstance(hub, AsyncioTransport) else _finish(work))


def api_of(hub):
    return hub._client if isinstance(hub, AsyncioTransport) else hub._api


def _without_refusal(stored_ledger):
    """A ledger notes its holder's last refusal, to judge a failure that follows."""
    return replace(read_ledger(stored_ledger), refusal="", refused_amount=None, last_refusal="")


def stored(home):
    """All that the store holds of work, money and identity."""
    with store_of(home) as store, store.read() as tx:
        rows = {table: tx.sql.rows(f"SELECT * FROM {table}") for table in _KEPT}
        ledgers = dict(tx.sql.rows("SELECT ledger, 1 FROM states WHERE ledger IS NOT NULL"))
        rows["states"] = sorted(
            [_without_refusal(value) if value in ledgers else value for value in row]
            for row in rows["states"]
        )
        query = "SELECT name, profile, receipts, breaches FROM agents WHERE profile IS NOT NULL"
        return rows | {"agents": tx.sql.rows(query)}
