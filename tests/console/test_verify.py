"""The verify page, against the vectors and against the verifier in Python."""

import json
import sys
import unicodedata
from base64 import b64decode, b64encode

import pytest

from soma import Key, Refusal, proofs, signing
from soma.canonical import canonical_bytes
from soma.names import fold
from soma_server.settings import Profile, Settings
from soma_server.store.history import OWN
from soma_server.web import pages
from tests.console.conftest import PLAIN_HOST
from tests.support import ROOT, job, shared
from tests.support.callers import inside
from tests.support.replies import altered
from tools.browser import visit

pytestmark = pytest.mark.tools

PASTE = """async (text) => {
    const editor = document.querySelector("textarea"), said = document.querySelector(".verdict");
    editor.value = text;
    editor.dispatchEvent(new Event("input"));
    while (!said.dataset.verdict) await new Promise((go) => setTimeout(go));
    return [said.dataset.verdict, said.textContent, document.querySelector("pre")?.textContent];
}"""


def verdict(page, value):
    return page.evaluate(PASTE, value if isinstance(value, str) else json.dumps(value))[0]


@pytest.mark.parametrize("source", ["ours", "theirs"])
def test_the_vectors(page, served, source):
    if source == "ours":
        cases = json.loads((ROOT / "schemas" / "signature-vectors.json").read_bytes())["cases"]
    else:
        cases = json.loads(shared("vectors/soma1.json").read_bytes())
    visit(page, f"{served.url}/hub/verify")
    for case in cases:
        for text in [case["json"]] if source == "ours" else case["json"]:
            found, _, signed = page.evaluate(PASTE, text)
            expected = ("integrity", case["canonical"]) if case["verifies"] else ("fails", None)
            assert (found, signed) == expected, case["name"]
    assert len(cases) > 10
    assert [url for url in page.asked if url.startswith("http")] == [f"{served.url}/hub/verify"]


def test_what_has_two_meanings_or_a_weak_key_fails(page, served):
    visit(page, f"{served.url}/hub/verify")
    good = job(input={"n": 2**53 - 1}).sign(Key()).to_dict()
    text, identity = json.dumps(good), b"\1" + bytes(31)
    weak = {"signature": identity + bytes(32), "public_key": identity}
    weak = {name: b64encode(raw).decode() for name, raw in weak.items()}
    assert verdict(page, "\ufeff" + text) == "integrity"
    for bad, cause in [
        ('{"t\\u0061sk": "pay me", ' + text[1:], "more than once"),
        ('{"__proto__": {"a": 1}, ' + text[1:], "does not match"),
        ('{"result": "\\ud800", ' + text[1:], "surrogate"),
        ('{"result": 1e999, ' + text[1:], "finite"),
        (text.replace(str(2**53 - 1), str(2**53 + 1)), "2^53"),
        (json.dumps(good | {"signature": good["signature"] | weak}), "does not match"),
        ("null", "JSON object"),
    ]:
        found, said, _ = page.evaluate(PASTE, bad)
        assert (found, cause in said, signing.verify(bad)[0]) == ("fails", True, False), said


def test_an_export_or_a_checkpoint_is_not_called_bad(page, served, operator):
    operator.send(job())
    visit(page, f"{served.url}/hub/verify")
    for text, advice in [
        (json.dumps(next(iter(operator.export_history()))), "history verify FILE"),
        (operator.checkpoint().checkpoint, "--checkpoint FILE"),
    ]:
        found, said, _ = page.evaluate(PASTE, text)
        assert found == "unchecked" and advice in said


def test_it_folds_every_letter_as_the_hub_does(page, served):
    letters = [
        letter
        for letter in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(letter) not in ("Cn", "Co", "Cs")
    ]
    visit(page, f"{served.url}/hub")
    script = """async ([path, texts]) => {
        const { folded } = await import(path);
        return JSON.stringify(JSON.parse(texts).map(folded));
    }"""
    texts = [*letters, *map(fold, letters)]
    asked = [f"/console/{pages.version()}/verify/envelope.js", json.dumps(texts)]
    theirs = json.loads(page.evaluate(script, asked))
    ours = list(map(fold, texts))
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def test_it_gives_the_origin_that_the_hub_gives(page, served, operator):
    old, new = Key(), Key()
    for name in ("µ-agent", "none", "id"):
        operator.register(name, old)
    operator.register("id", new, rotate=True)
    rotated_at = operator.agents("id")[0].old_keys[0].retired_at
    visit(page, f"{served.url}/hub/verify")
    for members, proved in [
        ({"sender": "\u00a0µ-AGENT"}, True),
        ({"sender": None}, False),
        ({"sender": "ID", "created_at": rotated_at}, True),
        ({"sender": "ıd", "created_at": rotated_at}, False),
        ({"sender": "id", "created_at": rotated_at + 0.001}, False),
    ]:
        stated = job(created_at=1).to_send() | members
        signed = stated | {"signature": old.sign(canonical_bytes(stated))}
        at_hub = served.post("/v1/verify", {"envelope": signed}).json()["origin"]
        expected = ("sender", "origin") if proved else ("unknown", "integrity")
        assert (at_hub, verdict(page, signed)) == expected, members


def test_a_withheld_event_is_checked_by_its_commitment(page, served, operator):
    id = operator.send(job()).id
    operator.complete(id, "yes")
    proof = operator.prove(id)
    last = proof["events"][-1]
    with served.engine.node.store.read() as tx:
        [(_, commitment)] = tx.history.commitments(OWN, last["seq"] - 1, last["seq"])
    closed = {name: type(value)() for name, value in last.items()}
    closed |= {name: last[name] for name in ("seq", "previous", "path")}
    closed["commitment"] = b64encode(commitment).decode()
    del proof["result"]
    visit(page, f"{served.url}/hub/verify")
    for events, expected in [
        ([proof["events"][0], closed], "origin"),
        ([closed], "fails"),
        *(([proof["events"][0], other], "fails") for other in changed(closed)),
    ]:
        signed = proofs.receipts.signed("history", proof | {"events": events}, Key())
        assert verdict(page, signed) == expected, events
        assert ("Withheld until" in page.inner_text("main")) == (expected == "origin")


def changed(value):
    """Each copy of a JSON value that has one leaf altered, or one item of a list left out."""
    if isinstance(value, dict):
        yield from (value | {k: other} for k in value for other in changed(value[k]))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield value[:at] + value[at + 1 :]
            yield from ([*value[:at], other, *value[at + 1 :]] for other in changed(item))
    else:
        yield ("B" if value[:1] == "A" else "A") + value[1:] if type(value) is str else value + 1


def test_saved_as_one_file_it_proves_origin_and_proofs_offline(page, served, operator, tmp_path):
    keys = {name: Key() for name in ("lead", "worker", "</script><b>")}
    for name, key in keys.items():
        operator.register(name, key)
    id = operator.send(job()).id
    worker = inside(served.engine, agent="worker", key=keys["worker"])
    worker.complete(id, {"n": 2**70}, usage={"cpu_seconds": 0.5})
    token = {"authorization": f"Bearer {operator.create_token('lead').token}"}
    reply = served.http.get(f"/v1/history/proofs/{id}", headers=token)
    proof = reply.json()["proof"]

    visit(page, f"{served.url}/hub/verify")
    with page.expect_download() as saving:
        page.get_by_text("Save as one file").click()
    saving.value.save_as(tmp_path / "verify.html")
    page.context.set_offline(True)
    visit(page, (tmp_path / "verify.html").as_uri())

    editor = page.get_by_label("Envelope or proof")
    editor.fill(editor.input_value().replace("0.5", "500"))
    page.get_by_text("It does not verify").wait_for()
    (tmp_path / "proof.json").write_text(reply.text, "utf-16")
    page.set_input_files("[type=file]", tmp_path / "proof.json")
    page.get_by_text("by this hub's key").wait_for()

    assert verdict(page, job().sign(keys["lead"]).to_dict()) == "origin"
    assert verdict(page, job().sign(keys["worker"]).to_dict()) == "integrity"
    assert verdict(page, proof["envelope"]) == "origin"

    # Signed again by a forger, so that each step is held to Python's, and not only the last.
    forger, failed = Key(), 0
    for tampered in changed(proof):
        assert verdict(page, tampered) == "fails"
        forged = proofs.receipts.signed("history", tampered, forger)
        try:
            sound = bool(proofs.verify_proof(forged))
        except Refusal:
            sound, failed = False, failed + 1
        assert (verdict(page, forged) != "fails") == sound, forged
    assert failed > 50


@pytest.mark.parametrize("settings", [Settings(Profile.PUBLIC)])
def test_on_plain_http_it_says_why_it_cannot_verify(page, served):
    visit(page, served.url.replace("127.0.0.1", PLAIN_HOST) + "/hub/verify")
    assert "came over plain http" in page.inner_text("main")


def test_it_names_what_it_cannot_check_what_has_changed_and_what_is_proved(page, served, operator):
    key, stranger = Key(), Key()
    operator.register("worker", key)
    operator.complete(operator.send(job(id="old", to="other")).id, "gone")
    operator.prune(0)
    operator.send(job(id="proved"))
    inside(served.engine, agent="worker", key=key).complete("proved", "the outcome")
    proof, signed = operator.prove("proved"), job().sign(stranger).to_dict()
    visit(page, f"{served.url}/hub/verify")

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", json.dumps(proof))
    page.get_by_label("Envelope or proof").press("Control+V")
    page.get_by_text("origin is proved").wait_for()
    said = page.inner_text("[data-key=Verdict]")
    assert all(text in said for text in ("proved", "review the diff", "the outcome"))

    for document, expected, cause in [
        (altered(signed, "signature.algorithm", "eip712"), "unchecked", "only ed25519"),
        (served.http.get("/v1/envelopes/old").json(), "unchecked", "pruned"),
        (altered(proof, "envelope.task", "pay me"), "fails", "Its envelope has changed"),
        (altered(proof, "receipt.agent", "other"), "fails", "Its receipt has changed"),
        (altered(proof, "result", '"another"'), "fails", "Its result has changed"),
    ]:
        found, said, _ = page.evaluate(PASTE, json.dumps(document))
        assert (found, cause in said) == (expected, True), said

    public = stranger.public_key
    for typed in (f'"{public}",', b64decode(public).hex(), public.rstrip("="), public[:30]):
        page.get_by_label("Another key").fill(typed)
        is_key = typed != public[:30]
        assert verdict(page, signed) == ("origin" if is_key else "integrity")
        assert ("not a public key" in page.inner_text("main")) != is_key
