"""An x402 facilitator on loopback that can refuse, stall and drop connections."""

import json
import os
import threading
from collections import Counter, defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from soma.accounting.payments import Asset
from soma_server.settings import X402

ASSET = Asset("eip155:31337", "0x" + "a5" * 20, "Test Dollar", "1", 6)
PAYER = "0x" + "11" * 20
WALLET = "0x" + "22" * 20
NONCE_USED = "invalid_exact_evm_nonce_already_used"


class Unclear(NamedTuple):
    reason: str
    status: int = 200
    names_the_hash: bool = True


class JsonServer(ThreadingHTTPServer):
    """Serves `answer(operation, body)`, which gives a status and a reply, or None to hang up."""

    request_queue_size = 128

    def __init__(self, answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                self.server.authorization = self.headers["authorization"]
                if outcome := answer(self.path.strip("/"), body):
                    self.send_response(outcome[0])
                    self.end_headers()
                    self.wfile.write(json.dumps(outcome[1]).encode())

            def log_message(self, *parts):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Facilitator(JsonServer):
    """Like a chain, it honours each nonce once. It checks no signature.

    `faults[operation]` holds what goes wrong with the next requests: a reason to refuse with, or
    `down`, `drop` (before acting), `lose` (the reply), `stall` (after acting, until `go_on` is
    set) or `mining`. An `Unclear` makes the transfer, and then refuses.
    """

    def __init__(self):
        self.faults = defaultdict(deque)
        self.requests = Counter()
        # By nonce: the transfer and its hash.
        self.transfers = {}
        self.go_on = threading.Event()
        self._mining = set()
        self._lock = threading.Lock()
        super().__init__(self._answer)

    def __exit__(self, *error):
        self.go_on.set()
        super().__exit__(*error)

    @property
    def settings(self):
        return X402(self.url, ASSET)

    @property
    def env(self):
        return x402_env(self.url, ASSET)

    def _answer(self, operation, body):
        transfer = body["paymentPayload"]["payload"]["authorization"]
        with self._lock:
            self.requests[operation] += 1
            fault = self.faults[operation].popleft() if self.faults[operation] else ""
            if fault in ("down", "drop"):
                return (503, {"echo": body}) if fault == "down" else None
            if isinstance(fault, Unclear):
                reply = self._settle(transfer, "", mining=False)
                reply |= {"success": False, "errorReason": fault.reason}
                return fault.status, reply if fault.names_the_hash else reply | {"transaction": ""}
            reason = "" if fault in ("lose", "stall", "mining") else fault
            if transfer["nonce"] in self.transfers.keys() - self._mining:
                reason = NONCE_USED
            if operation == "verify":
                reply = {"isValid": not reason, "invalidReason": reason or None}
                return (400 if reason else 200), reply | {"invalidMessage": json.dumps(body)}
            reply = self._settle(transfer, reason, fault == "mining")
        if fault == "stall":
            self.go_on.wait()
        return None if fault in ("lose", "stall") else (200, reply)

    def _settle(self, transfer, reason, mining):
        reply = {"success": False, "errorReason": reason, "transaction": "", "network": "eip155:1"}
        if reason:
            return reply
        nonce = transfer["nonce"]
        made = self.transfers.setdefault(nonce, transfer | {"hash": "0x" + os.urandom(32).hex()})
        (self._mining.add if mining else self._mining.discard)(nonce)
        reason = "settlement_pending" if mining else None
        return reply | {"success": not mining, "errorReason": reason, "transaction": made["hash"]}


def x402_env(url, asset):
    names = ("NETWORK", "ASSET", "ASSET_NAME", "ASSET_VERSION", "ASSET_DECIMALS")
    stated = {f"SOMA_X402_{name}": str(value) for name, value in zip(names, asset, strict=True)}
    return stated | {"SOMA_X402_FACILITATOR": url}


def authorize(challenge, now, **changes):
    """A payload that answers a challenge, with a signature that only `Facilitator` takes."""
    [asked] = challenge["accepts"]
    transfer = {
        "from": PAYER,
        "to": asked["payTo"],
        "value": asked["amount"],
        "validAfter": "0",
        "validBefore": str(int(now) + asked["maxTimeoutSeconds"]),
        "nonce": "0x" + os.urandom(32).hex(),
    }
    signed = {"authorization": transfer | changes, "signature": "0x" + os.urandom(65).hex()}
    return {"x402Version": 2, "accepted": asked, "payload": signed}
