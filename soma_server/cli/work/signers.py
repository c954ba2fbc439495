"""Hands an envelope's canonical bytes to another signer, and takes its signature back."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import click

from soma import Envelope, eip712, signing
from soma.canonical import canonical_bytes
from soma.refusal import invalid
from soma.wire import jsontext
from soma_server.cli import inputs, output
from soma_server.cli.app import command

# The DER that makes a raw Ed25519 key a SubjectPublicKeyInfo (RFC 8410).
_SPKI_PREFIX = bytes.fromhex("302a300506032b6570032100")
_WRITTEN = click.Path(dir_okay=False, path_type=Path)


def check_other(data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str] | None:
    """Verifies a signature that is not Ed25519. Returns None if only a hub's plugin could."""
    if signature.get("algorithm") != eip712.ALGORITHM:
        return None
    try:
        return eip712.check_signature(data, signature)
    except ImportError as error:
        raise invalid("signature", str(error)) from None


def check_offline(data: bytes, signature: Mapping[str, Any]) -> tuple[bool, str]:
    return check_other(data, signature) or signing.check_signature(data, signature)


def _read(file: BinaryIO) -> dict[str, Any]:
    members = jsontext.parse_document(file.read(), "the envelope")
    if isinstance(members, dict) and "goal" not in members:
        members = members.get("envelope", members)
    if not isinstance(members, dict):
        raise invalid("type", "an envelope is a JSON object")
    return members


def _fixed(members: dict[str, Any]) -> bytes:
    """Returns the canonical bytes. Refuses an envelope whose id or time could still change."""
    if not (members.get("id") and members.get("created_at")):
        raise invalid("required", "it has no id or created_at; `soma canonical` fills them in")
    return canonical_bytes(members)


@command()
@click.argument("file", type=inputs.FILE, default="-")
@click.option("--output", "-o", "path", default="-", metavar="FILE", help="Default: stdout.")
@click.option("--eip712", "typed", is_flag=True, help="Write typed data for a wallet instead.")
@click.option("--signature", type=_WRITTEN, help="Also write its Ed25519 signature, in base64.")
@click.option("--public-key", type=_WRITTEN, help="Also write that signature's key, as PEM.")
def canonical(
    file: BinaryIO, path: str, typed: bool, signature: Path | None, public_key: Path | None
) -> None:
    """Write the exact bytes that an envelope's signature covers.

    FILE holds an envelope, a proof, or what `soma show --json` printed. An unsigned draft first
    gets its id, time and defaults, so the bytes are themselves the envelope to `soma attach` to.
    """
    members = _read(file)
    made = members.get("signature")
    if not (made or typed):
        members = Envelope.from_dict(members).to_dict()
    data = _fixed(members)
    if signature or public_key:
        if not isinstance(made, dict) or made.get("algorithm") != signing.ALGORITHM:
            raise invalid("signature", "the envelope has no Ed25519 signature to write")
        raw = b64decode(signing.plain_key(str(made.get("public_key"))))
        if signature:
            signature.write_text(str(made.get("signature")), "utf-8")
        if public_key:
            der = b64encode(_SPKI_PREFIX + raw).decode()
            public_key.write_text(f"-----BEGIN PUBLIC KEY-----\n{der}\n-----END PUBLIC KEY-----\n")
    with click.open_file(path, "wb") as written:
        written.write(f"{output.json_text(eip712.typed_data(data))}\n".encode() if typed else data)


@command()
@click.argument("file", type=inputs.FILE, default="-")
@click.option("--algorithm", required=True, help="ed25519, eip712, or a signer plugin's.")
@click.option("--signature", required=True, help="As the signer gave it.")
@click.option("--public-key", required=True, help="The signer's key, or a wallet's address.")
def attach(file: BinaryIO, **signature: str) -> None:
    """Print an envelope with a signature that was made elsewhere, ready for `soma send -`."""
    members, made = _read(file), {name: value.strip() for name, value in signature.items()}
    data = _fixed(members)
    if made["algorithm"] in (signing.ALGORITHM, eip712.ALGORITHM):
        ok, reason = check_offline(data, made)
        if not ok:
            raise invalid("signature", reason)
    output.say_json(members | {"signature": made | {"signer": members.get("sender", "")}})
