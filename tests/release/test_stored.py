"""What a release stored is whole when the current code opens, restores or migrates it."""

import functools
import re
import shutil
import time
from dataclasses import replace

import pytest

from soma import Mandate
from soma.proofs import verify_export, verify_proof
from soma_client.home import read_key
from tests.release.homes import make_home, operator_token, paid_hub, read_everything, run
from tests.support import SOMA, HubProcess, eventually, job, refused
from tests.support.callers import call
from tests.support.facilitator import authorize

# Each case names its own stores, so `--store postgres` has nothing to add.
pytestmark = [pytest.mark.sqlite, pytest.mark.timeout(300)]
# How the data arrives, the store that the release used, and the store that it ends in.
WAYS = [
    ("opened", "sqlite", "sqlite"),
    ("restored", "sqlite", "sqlite"),
    ("opened", "postgres", "postgres"),
    ("restored", "postgres", "postgres"),
    ("migrated", "sqlite", "postgres"),
    ("migrated", "postgres", "sqlite"),
]
# These describe the running process or the present moment, and not what is stored.
NOT_STORED = {"lag_s", "reached_at", "problems", "last_seen", "rates"}


@pytest.fixture(scope="module")
def new_store(request, tmp_path_factory):
    def settings_for(store):
        if store == "sqlite":
            return {}
        schema = tmp_path_factory.mktemp("release_").name
        return {"SOMA_DATABASE": request.getfixturevalue("postgres").url_of(schema)}

    return settings_for


@pytest.fixture(scope="module")
def old_homes(release, new_store, unreachable, tmp_path_factory):
    def make(store):
        return make_home(release, tmp_path_factory.mktemp("old"), new_store(store), unreachable)

    on_sqlite = functools.cache(make)

    def old_home(store):
        """A home that the caller may use up. One on SQLite is quicker to copy than to make."""
        if store == "postgres":
            return make(store)
        old, copy = on_sqlite(store), tmp_path_factory.mktemp("copy") / "homes"
        shutil.copytree(old.home.parent, copy)
        return replace(old, home=copy / old.home.name, peer_home=copy / old.peer_home.name)

    return old_home


@pytest.fixture(
    scope="module",
    params=[pytest.param(w, marks=[pytest.mark.tools] * ("postgres" in w)) for w in WAYS],
    ids="-".join,
)
def upgraded(request, old_homes, new_store, tmp_path_factory):
    """The current hub on a release's data, with its replies from before any test wrote to it."""
    way, source, target = request.param
    old = old_homes(source)
    home, settings = old.home, old.settings if way == "opened" else new_store(target)
    if way == "restored":
        home = tmp_path_factory.mktemp("restored") / "home"
        run([*SOMA, "restore", old.backup], home, **settings)
    elif way == "migrated":
        url = settings.get("SOMA_DATABASE", "sqlite:")
        run([*SOMA, "migrate", "--to", url], home, **old.settings)
    with paid_hub(home, settings) as process:
        process.restored = way == "restored"
        process.old, process.replies = old, read_everything(process, old.kept)
        yield process
        assert "Traceback" not in process.log, process.log


@pytest.fixture
def hub(upgraded):
    with upgraded.connect(token=operator_token(upgraded)) as operator:
        yield operator


@pytest.fixture
def kept(upgraded):
    return upgraded.old.kept


def differences(old, new, path=""):
    """A later release may add members to a reply, and may change none."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old.keys() - NOT_STORED:
            yield from differences(old[name], new.get(name), f"{path} {name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path} {place}")
    elif old != new:
        yield f"{path}: {old!r} became {new!r}"


def test_every_read_gives_what_it_gave(upgraded):
    old = upgraded.old.replies
    assert all(old["/v1/stats"]["by_status"].values()), "the home has envelopes in every state"
    found = list(differences(old, upgraded.replies))
    if upgraded.restored:  # cursors gain the restore's tag, and a page of evidence signs its cursor
        tagged = r" cursor: '(\d+)' became '\1-\w+'$|^ /v1/reputation/evidence signature:"
        found = [each for each in found if not re.search(tagged, each)]
    assert found == []


def test_the_trees_that_had_spent_are_ranked(hub):
    roots = [each for each in hub.list(limit=None) if not each.parent_id]
    found = (hub.get(each.id) for each in roots)
    spent = {each.envelope.id: each.budget.spent_usd for each in found if not each.pruned}
    ranked = {
        tree.id: tree.budget.spent_usd for tree in call(hub, "list_trees", spent_since=0).trees
    }
    assert ranked and ranked == {id: amount for id, amount in spent.items() if amount}


def test_a_live_lease_is_still_its_holders_alone(hub, kept):
    with refused(409):
        hub.claim("live", "worker")
    with refused(409, "lease"):
        hub.complete("live", "stolen", "worker", lease_token="0" * 32)
    lease = {"agent": "worker", "lease_token": kept["leases"]["live"]}
    hub.heartbeat("live", **lease)
    hub.complete("live", "finished", **lease)
    done = hub.get("live")
    assert (done.envelope.result, done.attempts) == ("finished", 1)


def test_queued_work_is_claimed_and_new_work_goes_on(hub):
    assert hub.claim(agent="sleeper").lease.attempt == 2
    assert {claim.envelope.id for claim in hub.claim_many("signer", 5)} == {"open", "routed"}
    hub.send(job(id="new", to="newcomer"))
    assert hub.claim(agent="newcomer").envelope.id == "new"
    hub.complete("new", "fresh")
    assert hub.get("new").envelope.result == "fresh"
    with refused(409):
        hub.send(job(id="pruned"))


def test_an_inbox_cursor_goes_on_where_it_was(upgraded, hub, kept):
    hub.send(job(id="later", to="reader"))
    items = hub.subscribe("reader", cursor=kept["cursor"])
    if upgraded.restored:  # what its reader had finished may be open again
        assert next(items).envelope.id == "seen"
    assert next(items).envelope.id == "unseen"
    assert next(items).envelope.id == "later"
    assert hub.claim("seen", "reader").traceparent == f"00-{'1' * 32}-{'2' * 16}-01"


def test_a_tree_keeps_its_budget_and_its_approvals(hub, kept):
    planner = hub.holding("root", kept["leases"]["root"], "planner")
    worker = hub.holding("approved", kept["leases"]["approved"], "worker")
    planner.spend("root", 0.25, payee="search", calls=1, request_id="first-spend")  # a repeat
    with refused(403, "amount"):
        worker.spend("approved", 1.5)
    worker.spend("approved", 1)
    hub.approve("held")
    hub.claim("held", "worker")
    hub.spend("held", 3)
    hub.complete("held", "fuzzed")
    part = Mandate(max_cost_usd=2)
    planner.send(job(id="another", sender="planner", parent_id="root", mandate=part))
    assert hub.get("another").envelope.status == "held"
    budget = hub.get("root").budget
    assert (budget.spent_usd, budget.remaining_usd) == (6.75, 11.25)
    hub.cancel("root")
    assert hub.get("leaf").envelope.status == "cancelled"


def test_tokens_and_keys_prove_what_they_proved(upgraded, kept):
    for name in ("bearer", "signer"):
        with upgraded.connect(token=kept["tokens"][name]) as agent:
            assert agent.send(job(sender=name, to="nobody")).id
            with refused(403):
                agent.inbox("seller")
    with upgraded.connect(token=kept["tokens"]["revoked"]) as revoked, refused(401):
        revoked.inbox("revoked")
    key = read_key(upgraded.home / "agents" / "signer.key")
    with upgraded.connect(agent="signer", key=key) as signer:
        assert signer.get("receipted").receipt


def test_open_payments_are_settled_once(upgraded, hub, kept):
    hub.complete("authorized", "paid for", "seller", lease_token=kept["leases"]["authorized"])
    assert hub.get("withheld").envelope.result is None
    with refused(402) as asked:
        hub.pay("withheld")
    hub.pay("withheld", authorize(asked.value.challenge, time.time()))
    for id, result in (("authorized", "paid for"), ("withheld", "the withheld answer")):
        done = hub.wait(id, timeout=60)
        assert (done.payment.state, done.envelope.result) == ("settled", result)
    assert [each["value"] for each in upgraded.facilitator.transfers.values()] == ["250000"] * 2


def test_facts_are_found_in_every_script(hub, kept):
    def found(query, agent="lead", **options):
        return [fact.id for fact in hub.recall(query, agent, **options).facts]

    ids = kept["facts"]
    for name, query in {
        "latin": "Datenbank München",
        "cyrillic": "письмо подписано",
        "han": "数据库备份",
        "arabic": "مصطفى الشيفرة",
        "devanagari": "सर्वर दिल्ली",
        "private": "vault code",
        "new port": "staging port",
        "successor": "deploys approvals",
    }.items():
        assert found(query)[:1] == [ids[name]], name
    assert found("invoices due", space="billing") == [ids["elsewhere"]]
    assert found("staging port", as_of="2026-01-15")[0] == ids["old port"]
    assert ids["superseded"] not in found("deploys approvals")
    assert found("vault code", "worker") == found("zebra password") == []

    [newer] = hub.remember("The vault code is 1234", "lead", key="vault", private=True).ids
    assert newer not in ids.values()
    assert found("vault code") == [newer]
    hub.forget(ids["successor"], "lead")
    assert found("deploys approvals")[0] == ids["superseded"]


def test_artifacts_are_whole_and_contexts_are_packed(hub, kept):
    assert hub.get_artifact(kept["artifacts"]["large"], "lead") == bytes(range(256)) * 5000
    with refused(404):
        hub.get_artifact(kept["artifacts"]["large"], "stranger")
    text = hub.claim("packed", "worker").context.text
    assert "+ одна строка" in text
    assert "port 8443" in text


def test_history_extends_old_checkpoints_and_old_proofs_verify(hub, kept):
    hub.complete(hub.send(job(to="historian")).id, "one more event", "historian")
    verdict = hub.verify_history(kept["checkpoints"])
    assert verdict.ok, verdict.reason
    verify_export(kept["export"])
    verify_export(list(hub.export_history()))
    for proof in kept["proofs"].values():
        verify_proof(proof)
    for proof in (kept["proofs"]["receipted"], hub.prove("receipted")):
        assert "geprüft" in verify_proof(proof).proof.result


def test_work_crosses_to_and_from_a_peer_that_was_not_upgraded(upgraded, hub, unreachable):
    old = upgraded.old
    with (
        HubProcess(old.peer_home, command=old.release.soma) as process,
        process.connect(token=operator_token(process)) as peer,
    ):
        peer_key = peer.health().public_key
        hub.add_peer("beta", process.grpc, peer_key, replace=True)
        peer.add_peer("alpha", upgraded.grpc, hub.health().public_key, replace=True)
        eventually(lambda: len(peer.inbox("remote")) == 2)
        for id in ("abroad", "outbound"):
            peer.complete(id, f"{id} is done", "remote")
            assert hub.wait(id, timeout=60).envelope.result == f"{id} is done"
        hub.complete("incoming", "answered", "host")
        assert peer.wait("incoming", timeout=60).envelope.result == "answered"
        hub.add_peer("beta", unreachable, peer_key, replace=True)
