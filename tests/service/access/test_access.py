"""Who may call what: every RPC, in every profile, for every kind of caller and every transport.

To add an RPC, add a line to `TABLE`: who may call it, and the members of a request that works.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from soma import Key, Refusal
from soma.envelope import new_id
from soma.v1 import hub_pb2, hub_pb2_grpc, memory_pb2, memory_pb2_grpc, work_pb2
from soma.wire.rpc import RPCS, SERVICES
from soma_client.links.streams import refusal_in
from soma_server.cli import main
from soma_server.service.catalog import HANDLERS
from soma_server.service.payments import billing
from soma_server.settings import Profile, Settings
from tests.support import TRANSPORTS, Clock, ServedHub, job, refused, run_cli
from tests.support.callers import MANAGED, OPERATOR_TOKEN, api_of, call, inside, proof
from tests.support.federation import greeting, some_peer
from tests.support.history import foreign_page, imported

PROFILES = {
    "local": Settings(token=OPERATOR_TOKEN),
    "managed": MANAGED,
    "public": Settings(Profile.PUBLIC, OPERATOR_TOKEN, public_requests_per_hour=10**6),
    "managed with no token": Settings(Profile.MANAGED),
}
# A stranger has no token, and `revoked` one that has ended. The work is from `lead` to `worker`.
AGENTS = ("lead", "worker", "outsider")
CALLERS = ("stranger", "revoked", *AGENTS, "operator")


class Who(NamedTuple):
    """Who may call, beside the operator. A stranger never enters a managed hub."""

    callers: tuple[str, ...]
    # On a public node, where that differs.
    public: tuple[str, ...] | None = None
    # It needs no token in any profile, so a bad one does no harm.
    tokenless: bool = False


EVERYONE = ("stranger", *AGENTS)
ANYONE = Who(EVERYONE)
KEY_HOLDER = Who(EVERYONE, tokenless=True)
SENDER = Who(("lead",))
WORKER = Who(("worker",))
PARTIES = Who(("lead", "worker"), public=EVERYONE)
STRANGER = Who(("stranger",))
OPERATOR = Who(())


class Row(NamedTuple):
    who: Who
    # Makes what a call needs in a `World`, and returns the request's members.
    members: Callable = lambda w: {}
    # The command line, where it is not the command of the RPC's name. False if there is none.
    cli: Callable | bool | None = None
    # The status for a profile and a caller, where `who` does not give it.
    but: dict | None = None


def agents_command(*words):
    return lambda members: ["agents", *words, members["agent"]]


SCHEDULED = {"goal": "g", "task": "t", "sender": "lead", "to": "worker", "visibility": "public"}
NO_SCHEDULES = {("public", caller): 403 for caller in EVERYONE}


def scheduled_options():
    return [f"--{name}={value}" for name, value in SCHEDULED.items()]


# A key is an RPC's name, and after a colon any words for another use of it.
TABLE = {
    "send": Row(SENDER, lambda w: {"envelope": w.job().to_send()}),
    "send: a child": Row(WORKER, lambda w: {"envelope": w.child().to_send()}),
    "send: under a free name": Row(STRANGER, lambda w: {"envelope": w.job(sender="x").to_send()}),
    "list_inbox": Row(WORKER, lambda w: {"agent": "worker", "limit": 1}),
    "claim": Row(WORKER, lambda w: {"id": w.queued(), "agent": "worker"}),
    "claim: the next": Row(WORKER, lambda w: {"agent": "worker"}),
    "heartbeat": Row(WORKER, lambda w: {"id": w.claimed()}),
    "complete": Row(WORKER, lambda w: {"id": w.claimed()}),
    "complete: unclaimed": Row(WORKER, lambda w: {"id": w.queued()}),
    "fail": Row(WORKER, lambda w: {"id": w.claimed()}),
    "decline": Row(WORKER, lambda w: {"id": w.queued()}),
    "decline: what is held": Row(SENDER, lambda w: {"id": w.held()}),
    "cancel": Row(SENDER, lambda w: {"id": w.queued()}),
    "cancel: a child": Row(Who(("lead", "worker")), lambda w: {"id": w.held()}),
    "retry": Row(SENDER, lambda w: {"id": w.queued(created_at=1)}),
    "get": Row(PARTIES, lambda w: {"id": w.queued()}),
    "list": Row(ANYONE, lambda w: {"limit": 1}),
    "spend": Row(WORKER, lambda w: {"id": w.claimed(), "amount_usd": 0.01}),
    "reserve": Row(WORKER, lambda w: {"id": w.claimed(), "amount_usd": 0.01}),
    "settle": Row(
        WORKER,
        lambda w: {"reservation": w.hub.reserve(w.claimed(), 1).reservation, "amount_usd": 0.5},
        lambda members: ["settle", members["reservation"], "--amount=0.5"],
    ),
    "set_limit": Row(
        OPERATOR,
        lambda w: {"agent": "x", "budget_usd": 5, "period": "day"},
        lambda _: ["limits", "set", "x", "--budget=5/day"],
    ),
    "list_limits": Row(OPERATOR, cli=lambda _: ["limits", "list"]),
    "remove_limit": Row(OPERATOR, lambda w: {"agent": "x"}, lambda _: ["limits", "remove", "x"]),
    "record_step": Row(WORKER, lambda w: {"id": w.claimed(), "key": "plan"}, False),
    "get_step": Row(WORKER, lambda w: {"id": w.claimed(), "key": "plan", "agent": "worker"}, False),
    "list_steps": Row(WORKER, lambda w: {"id": w.claimed(), "agent": "worker"}, False),
    "suspend": Row(WORKER, lambda w: {"id": w.claimed(), "until": 9e9}, False),
    "list_child_ends": Row(PARTIES, lambda w: {"id": w.claimed()}, False),
    "ask": Row(WORKER, lambda w: {"id": w.claimed(), "question": "Go on?"}, False),
    "answer": Row(SENDER, lambda w: {"question_id": w.question(), "answer": "yes"}, False),
    "get_question": Row(PARTIES, lambda w: {"question_id": w.question()}, False),
    "list_questions": Row(SENDER, lambda w: {"agent": "lead", "limit": 1}, False),
    "list_questions: in a tree": Row(PARTIES, lambda w: {"id": w.claimed()}, False),
    "emit": Row(WORKER, lambda w: {"id": w.claimed(), "output": "so far"}, False),
    "list_events": Row(PARTIES, lambda w: {"id": w.claimed(), "tree": True}, False),
    "approve": Row(SENDER, lambda w: {"id": w.held()}),
    "route": Row(SENDER, lambda w: {"id": w.queued()}),
    "tree": Row(PARTIES, lambda w: {"id": w.queued()}),
    "usage": Row(WORKER, lambda w: {"agent": "worker"}),
    "verify": Row(ANYONE, lambda w: {"envelope": w.job().sign(Key()).to_dict()}, cli=False),
    "pay": Row(SENDER, lambda w: {"id": w.priced("declared")}),
    "list_payments": Row(ANYONE, lambda w: {"limit": 1}, lambda _: ["payments", "--limit=1"]),
    "resolve_payment": Row(
        OPERATOR,
        lambda w: {"id": w.priced("failed"), "unpaid": True},
        lambda members: ["resolve-payment", "--unpaid", members["id"]],
    ),
    "stats": Row(ANYONE),
    "activity": Row(ANYONE),
    "prune": Row(OPERATOR, lambda w: {"older_than_s": 1e6}, lambda _: ["prune", "--older-than=9w"]),
    "search": Row(ANYONE, lambda w: {"limit": 1}, False),
    "count_decisions": Row(ANYONE, cli=False),
    "get_summary": Row(PARTIES, lambda w: {"id": w.queued()}, False),
    "list_trees": Row(ANYONE, cli=False),
    "get_context": Row(Who(("lead", "worker")), lambda w: {"id": w.claimed()}, False),
    "latest_evidence": Row(ANYONE, lambda w: {"agent": "worker"}, False),
    "storefront": Row(ANYONE, cli=False),
    "identify": Row(ANYONE, cli=False),
    "health": Row(ANYONE),
    "create_nonce": Row(KEY_HOLDER),
    "register": Row(STRANGER, lambda w: w.registration(new_id()), agents_command("register")),
    "register: a name in use": Row(
        OPERATOR, lambda w: w.registration(w.name_in_use()), but={("local", "stranger"): 403}
    ),
    "create_token": Row(OPERATOR, lambda w: {"agent": "worker"}, agents_command("token")),
    "create_token: by proof": Row(KEY_HOLDER, lambda w: w.proof("token", "worker")),
    "update_agent": Row(WORKER, lambda w: {"agent": "worker"}, agents_command("update")),
    "revoke": Row(WORKER, lambda w: w.revocation(), agents_command("revoke", "--tokens-only")),
    "list_agents": Row(ANYONE, lambda w: {"limit": 1}, lambda _: ["agents", "list"]),
    "import_agents": Row(OPERATOR, cli=lambda _: ["agents", "import", "-"]),
    "reputation": Row(ANYONE),
    "list_evidence": Row(ANYONE, cli=lambda _: ["reputation", "--export", "-"]),
    "get_checkpoint": Row(ANYONE, cli=lambda _: ["history", "checkpoint"]),
    "prove": Row(PARTIES, lambda w: {"id": w.queued()}),
    "prove: in an imported history": Row(OPERATOR, lambda w: imported(w.hub), False),
    "verify_history": Row(OPERATOR, cli=lambda _: ["history", "verify"]),
    "export_history": Row(OPERATOR, lambda w: {"limit": 1}, cli=False),
    "import_history": Row(OPERATOR, lambda w: {"page": foreign_page()}, cli=False),
    "list_histories": Row(OPERATOR, cli=lambda _: ["history", "list"]),
    "add_provider": Row(
        OPERATOR, lambda w: {"name": "openai"}, lambda _: ["providers", "add", "openai"]
    ),
    "list_providers": Row(OPERATOR, cli=lambda _: ["providers", "list"]),
    "set_model_price": Row(
        OPERATOR,
        lambda w: {
            "provider": w.hub.add_provider("openai").name,
            "price": {"model": "m"},
            "remove": True,
        },
        lambda _: ["providers", "price", "openai", "m", "--remove"],
    ),
    "remove_provider": Row(
        OPERATOR, lambda w: {"name": "openai"}, lambda _: ["providers", "remove", "openai"]
    ),
    "list_model_calls": Row(PARTIES, lambda w: {"id": w.queued()}),
    "add_schedule": Row(
        SENDER,
        lambda w: {"name": new_id(), "every_s": 1e6, "envelope": SCHEDULED},
        lambda m: ["schedules", "add", m["name"], "--every=1w", *scheduled_options()],
        NO_SCHEDULES,
    ),
    "list_schedules": Row(ANYONE, cli=lambda _: ["schedules", "list"]),
    **{
        f"{verb}_schedule": Row(
            SENDER,
            lambda w: {"name": w.schedule()},
            lambda members, verb=verb: ["schedules", verb, members["name"]],
            NO_SCHEDULES,
        )
        for verb in ("pause", "resume", "run", "remove")
    },
    "add_webhook": Row(
        OPERATOR,
        lambda w: {"url": w.webhook_url(), "on": ["budget"]},
        lambda members: ["webhooks", "add", members["url"], "--on=budget"],
    ),
    "list_webhooks": Row(OPERATOR, cli=lambda _: ["webhooks", "list"]),
    "test_webhook": Row(
        OPERATOR, lambda w: {"id": w.hub.add_webhook(w.webhook_url(), "budget").webhook.id}, False
    ),
    "remove_webhook": Row(OPERATOR, lambda w: {"id": "x"}, lambda _: ["webhooks", "remove", "x"]),
    "set_push": Row(SENDER, lambda w: {"id": w.queued(), "push": {"url": w.webhook_url()}}, False),
    "list_pushes": Row(SENDER, lambda w: {"id": w.queued()}, False),
    "remove_push": Row(SENDER, lambda w: {"id": w.queued(), "push_id": "x"}, False),
    "add_peer": Row(OPERATOR, lambda w: some_peer(), lambda m: ["peer", "add", *m.values()]),
    "list_peers": Row(OPERATOR, cli=lambda _: ["peer", "list"]),
    "remove_peer": Row(OPERATOR, lambda w: {"name": "b"}, lambda _: ["peer", "remove", "b"]),
    "exchange": Row(KEY_HOLDER, lambda w: greeting(w.hub), False),
    "remember": Row(WORKER, lambda w: {"agent": "worker", "facts": [{"text": "so"}]}, False),
    "recall": Row(WORKER, lambda w: {"agent": "worker", "query": "so"}, False),
    "forget": Row(WORKER, lambda w: {"agent": "worker", "id": w.fact()}, False),
    "get_fact": Row(WORKER, lambda w: {"agent": "worker", "id": w.fact()}, False),
    "list_facts": Row(WORKER, lambda w: {"agent": "worker"}, False),
    "mirror": Row(WORKER, lambda w: {"agent": "worker", "files": [{"path": "a"}]}, False),
    "list_mirrored": Row(WORKER, lambda w: {"agent": "worker", "path": "a"}, False),
    # The cursor is past every fact, so no model is needed.
    "embed_facts": Row(OPERATOR, lambda w: {"cursor": "9" * 18}, False),
    "list_spaces": Row(WORKER, lambda w: {"agent": "worker"}, False),
    "write_chunk": Row(
        WORKER, lambda w: {"agent": "worker", "upload_id": new_id(), "last": True}, False
    ),
    "read_chunk": Row(
        WORKER, lambda w: {"agent": "worker", "ref": w.hub.put_artifact(b"", "worker")}, False
    ),
}
# Tested below, since they are no unary calls.
STREAMS = {"Inbox", "Batch", "PutArtifact", "GetArtifact"}


class World:
    """One hub with registered agents. `hub` is its operator, in its own process."""

    def __init__(self, served):
        self.served = served
        self.hub = inside(served.engine)
        self.keys = {name: Key() for name in (*AGENTS, "revoked")}
        self.tokens = {name: self.hub.register(name, key).token for name, key in self.keys.items()}
        self.tokens |= {"stranger": "", "operator": OPERATOR_TOKEN}
        self.hub.revoke("revoked")

    def job(self, **members):
        return job(visibility="public", **members)

    def queued(self, **members):
        return self.hub.send(self.job(**members)).id

    def claimed(self, **members):
        return self.hub.claim(self.queued(**members), "worker").envelope.id

    def child(self, **members):
        parent = self.claimed(mandate={"approve_over_usd": 1})
        return self.job(sender="worker", to="lead", parent_id=parent, **members)

    def question(self):
        return self.hub.ask(self.claimed(), "Go on?").question_id

    def fact(self):
        return self.hub.remember("so", "worker").ids[0]

    def schedule(self):
        """One that `lead` made, which a public node would not have let it do."""
        name = self.hub.add_schedule(new_id(), SCHEDULED, every_s=1e6, overlap=True).schedule.name

        def hand_over(batch):
            batch.tx.schedules.put(replace(batch.tx.schedules.get(name), creator="agent"))

        self.served.engine.transact(hand_over)
        return name

    def webhook_url(self):
        return f"{self.served.url}/no-such-route"

    def held(self):
        return self.hub.send(self.child(mandate={"max_cost_usd": 2})).id

    def priced(self, state):
        def enter(batch):
            record = batch.record(id)
            billing.enter(batch, record, billing.of(batch, record), state)

        id = self.queued(cost_usdc=1, ttl_s=0)  # which every profile takes with no payment
        self.served.engine.transact(enter)
        return id

    def proof(self, purpose, name):
        return proof(self.hub, purpose, name, self.keys[name])

    def registration(self, name):
        self.keys[name] = Key()
        return self.proof("register", name) | {"public_key": self.keys[name].public_key}

    def name_in_use(self):
        self.queued(to=(name := new_id()))
        return name

    def revocation(self):
        return {"agent": "worker", "tokens_only": True}

    def last_event(self):
        with self.served.engine.node.store.read() as tx:
            return tx.queue.head()[0]


@pytest.fixture(scope="module", params=PROFILES)
def profile(request):
    return request.param


@pytest.fixture(scope="module")
def world(profile, tmp_path_factory):
    home, clock = tmp_path_factory.mktemp("access"), Clock()
    settings = replace(PROFILES[profile], push_origins=("http://127.0.0.1:*",))
    with ServedHub(home, clock, settings) as served:
        if profile != "managed with no token":
            yield World(served)
            return
        # It refuses even its own process, so a second hub on its store sets things up.
        with ServedHub(home, clock, MANAGED) as helper:
            world = World(helper)
            world.served = served
            yield world


def expected(who, profile, caller):
    """The HTTP status."""
    if profile == "managed with no token":
        return 401
    if who.tokenless:
        return 200
    if caller == "revoked" or (profile, caller) in (
        ("managed", "stranger"),
        ("public", "operator"),
    ):
        return 401
    allowed = who.public if profile == "public" and who.public else who.callers
    if caller in (*allowed, "operator"):
        return 200
    no_operator = profile == "public" and who is OPERATOR
    return 401 if caller == "stranger" and not no_operator else 403


def status_of(client, name, members):
    try:
        call(client, name, **members)
    except Refusal as refusal:
        return refusal.status
    return 200


def command_status(world, caller, words):
    env = {"SOMA_URL": world.served.url, "SOMA_TOKEN": world.tokens[caller]}
    ran = run_cli("--json", *words, input="[]", env=env)
    return Refusal.from_dict(json.loads(ran.stdout)).status if ran.exit_code else 200


def has_command(name, row):
    return row.cli or (
        row.cli is None and (name in main.list_commands(None) or name in ("get", "list_inbox"))
    )


def test_every_rpc_has_a_row():
    assert {key.partition(":")[0] for key in TABLE} == set(RPCS)
    methods = [method for service in SERVICES for method in service.methods]
    assert {m.name for m in methods if m.client_streaming or m.server_streaming} == STREAMS


def test_the_table(world, profile, transport):
    client = (
        inside(world.served.engine)
        if transport == "embedded"
        else TRANSPORTS[transport](world.served)
    )
    wrong = {}
    for key, row in TABLE.items():
        name, members = key.partition(":")[0], None
        if transport == "cli" and not has_command(name, row):
            continue
        for caller in CALLERS:
            wanted = (row.but or {}).get((profile, caller), expected(row.who, profile, caller))
            if (transport, caller) == (
                "embedded",
                "stranger",
            ):  # who opens the store is the operator
                wanted = 401 if profile == "managed with no token" else 200
            members = row.members(world) if members is None else members
            before = world.last_event()
            if transport == "cli" and row.cli:
                status = command_status(world, caller, row.cli(members))
            else:
                api_of(client)._link.token = world.tokens[caller]
                status = status_of(client, name, members)
            if status != wanted:
                wrong[key, caller] = f"{status}, not {wanted}"
            elif status != 200 and world.last_event() != before:
                wrong[key, caller] = "refused, but it wrote an event"
            if status == 200 and RPCS[name].http_method != "GET":
                members = None
            if status == 200 and name == "revoke":
                world.tokens["worker"] = world.hub.create_token("worker").token
    if transport != "embedded":
        client.close()
    assert not wrong


def _grpc_status(world, caller, ask):
    token = world.tokens[caller]
    metadata = [("authorization", f"Bearer {token}")] if token else []
    with grpc.insecure_channel(world.served.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        try:
            return ask(channel, metadata) or 200
        except grpc.RpcError as error:
            return refusal_in(error).status


def _inbox_stream(channel, metadata):
    request = work_pb2.InboxRequest(agent="worker")
    assert next(hub_pb2_grpc.HubServiceStub(channel).Inbox(request, metadata=metadata)).items


def _batch_stream(channel, metadata):
    """With the token in the stream's metadata, where the clients put it in each message."""
    asked = hub_pb2.BatchRequest(operations=[{"list_inbox": {"agent": "worker", "limit": 1}}])
    [reply] = hub_pb2_grpc.HubServiceStub(channel).Batch(iter([asked]), metadata=metadata)
    [outcome] = reply.outcomes
    if outcome.HasField("refusal"):
        refusal = outcome.refusal
        return Refusal.from_dict(
            {m: getattr(refusal, m) for m in ("code", "rule", "reason")}
        ).status
    assert outcome.list_inbox.items
    return None


def _health(channel, metadata):
    stub = health_pb2_grpc.HealthStub(channel)
    assert stub.Check(health_pb2.HealthCheckRequest(), metadata=metadata).status == 1


def _reflection(channel, metadata):
    stub = reflection_pb2_grpc.ServerReflectionStub(channel)
    asked = reflection_pb2.ServerReflectionRequest(list_services="")
    [reply] = stub.ServerReflectionInfo(iter([asked]), metadata=metadata)
    assert reply.list_services_response.service


def _artifact_upload(channel, metadata):
    stub = memory_pb2_grpc.MemoryServiceStub(channel)
    stub.PutArtifact(iter([memory_pb2.PutArtifactRequest(agent="worker")]), metadata=metadata)


def _artifact_download(ref, channel, metadata):
    asked = memory_pb2.GetArtifactRequest(ref=ref, agent="worker")
    assert list(memory_pb2_grpc.MemoryServiceStub(channel).GetArtifact(asked, metadata=metadata))


def _http_status(world, caller, path, method="GET"):
    token = world.tokens[caller]
    headers = {"authorization": f"Bearer {token}"} if token else {}
    with world.served.http.stream(method, path, headers=headers) as reply:
        return reply.status_code


def test_the_streams(world, profile):
    ref = world.hub.put_artifact(b"", "worker")
    world.queued()
    for caller in CALLERS:
        statuses = {
            "Inbox": _grpc_status(world, caller, _inbox_stream),
            "Batch": _grpc_status(world, caller, _batch_stream),
            "PutArtifact": _grpc_status(world, caller, _artifact_upload),
            "GetArtifact": _grpc_status(world, caller, partial(_artifact_download, ref)),
            "upload": _http_status(world, caller, "/v1/artifacts?agent=worker", "POST"),
            "download": _http_status(world, caller, f"/v1/artifacts/{ref}?agent=worker"),
            "SSE": _http_status(world, caller, "/v1/inbox?agent=worker&follow=1"),
        }
        assert statuses == dict.fromkeys(statuses, expected(WORKER, profile, caller)), caller


@pytest.mark.parametrize("ask", [_health, _reflection])
def test_grpc_health_and_reflection_need_a_token_only_on_a_managed_hub(world, profile, ask):
    for caller in CALLERS:
        wanted = expected(ANYONE, profile, caller) if profile.startswith("managed") else 200
        assert _grpc_status(world, caller, ask) == wanted, caller


def test_livez_is_open_to_all_and_says_only_that_the_hub_is_up(world):
    assert {_http_status(world, caller, "/livez") for caller in CALLERS} == {200}
    assert world.served.http.get("/livez").json() == {"ok": True}


def test_a_managed_hub_does_not_tell_a_stranger_its_routes(world, profile):
    wanted = 401 if profile.startswith("managed") else 404
    assert _http_status(world, "stranger", "/v1/nothing") == wanted


def test_an_rpc_with_no_rule_is_refused_even_to_the_operator(hub, monkeypatch):
    monkeypatch.setitem(HANDLERS, RPCS["stats"], replace(HANDLERS[RPCS["stats"]], access=None))
    with refused(403, "access"):
        hub.stats()


def test_every_rpc_states_a_rule_of_the_one_module():
    assert {HANDLERS[rpc].access.__module__ for rpc in RPCS.values()} == {
        "soma_server.service.access"
    }
