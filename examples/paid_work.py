"""Paid work across two hubs, ending in a proof that is checked after both are gone.

The payment is only declared: the hubs record it, and no money moves. Moving it takes an x402
facilitator and a chain, as docs/payments.md describes.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from soma import Envelope, Key, Refusal
from soma.proofs import verify_proof
from soma_client import Client, connect

SERVE = [sys.executable, "-m", "soma_server.cli", "serve", "--json", "--port=0", "--grpc-port=0"]


@contextmanager
def served() -> Iterator[tuple[Client, str]]:
    """A new hub: its operator's client, and its address."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"SOMA_HOME": home, "SOMA_TOKEN": secrets.token_hex()}
        with subprocess.Popen(SERVE, env=env, stdout=subprocess.PIPE) as hub:
            try:
                assert hub.stdout is not None
                address = json.loads(hub.stdout.readline())["grpc"]
                with connect(address, token=env["SOMA_TOKEN"]) as operator:
                    yield operator, address
            finally:
                hub.terminate()


def translate(address: str, key: Key) -> None:
    """With a registered key, the client signs a receipt for what it completes."""
    with connect(address, agent="translator", key=key) as hub:
        claim = hub.claim(wait_s=60)
        assert claim is not None
        print(f"translator: claimed {claim.envelope.input!r} from {claim.envelope.known_as}")
        hub.complete(claim.envelope.id, "bonjour")


def main() -> None:
    key = Key()
    with served() as (shop, shop_address), served() as (bureau, bureau_address):
        shop_key = shop.health().public_key
        shop.add_peer("bureau", bureau_address, bureau.health().public_key)
        bureau.add_peer("shop", shop_address, shop_key, agents=["translator"])
        bureau.register("translator", key)

        job = Envelope("open in Paris", "translate this", to="translator@bureau", sender="owner")
        job.input, job.visibility, job.cost_usdc = "good morning", "shared", 0.25
        shop.send(job, payment={"amount": 0.25, "asset": "USDC"})
        translate(bureau_address, key)
        done = shop.wait(job.id, timeout=60)
        assert done.payment is not None
        print(f"owner: got {done.envelope.result!r}, and ${job.cost_usdc} is {done.payment.state}")
        proof = shop.prove(job.id)

    # A proof is worth only as much as the keys that it rests on.
    trusted = {shop_key: "the shop", key.public_key: "the translator"}
    proven = verify_proof(proof)
    print(f"proof: the result is {proven.proof.result}")
    for used in proven.keys:
        print(f"proof: the {used.signed} is signed by {trusted[used.public_key]}")
    try:
        verify_proof({**proof, "result": '"au revoir"'})
    except Refusal as refusal:
        print(f"proof: with another result it fails ({refusal.reason})")


if __name__ == "__main__":
    for setting in [name for name in os.environ if name.startswith("SOMA_")]:
        del os.environ[setting]
    main()
