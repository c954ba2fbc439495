"""How a client knows that what answers at an address is the hub of its home.

For each of its ports, a hub lists a secret in its home, made anew for each run. A client reads it,
then connects, and then has the hub answer a challenge before it sends anything else. The run that
knows the secret held the port before the connection was made, and answers only while it still does.
So the connection is to that run, even if another program passes the challenge on.
"""

import hmac
import os
from contextlib import suppress
from pathlib import Path

from soma.refusal import Refusal
from soma_client.home import Home
from soma_client.links.base import Address

CHALLENGE_HEADER = "soma-challenge"
PROOF_HEADER = "soma-proof"
# This variable names a listing that a process and its children keep requiring, even after the hub
# has removed it.
REQUIRED = "SOMA_HUB_LISTING"
# `localhost` may lead to ::1, where another program can listen beside a hub on 127.0.0.1.
_HOSTS = {"localhost": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


class Unproved(ConnectionError):
    """What answered is not known to be the home's hub."""


def proof_of(secret: bytes, challenge: str) -> str:
    return hmac.digest(secret, challenge.encode(errors="replace"), "sha256").hex()


def _host_and_port(address: Address) -> tuple[str, str]:
    port = address.authority.rpartition("]")[2].partition(":")[2] or "80"
    return _HOSTS.get(address.host, address.host), port.lstrip("0")


def listing_path(home: Home, address: Address) -> Path:
    return home.listings / _file_name(address)


def _file_name(address: Address) -> str:
    return "-".join(_host_and_port(address)).replace(":", "_")


class Challenge:
    """The challenge for one connection, which must be opened afterwards and to `authority`."""

    def __init__(self, listing: Path, address: Address) -> None:
        host, port = _host_and_port(address)
        self.authority = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self._listing = listing
        try:
            self._secret = listing.read_bytes()
        except FileNotFoundError:
            raise Unproved(f"the hub of {listing.parent.parent} has stopped") from None
        self._asked = ""

    def ask(self) -> dict[str, str]:
        """Returns the header to send, with a new challenge each time."""
        self._asked = os.urandom(16).hex()
        return {CHALLENGE_HEADER: self._asked}

    def check(self, proof: str | None) -> None:
        wanted = proof_of(self._secret, self._asked).encode()
        if not hmac.compare_digest(wanted, (proof or "").encode(errors="replace")):
            raise Unproved(
                f"nothing there has proved to be the hub of {self._listing.parent.parent}; to use"
                f" another hub there, set SOMA_HOME to its home, or delete {self._listing}"
            )


class HomeCheck:
    """Challenges each of a link's connections, once the home has a listing for its address."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._listing = self._find()

    def challenge(self) -> Challenge | None:
        self._listing = self._listing or self._find()
        return Challenge(self._listing, self._address) if self._listing else None

    def environment(self) -> dict[str, str]:
        """Returns the environment variables that make a child process apply the same check."""
        self._listing = self._listing or self._find()
        return {REQUIRED: str(self._listing)} if self._listing else {}

    def _find(self) -> Path | None:
        if self._address.secure:  # The TLS certificate proves the hub.
            return None
        required = Path(os.environ.get(REQUIRED, ""))
        if required.name == _file_name(self._address) and os.access(required.parent, os.X_OK):
            return required
        with suppress(Refusal, RuntimeError):  # a client needs no home
            if os.access(listing := listing_path(Home(), self._address), os.R_OK):
                return listing
        return None
