"""A local chain with OpenZeppelin's ERC-3009 token, and the official facilitator on it."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from eth_account import Account
from web3 import Web3
from x402 import x402FacilitatorSync
from x402.mechanisms.evm import FacilitatorWeb3Signer
from x402.mechanisms.evm.constants import MULTICALL3_ADDRESS
from x402.mechanisms.evm.exact import register_exact_evm_facilitator
from x402.schemas import VerifyRequest

from soma.accounting.payments import Asset
from tests.support import ROOT, eventually, free_port
from tests.support.facilitator import JsonServer

PACKAGES = ("@foundry-rs/anvil@1.7.1", "solc@0.8.39", "@openzeppelin/contracts@5.7.0")
PREFIX = ROOT / ".cache" / "chain" / os.environ.get("PYTEST_XDIST_WORKER", "gw0")
MODULES = PREFIX / "node_modules"
NETWORK = "eip155:31337"


def _install():
    stamp = PREFIX / "installed"
    if not (stamp.exists() and stamp.read_text() == str(PACKAGES)):
        PREFIX.mkdir(parents=True, exist_ok=True)
        quietly = ("--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
        subprocess.run(["npm", "install", "--prefix", PREFIX, *quietly, *PACKAGES], check=True)
        stamp.write_text(str(PACKAGES))


def _compile(out):
    """Each contract's ABI and code, by name."""
    here = Path(__file__).parent
    paths = ("--base-path", here, "--include-path", MODULES, "--output-dir", out)
    solc = MODULES / ".bin" / "solcjs"
    subprocess.run([solc, "--abi", "--bin", *paths, here / "Token.sol"], check=True)
    return {
        name: {
            "abi": json.loads((out / f"Token_sol_{name}.abi").read_text()),
            "bytecode": (out / f"Token_sol_{name}.bin").read_text(),
        }
        for name in ("Token", "Multicall")
    }


@contextmanager
def running_chain(folder):
    _install()
    contracts, port = _compile(folder), free_port()
    # The program itself, since ending npm's wrapper could leave it running.
    [anvil] = MODULES.glob("@foundry-rs/anvil-*/bin/anvil")
    arguments = [anvil, "--quiet", "--host=127.0.0.1", f"--port={port}", f"--cache-path={folder}"]
    with subprocess.Popen(arguments) as process:
        try:
            chain = Chain(f"http://127.0.0.1:{port}", contracts)
            with chain.facilitator:
                yield chain
        finally:
            process.kill()


class Chain:
    def __init__(self, url, contracts):
        self.url = url
        self.web3 = web3 = Web3(Web3.HTTPProvider(url))
        eventually(web3.is_connected)
        web3.eth.default_account = web3.eth.accounts[0]
        self.token = self._deploy(contracts["Token"])
        self.asset = Asset(NETWORK, self.token.address, "Test Dollar", "1", 6)
        code = web3.eth.get_code(self._deploy(contracts["Multicall"]).address)
        web3.provider.make_request("anvil_setCode", [MULTICALL3_ADDRESS, code.to_0x_hex()])

        gas_payer = Account.create()
        self._mined(web3.eth.send_transaction({"to": gas_payer.address, "value": 10**19}))
        self._official = x402FacilitatorSync()
        signer = FacilitatorWeb3Signer(gas_payer.key.hex(), url)
        register_exact_evm_facilitator(self._official, signer, networks=NETWORK)
        self.loses_a_settlement = False
        # Is given the payload of the next request to settle, which then gets no further.
        self.instead_of_settling = None
        self.facilitator = JsonServer(self._facilitate)

    def _facilitate(self, operation, body):
        request = VerifyRequest.model_validate(body)
        if operation == "settle" and (instead := self.instead_of_settling):
            self.instead_of_settling = None
            instead(request.payment_payload.payload["authorization"])
            return None
        act = getattr(self._official, operation)
        reply = act(request.payment_payload, request.payment_requirements)
        if operation == "settle" and self.loses_a_settlement:
            self.loses_a_settlement = False
            return None
        return 200, reply.model_dump(exclude_none=True)

    def _mined(self, transaction):
        return self.web3.eth.wait_for_transaction_receipt(transaction)

    def _deploy(self, contract):
        made = self._mined(self.web3.eth.contract(**contract).constructor().transact())
        return self.web3.eth.contract(made.contractAddress, abi=contract["abi"])

    def set_balance(self, account, units):
        self._mined(self.token.functions.setBalance(account.address, units).transact())

    def submit(self, account, function, **members):
        """Signs one of ERC-3009's messages as `account`, and puts it on the chain."""
        kinds = dict.fromkeys(("authorizer", "from", "to"), "address") | {"nonce": "bytes32"}
        fields = [{"name": name, "type": kinds.get(name, "uint256")} for name in members]
        domain = {"name": "Test Dollar", "version": "1", "chainId": 31337}
        signed = account.sign_typed_data(
            domain | {"verifyingContract": self.token.address},
            {function[0].upper() + function[1:]: fields},
            members,
        )
        parts = (signed.v, signed.r.to_bytes(32), signed.s.to_bytes(32))
        self._mined(self.token.functions[function](*members.values(), *parts).transact())

    def balances(self, *accounts):
        return [self.token.functions.balanceOf(account.address).call() for account in accounts]
