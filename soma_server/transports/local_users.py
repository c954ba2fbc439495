"""Which of the machine's users a hub in the local profile admits without a token.

Each method returns what to put in `Credential.outsider`: nothing for a user who is admitted.
"""

import os
import socket
import sys
from functools import cached_property

from soma.refusal import invalid, quoted
from soma_server.settings import Profile, Settings
from soma_server.transports import socket_owners
from soma_server.transports.socket_owners import Endpoint, Lookup, User

EVERYONE = "*"
UNKNOWN = "the hub cannot tell which OS user is calling"


def _own_users() -> set[User]:
    if sys.platform == "win32":
        import psutil

        return {psutil.Process().username()}
    return {os.geteuid(), 0}


def _user_named(name: str) -> User:
    if sys.platform == "win32":
        return name
    import pwd

    try:
        return int(name) if name.isdecimal() else pwd.getpwnam(name).pw_uid
    except KeyError:
        detail = f"SOMA_ALLOWED_USERS names {quoted(name)}, and this machine has no such user"
        raise invalid("setting", detail) from None


class LocalUsers:
    def __init__(self, settings: Settings) -> None:
        names = settings.allowed_users
        self._checked = settings.profile is Profile.LOCAL and EVERYONE not in names
        self._admitted = _own_users().union(map(_user_named, names if self._checked else ()))

    @cached_property
    def _lookup(self) -> Lookup:
        return socket_owners.choose_lookup()

    def _judge(self, user: User | None) -> str:
        if user is None:
            return UNKNOWN
        return "" if user in self._admitted else f"the OS user {user} is not this hub's"

    def judge_endpoints(self, caller: Endpoint, hub: Endpoint) -> str:
        """Checks the OS user that holds the caller's end of this connection now.

        Ports are reused, so check afterwards that the connection is still alive.
        """
        if not self._checked:
            return ""
        try:
            return self._judge(self._lookup(caller, hub))
        except OSError:
            return UNKNOWN

    def judge_tcp(self, connection: socket.socket) -> str:
        if not self._checked:
            return ""
        try:
            verdict = self.judge_endpoints(
                connection.getpeername()[:2], connection.getsockname()[:2]
            )
            # This fails after a reset, when another user's connection may have taken the port.
            connection.getpeername()
        except OSError:
            return UNKNOWN
        return verdict

    def judge_unix(self, connection: socket.socket) -> str:
        return self._judge(socket_owners.of_unix_socket(connection)) if self._checked else ""
