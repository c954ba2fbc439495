"""Asks a node of the chain what became of an authorisation. Every call blocks."""

from typing import Any

from soma.accounting.payments import Payment
from soma_server.service.payments.facilitator import Verdict, http_client
from soma_server.settings import X402

# Most nodes refuse a wider search of their logs.
BLOCKS_AT_ONCE = 1000
MAX_BLOCKS = 200_000


def look_up(settings: X402, payment: Payment, transfer: dict[str, str]) -> Verdict | None:
    """Whether the payment was made. None if it may still be made, or the node cannot tell."""
    import httpx

    try:
        with http_client(settings.rpc, settings.timeout_s) as http:
            return _Lookup(http, settings.rpc, payment, transfer).verdict()
    except (httpx.HTTPError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _hash_of(signature: str) -> str:
    from eth_utils.crypto import keccak

    return "0x" + keccak(text=signature).hex()


def _word(address: str) -> str:
    return "0x" + address[2:].lower().zfill(64)


class _Lookup:
    def __init__(self, http: Any, url: str, payment: Payment, transfer: dict[str, str]) -> None:
        self._http = http
        self._url = url
        self._payment = payment
        self._authorization = [_word(payment.payer), transfer["nonce"].lower()]
        self._units = int(transfer["value"])

    def _call(self, method: str, *params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self._http.post(self._url, json=request).json()["result"]

    def verdict(self) -> Verdict | None:
        if f"eip155:{int(self._call('eth_chainId'), 16)}" != self._payment.network:
            return None
        block = self._call("eth_getBlockByNumber", "latest", False)
        selector = _hash_of("authorizationState(address,bytes32)")[:10]
        data = selector + "".join(word[2:] for word in self._authorization)
        query = {"to": self._payment.asset, "data": data}
        if int(self._call("eth_call", query, block["number"]), 16):
            return self._find_use(int(block["number"], 16))
        if int(block["timestamp"], 16) >= self._payment.valid_before:
            return Verdict(False, "the chain shows that the authorisation ended unused")
        return None

    def _find_use(self, newest: int) -> Verdict | None:
        used = _hash_of("AuthorizationUsed(address,bytes32)")
        cancelled = _hash_of("AuthorizationCanceled(address,bytes32)")
        for last in range(newest, max(newest - MAX_BLOCKS, -1), -BLOCKS_AT_ONCE):
            search = {
                "address": self._payment.asset,
                "topics": [[used, cancelled], *self._authorization],
                "fromBlock": hex(max(last - BLOCKS_AT_ONCE + 1, 0)),
                "toBlock": hex(last),
            }
            for event in self._call("eth_getLogs", search):
                if event["topics"][0] == cancelled:
                    return Verdict(False, "the chain shows that the payer cancelled it")
                return self._check_transfer(event)
        return None

    def _check_transfer(self, use: dict[str, Any]) -> Verdict | None:
        """Checks that the transfer which used the nonce has this payment's parties and amount.

        The payer may have signed another transfer under the same nonce.
        """
        payment, transaction = self._payment, use["transactionHash"]
        transfer = _hash_of("Transfer(address,address,uint256)")
        for event in self._call("eth_getTransactionReceipt", transaction)["logs"]:
            later = int(event["logIndex"], 16) > int(use["logIndex"], 16)
            if later and event["address"] == use["address"] and event["topics"][0] == transfer:
                parties = [_word(payment.payer), _word(payment.pay_to)]
                if event["topics"][1:] == parties and int(event["data"], 16) == self._units:
                    return Verdict(True, "", transaction)
                return Verdict(False, "the chain shows that its nonce went to another transfer")
        return None
