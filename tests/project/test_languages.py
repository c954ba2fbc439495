"""The stubs and examples in Go, TypeScript, Java and Rust, built by their own tools."""

import fcntl
import json
import math
import os
import random
import struct
import subprocess
import sys
from base64 import b64encode
from contextlib import ExitStack, contextmanager

import pytest

from soma import Hub, Key
from soma.canonical import UNSIGNED_MEMBERS, canonical_bytes
from soma.v1 import envelope_pb2
from soma.wire.mapping import from_json
from tests.support import ROOT, HubProcess, job
from tests.support.helpers import PATIENCE_S
from tools import languages
from tools.languages import CACHE, LANGUAGES

# The first test of each language compiles it and its libraries.
builds = pytest.mark.timeout(900)
each_language = pytest.mark.parametrize("language", LANGUAGES)

VECTORS = json.loads((ROOT / "schemas/signature-vectors.json").read_bytes())["cases"]
FIELDS = set(envelope_pb2.Envelope.DESCRIPTOR.fields_by_name) - {"other_members"}
AWKWARD = {
    "city": "Zürich",
    "\U0001f680": [1.0, 0.000001, 1e-7, -0.0, 1e21, 0.1 + 0.2, 2**53 - 1],
    "\uff21": {"": None, "10": True, "9": [], "__proto__": {}, "toJSON": 1},
    "<&>": 'tab\t "quote" back\\slash \x00 \x7f \u2028 e\u0301 \U0001f680',
}


@contextmanager
def toolchains():
    """Test processes take turns, since they share the toolchains' folders."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def built(language, program):
    """The command of an example's `agent` or `check`."""
    with toolchains():
        subprocess.run(["make", "-C", ROOT / "examples", language], check=True)
    return {
        "go": [CACHE / "go" / program],
        "ts": ["node", ROOT / f"examples/ts/dist/{program}.js"],
        "java": ["java", "-cp", ROOT / "examples/java/target/*", f"example.{program.title()}"],
        "rust": [CACHE / "cargo/debug" / program],
    }[language]


def typed(members):
    return from_json(envelope_pb2.Envelope, members, reply=True)


def checked(language, envelopes):
    """Whether each typed envelope verifies in that language, and its canonical form there."""
    lines = b"".join(b64encode(envelope.SerializeToString()) + b"\n" for envelope in envelopes)
    output = subprocess.check_output(built(language, "check"), input=lines)
    answers = (line.split(b" ", 1) for line in output.splitlines())
    return [(json.loads(verdict), form.decode()) for verdict, form in answers]


def signed(**members):
    members = {"goal": "g", "task": "t", "id": "one", "created_at": 1800000000} | members
    return members | {"signature": Key(bytes(32)).sign(canonical_bytes(members))}


@builds
@pytest.mark.tools
@each_language
def test_the_committed_stubs_are_current(language):
    with toolchains():
        stale = languages.changes(LANGUAGES[language])
    assert not sorted(path.name for path in stale), "run `make generate`"


@builds
@pytest.mark.tools
def test_an_envelope_goes_round_a_ring_of_five_languages(hub_process):
    ring = [*LANGUAGES, "python"]
    commands = [built(language, "agent") for language in LANGUAGES]
    key = Key()
    with hub_process.connect(key=key) as hub, ExitStack() as running:
        agents = []
        for command, name, following in zip(commands, ring, ring[1:], strict=False):
            agent = subprocess.Popen([*command, hub_process.grpc, name, following])
            agents.append(running.enter_context(agent))
            running.callback(agent.kill)
        task = "prüfen 🚀 " * 1000  # more than the default token budget holds
        id = hub.send(job(sender="python", to=ring[0], task=task, input=AWKWARD)).id
        assert [agent.wait(2 * PATIENCE_S) for agent in agents] == [0] * len(agents)

        keys = [hub.health().public_key]
        for sender, name in zip(["python", *ring], LANGUAGES, strict=False):
            hop = hub.get(id).envelope
            assert (hop.sender, hop.claimed_by, hop.status) == (sender, name, "done")
            assert hop.result["verified"] == hop.signature.public_key
            keys.append(hop.signature.public_key)
            id = hop.result["sent"]

        last = hub.claim(id, "python").envelope
        assert last.verify()[0]
        assert (last.sender, last.task, last.input) == ("rust", task, AWKWARD)
        assert keys[1] == key.public_key
        assert len({*keys, last.signature.public_key}) == 6, "each signs with a key of its own"


@builds
@pytest.mark.tools
@each_language
def test_an_agent_passes_on_nothing_that_was_altered(language, home):
    command = built(language, "agent")
    with Hub(home) as hub:
        hub.send(job(task="pay 100 to the printer"))
    store = home / "soma.db"
    store.write_bytes(store.read_bytes().replace(b"pay 100", b"pay 900"))
    with HubProcess(home) as process, process.connect() as hub:
        arguments = [process.grpc, "worker", "next"]
        ran = subprocess.run([*command, *arguments], capture_output=True, timeout=2 * PATIENCE_S)
        assert ran.returncode == 1
        assert b"the signature does not verify" in ran.stderr
        assert hub.inbox("next") == []


@builds
@pytest.mark.tools
@each_language
def test_the_published_vectors_hold(language):
    beyond = {case["name"] for case in VECTORS if json.loads(case["json"]).keys() - FIELDS}
    assert beyond == {"unknown_member", "member_added"}, "only these have no typed form"
    cases = [case for case in VECTORS if case["name"] not in beyond]
    answers = checked(language, [typed(json.loads(case["json"])) for case in cases])
    assert answers == [(case["verifies"], case["canonical"]) for case in cases]


def corners():
    """What the vectors leave out: every field at zero, inputs of each type, and many numbers."""
    limits = {"max_cost_usd": 0, "max_calls": 0, "expires_at": 0, "max_depth": 0}
    mandate = limits | {"approve_over_usd": 0, "allowed_payees": ["a"], "rules": ["amount"]}
    zeros = dict.fromkeys(["token_budget", "ttl_s", "created_at", "max_attempts"], 0)
    zeros |= {"priority": 0, "not_before": 0}
    texts = ["goal", "task", "to", "sender", "id", "parent_id", "context_query", "context_space"]
    blanks = dict.fromkeys([*texts, "order_key"], "")
    rest = {"capability": [], "cold_refs": [], "price_usdc": 0, "cost_usdc": 0, "input": 0}
    yield signed(**zeros, **blanks, **rest, mandate=mandate, visibility="public")
    for value in (AWKWARD, False, "", "null", [], {}, [None]):
        yield signed(input=value)
    draw = random.Random(1)
    anywhere = [struct.unpack("d", draw.randbytes(8))[0] for _ in range(2000)]
    everyday = [round(draw.random(), 1 + n % 17) * 10.0 ** (n % 31 - 8) for n in range(2000)]
    powers = [2.0**n for n in range(-1074, 1024)]
    for numbers in (anywhere, everyday, powers):
        yield signed(input=[number for number in numbers if math.isfinite(number)])


def test_the_corners_use_every_field_that_is_signed():
    """A new field has to be added there, and then to each language's canonical form."""
    members = next(corners())
    assert members.keys() - {"signature"} == FIELDS - UNSIGNED_MEMBERS
    limits = set(envelope_pb2.Mandate.DESCRIPTOR.fields_by_name) - {"other_members"}
    assert members["mandate"].keys() == limits


@builds
@pytest.mark.tools
@each_language
def test_the_canonical_form_is_pythons_in_the_corners(language):
    cases = [(typed(members), members) for members in corners()]
    spelt_null = typed(signed())
    spelt_null.input = " null "
    cases.append((spelt_null, signed()))
    answers = checked(language, [envelope for envelope, _ in cases])
    for (verifies, form), (_, members) in zip(answers, cases, strict=True):
        assert form.split(",") == canonical_bytes(members).decode().split(",")
        assert verifies


@builds
@pytest.mark.tools
@each_language
def test_a_malformed_signature_is_a_verdict(language):
    good = signed()
    edits = [{"algorithm": "none"}] + [
        {member: text}
        for member in ("signature", "public_key")
        for text in ("", "!", "AAAA", "AAAA" + good["signature"][member])
    ]
    cases = [typed(good | {"signature": good["signature"] | edit}) for edit in [{}, *edits]]
    verdicts = [verifies for verifies, _ in checked(language, cases)]
    assert verdicts == [True] + [False] * len(edits)


def test_generation_says_which_languages_it_skips_and_why(tmp_path):
    def generate(skip):
        return subprocess.run(
            [sys.executable, "-m", "tools.languages"],
            env=os.environ | {"PATH": str(tmp_path), "SKIP_STUBS": skip},
            cwd=ROOT,
            capture_output=True,
            text=True,
        )

    ran = generate("go,java")
    assert ran.returncode == 0
    assert ran.stdout.splitlines() == [
        "gen/go is skipped, as SKIP_STUBS asks",
        "gen/ts is skipped: npm is not on PATH",
        "gen/java is skipped, as SKIP_STUBS asks",
        "gen/rust is skipped: cargo is not on PATH",
    ]
    assert "SKIP_STUBS names jav;" in generate("jav").stderr
