"""Offline verification of a proof file and of an export. Each refusal says where it breaks."""

from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from soma import signing, verification
from soma.accounting import receipts
from soma.canonical import canonical_bytes
from soma.history import commitments, merkle
from soma.history.checkpoint import Checkpoint, broken
from soma.history.commitments import FIRST_LINK, HASH_SIZE, SALT_SIZE
from soma.refusal import Refusal, invalid
from soma.v1 import history_pb2 as pb
from soma.wire import jsontext
from soma.wire.mapping import from_json, to_json
from soma.wording import plural
from soma.work.lifecycle import Move

PROOF_FORMAT = "soma/1 proof"
EXPORT_FORMAT = "soma/1 history"
_WITHHELD_MEMBERS = {"seq", "commitment", "previous", "path"}

Members = Mapping[str, Any]
# A function that verifies a signature of an algorithm other than Ed25519, or returns None if it
# cannot.
OtherCheck = Callable[[bytes, Members], tuple[bool, str] | None]
Document = TypeVar("Document", pb.Proof, pb.HistoryPage)


class KeyUsed(NamedTuple):
    # What the key signed: `history`, `envelope`, `receipt` or `file`.
    signed: str
    algorithm: str
    public_key: str
    checked: bool = True


class Proven(NamedTuple):
    """What a proof shows, to whoever trusts its keys."""

    proof: pb.Proof
    checkpoint: Checkpoint
    keys: list[KeyUsed]
    # The events whose reason, output or result is not in the file.
    undisclosed: list[int]

    def verdict(self, document: Members) -> verification.Verdict:
        """Returns the verdict on `document`: the proof's members, or a reply that holds them."""
        holder, members = verification.unwrap(document)
        paths = {f"events.{seq}.contents" for seq in self.undisclosed}
        if envelope := members.get("envelope"):
            paths |= {f"envelope.{path}" for path in verification.unsigned_parts(envelope)}
        if not all(key.checked for key in self.keys):
            paths.add("envelope.signature")
        # Anyone can drop events and sign the rest of the file again.
        if self.proof.public_key != self.checkpoint.public_key:
            paths.add("events.completeness")
        events = plural(len(self.proof.events), "event")
        finding = f"proof: a history of {self.checkpoint.size:,} holds its {events}"
        return verification.proved([finding], verification.in_reply(document, holder, paths))


def sign(document: Document, key: signing.Key) -> Document:
    """Signs a proof or a page in place, and returns it.

    The Merkle tree shows that each event is in the history. This signature shows that no event was
    removed from the document after the hub wrote it.
    """
    signed = receipts.signed("history", to_json(document), key)
    document.public_key, document.signature = signed["public_key"], signed["signature"]
    return document


def _check_signed(document: Document, what: str) -> None:
    if not receipts.is_signed("history", to_json(document)):
        raise invalid("history", f"{what} is not as the hub that wrote it signed it")


def _read(kind: type[Document], members: Any, format: str) -> Document:
    if not isinstance(members, dict) or members.get("format") != format:
        raise invalid("history", f"its format must be {format!r}")
    return from_json(kind, members)


def is_proof(members: Any) -> bool:
    return isinstance(members, dict) and members.get("format") == PROOF_FORMAT


def _is_disclosed(event: pb.SealedEvent, about: pb.Proof | pb.Opening) -> bool:
    return bool(event.reason or event.output or (event.move == Move.COMPLETE and about.result))


def fuller(held: pb.Opening, offered: pb.Opening) -> pb.Opening:
    """Merges two verified copies of an event into one that discloses all that either does."""
    opening = pb.Opening()
    opening.CopyFrom(max(held, offered, key=lambda copy: _is_disclosed(copy.event, copy)))
    if envelope := held.envelope or offered.envelope:
        opening.envelope = envelope
    return opening


def is_withheld(event: pb.SealedEvent) -> bool:
    return event.HasField("commitment")


def _commitment(event: pb.SealedEvent, about: pb.Proof | pb.Opening) -> bytes:
    if is_withheld(event):
        stated = {field.name for field, _ in event.ListFields()}
        if len(event.commitment) != HASH_SIZE or not stated <= _WITHHELD_MEMBERS:
            raise broken(event.seq, "is malformed")
        return event.commitment
    sizes = len(event.salt), len(about.envelope_hash), len(event.content_hash) or HASH_SIZE
    if sizes != (SALT_SIZE, HASH_SIZE, HASH_SIZE) or "\n" in event.move + event.status:
        raise broken(event.seq, "is malformed")
    completes = event.move == Move.COMPLETE
    shown = commitments.content_hash(event.reason, event.output, about.result if completes else "")
    if shown and shown != event.content_hash:
        raise broken(event.seq, "was sealed with another reason, output or result")
    has_receipt = completes and about.HasField("receipt")
    return commitments.commit(
        event.salt,
        event.seq,
        event.at,
        event.attempt,
        about.envelope_hash,
        event.content_hash,
        commitments.receipt_hash(to_json(about.receipt)) if has_receipt else b"",
        (event.move, event.status, event.agent),
    )


def _check_contents(
    about: pb.Proof | pb.Opening, events: list[pb.SealedEvent], other: OtherCheck | None
) -> list[KeyUsed]:
    """Checks an envelope, result and receipt against their events. Returns the keys that signed."""
    keys, seqs = [], {event.move: event.seq for event in events}
    if (about.HasField("result") or about.HasField("receipt")) and Move.COMPLETE not in seqs:
        raise broken(events[-1].seq, "is no completion, yet has a result or a receipt")
    if about.HasField("envelope"):
        keys.append(_check_envelope(about, events[0].seq, other))
    if about.HasField("receipt"):
        receipt, seq = about.receipt, seqs[Move.COMPLETE]
        members = to_json(receipt)
        if not receipts.is_signed("receipt", members):
            raise broken(seq, "has a receipt whose signature fails")
        salt = members.get(receipts.SALT)
        if receipt.envelope_hash != f"sha256:{about.envelope_hash.hex()}" or (
            about.result and receipt.result_hash != receipts.result_hash(about.result, salt)
        ):
            raise broken(seq, "has a receipt for other work")
        keys.append(KeyUsed("receipt", signing.ALGORITHM, receipt.public_key))
    return keys


def _check_envelope(about: pb.Proof | pb.Opening, seq: int, other: OtherCheck | None) -> KeyUsed:
    members = jsontext.parse_document(about.envelope, "the envelope")
    signature = members.get("signature") if isinstance(members, dict) else None
    if not isinstance(signature, dict):
        raise broken(seq, "has an envelope that is not signed")
    data, algorithm = canonical_bytes(members), str(signature.get("algorithm"))
    if sha256(data).digest() != about.envelope_hash:
        raise broken(seq, "was sealed with another envelope")
    check = signing.check_signature if algorithm == signing.ALGORITHM else other
    verdict = check(data, signature) if check else None
    if verdict and not verdict[0]:
        raise broken(seq, f"has an envelope that fails ({verdict[1]})")
    return KeyUsed("envelope", algorithm, str(signature.get("public_key")), verdict is not None)


def verify_proof(members: Any, other: OtherCheck | None = None) -> Proven:
    proof = _read(pb.Proof, members, PROOF_FORMAT)
    checkpoint = Checkpoint.read(proof.checkpoint)
    if not proof.events:
        raise invalid("history", "the proof has no events")
    if is_withheld(proof.events[0]):
        raise broken(proof.events[0].seq, "is withheld, so nothing ties it to this envelope")
    last = 0
    for event in proof.events:
        if event.seq <= last:
            raise broken(event.seq, "is out of order")
        [leaf] = commitments.chain(event.previous, [_commitment(event, proof)])
        if len(event.previous) != HASH_SIZE or not merkle.is_included(
            leaf, event.seq - 1, checkpoint.size, checkpoint.root, event.path
        ):
            raise broken(event.seq, "is not in the history that the checkpoint signs")
        last = event.seq
    keys = [
        KeyUsed("history", signing.ALGORITHM, checkpoint.public_key),
        *_check_contents(proof, list(proof.events), other),
        KeyUsed("file", signing.ALGORITHM, proof.public_key),
    ]
    _check_signed(proof, "the file, or its list of events,")
    undisclosed = [
        event.seq
        for event in proof.events
        if is_withheld(event) or (event.content_hash and not _is_disclosed(event, proof))
    ]
    return Proven(proof, checkpoint, keys, undisclosed)


def judge(document: Members, other: OtherCheck | None = None) -> tuple[verification.Verdict, str]:
    """Verifies a proof, or a reply that holds one.

    Returns the verdict and, if the proof is valid, the key that signed its history.
    """
    try:
        proven = verify_proof(verification.unwrap(document)[1], other)
    except Refusal as refusal:
        return verification.Verdict(False, refusal.reason, []), ""
    return proven.verdict(document), proven.checkpoint.public_key


def check_page(
    page: pb.HistoryPage, tree: merkle.Frontier, link: bytes, other: OtherCheck | None = None
) -> dict[merkle.Place, bytes]:
    """Adds a page to the tree whose last leaf is `link`. Returns the subtrees that it completes."""
    checkpoint, first, completed = Checkpoint.read(page.checkpoint), tree.size + 1, {}
    for entry in page.entries:
        seq = tree.size + 1
        if entry.seq != seq:
            raise broken(seq, f"is missing or out of order: event {entry.seq} is in its place")
        [link] = commitments.chain(link, [entry.commitment])
        if link != entry.link or len(entry.commitment) != HASH_SIZE:
            raise broken(seq, "does not continue the chain")
        if entry.HasField("opening"):
            opening = entry.opening
            if is_withheld(opening.event):
                raise broken(seq, "has an opening that nothing ties to it")
            if opening.event.seq != seq or _commitment(opening.event, opening) != entry.commitment:
                raise broken(seq, "is not the event that was sealed")
            _check_contents(opening, [opening.event], other)
        completed.update(tree.add(link))
    where = f"the page of events {first} to {tree.size}"
    if not checkpoint.begins_with(tree.size, tree.root(), page.consistency):
        raise invalid("history", f"{where} is not the one in the history that the checkpoint signs")
    _check_signed(page, where)
    return completed


class Exported(NamedTuple):
    """What an export shows, to whoever trusts its keys."""

    checkpoint: Checkpoint
    # The key of the hub that wrote the file.
    written_by: str
    # How many events the file discloses in full.
    opened: int
    # The consistency proof from the size that was asked for to the checkpoint's size.
    consistency: list[bytes]
    # What the file does not show, in words.
    unproved: list[str]


def hub_of(pages: Iterable[Any]) -> str | None:
    """Returns the key of the hub that an export claims to be the history of, or None if empty."""
    for members in pages:
        return Checkpoint.read(_read(pb.HistoryPage, members, EXPORT_FORMAT).checkpoint).public_key
    return None


def verify_export(
    pages: Iterable[Any],
    held: Iterable[Checkpoint] = (),
    *,
    since: int = 0,
    other: OtherCheck | None = None,
) -> Exported:
    """Verifies an export, reading each page once in constant memory.

    The history must extend every checkpoint in `held`.
    """
    tree, link, opened, held = merkle.Frontier(), FIRST_LINK, 0, list(held)
    kept: dict[merkle.Place, bytes] = {}
    first, unchecked = None, 0

    def counting(data: bytes, signature: Members) -> tuple[bool, str] | None:
        nonlocal unchecked
        verdict = other(data, signature) if other else None
        unchecked += verdict is None
        return verdict

    for members in pages:
        page = _read(pb.HistoryPage, members, EXPORT_FORMAT)
        if first is None:
            first, checkpoint = page, Checkpoint.read(page.checkpoint)
            spans = merkle.consistency_spans(since, checkpoint.size)
            held = [checkpoint, *held]
            sought = [*spans, *((0, earlier.size) for earlier in held)]
            wanted = {place for span in sought for place in merkle.places(*span)}
        if (page.checkpoint, page.public_key) != (first.checkpoint, first.public_key):
            raise broken(tree.size + 1, "starts a page of another export")
        completed = check_page(page, tree, link, counting)
        kept.update({place: completed[place] for place in wanted & completed.keys()})
        link = page.entries[-1].link if page.entries else link
        opened += sum(entry.HasField("opening") for entry in page.entries)
    if first is None:
        raise invalid("history", "the export is empty")

    def nodes(height: int, position: int) -> bytes:
        return kept[height, position]

    for earlier in held:
        check_against(earlier, checkpoint.public_key, tree.size, nodes)
    consistency = merkle.consistency_proof(nodes, since, checkpoint.size)
    hidden, witnessed = checkpoint.size - opened, max((c.size for c in held[1:]), default=0)
    gaps = [
        hidden and f"what happened in the {plural(hidden, 'event')} that it does not disclose",
        unchecked and f"the signatures of {plural(unchecked, 'envelope')}, of another algorithm",
        unwitnessed(witnessed, checkpoint.size),
    ]
    return Exported(checkpoint, first.public_key, opened, consistency, [gap for gap in gaps if gap])


def unwitnessed(witnessed: int, size: int) -> str:
    """Describes what a history of `size` events does not prove.

    `witnessed` is the size of the largest checkpoint that was kept outside the hub.
    """
    cut = f"that no event after the first {size:,} was cut off"
    if witnessed >= size:
        return cut
    span = f"events {witnessed + 1:,} to {size:,}"
    return f"{cut}, or that {span} were not rewritten, as no checkpoint from elsewhere covers them"


def check_against(held: Checkpoint, public_key: str, size: int, nodes: merkle.Nodes) -> None:
    """Refuses a hub's history of `size` events unless it begins as a checkpoint says."""
    if held.public_key != public_key:
        raise invalid("checkpoint", f"it is of the hub {held.public_key}, not of {public_key}")
    if held.size > size:
        raise broken(size + 1, f"is missing: the tail is cut behind a checkpoint of {held.size}")
    if merkle.span_hash(nodes, 0, held.size) != held.root:
        raise invalid("history", f"events 1 to {held.size} are not those that a checkpoint signs")
