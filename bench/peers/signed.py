"""The same job, signed and verified as cheaply as a peer's users could."""

import os
import time
from typing import Any

import orjson
from nacl import bindings

from bench.workload import GOAL, TASK, WORKER

# Fixed, so that a worker in another process has the sender's public key.
PUBLIC, SECRET = bindings.crypto_sign_seed_keypair(bytes(32))


def signed_job() -> bytes:
    job = {"id": os.urandom(8).hex(), "created_at": time.time(), "sender": "lead", "to": WORKER}
    return bindings.crypto_sign(orjson.dumps(job | {"goal": GOAL, "task": TASK}), SECRET)


def verified(message: bytes) -> Any:
    return orjson.loads(bindings.crypto_sign_open(message, PUBLIC))
