"""Asks the system which of its users has the other end of a TCP connection on this machine.

A user is a uid, or on Windows an account's name.
"""

import socket
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from ipaddress import IPv6Address, ip_address

User = int | str
Endpoint = tuple[str, int]
# A function that takes the caller's endpoint and the hub's, and returns the socket's user, or None
# if no program holds such a socket.
Lookup = Callable[[Endpoint, Endpoint], User | None]

# From linux/netlink.h, linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_LOOPBACK_INTERFACE = 1
_ANY = 0xFFFFFFFF
_REQUEST = struct.Struct("=IHH8xBB2xIHH16s16sIII")
# The message's type, then the socket's state, uid and inode.
_REPLY = struct.Struct("=4xH10xxB2x48x12xII")
# ESTABLISHED, and FIN_WAIT1 and FIN_WAIT2 for a caller that has only finished writing.
_CONNECTED = (1, 4, 5)


def by_kernel(caller: Endpoint, hub: Endpoint) -> User | None:
    """Asks Linux for a socket's user, at a cost that does not grow with the number of sockets."""
    family = socket.AF_INET6 if ":" in caller[0] else socket.AF_INET
    request = _REQUEST.pack(
        *(_REQUEST.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, family, socket.IPPROTO_TCP, _ANY),
        *(socket.htons(port) for _, port in (caller, hub)),
        *(socket.inet_pton(family, host) for host, _ in (caller, hub)),
        *(_LOOPBACK_INTERFACE, _ANY, _ANY),
    )
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(request)
        reply = kernel.recv(4096, socket.MSG_DONTWAIT)
    kind, state, uid, inode = _REPLY.unpack_from(reply)
    # A socket that its program has closed has no inode, and may show uid 0 whoever made it.
    return int(uid) if kind == _SOCK_DIAG_BY_FAMILY and state in _CONNECTED and inode else None


class ByProcess:
    """Finds a socket's user by searching the processes that this user may inspect. It is slow."""

    def __init__(self) -> None:
        self._last_found: list[int] = []

    def __call__(self, caller: Endpoint, hub: Endpoint) -> User | None:
        import psutil  # A hub that can ask the kernel need not load this.

        wanted = [_plain(*caller), _plain(*hub)]
        connected = (psutil.CONN_ESTABLISHED, psutil.CONN_FIN_WAIT1, psutil.CONN_FIN_WAIT2)
        for pid in self._candidates(psutil.pids):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                for each in process.net_connections("tcp"):
                    ends = (_plain(*end) for end in (each.laddr, each.raddr) if end)
                    if each.status in connected and list(ends) == wanted:
                        self._last_found = [pid]
                        by_name = sys.platform == "win32"
                        return process.username() if by_name else process.uids().real
        return None

    def _candidates(self, pids: Callable[[], list[int]]) -> Iterator[int]:
        """Yields process ids, likeliest first: the last caller, then the newest processes."""
        yield from self._last_found
        yield from reversed(pids())


def _plain(host: str, port: int) -> Endpoint:
    """Unwraps an IPv4-mapped address, since Java and gRPC reach IPv4 from IPv6 sockets."""
    address = ip_address(host)
    return str((isinstance(address, IPv6Address) and address.ipv4_mapped) or address), port


def choose_lookup() -> Lookup:
    """Returns the kernel's lookup if a test of it works, or else the search of processes.

    Some sandboxes and small kernels call themselves Linux, but have no socket diagnostics.
    """
    if sys.platform == "linux":
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", 0)) as listener,
            socket.create_connection(listener.getsockname()) as caller,
        ):
            if by_kernel(caller.getsockname(), listener.getsockname()) is not None:
                return by_kernel
    return ByProcess()


def of_unix_socket(connection: socket.socket) -> User:
    """Returns the user that connected, which Linux remembers even after the process has ended."""
    ucred = struct.Struct("iII")
    return int(
        ucred.unpack(connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, ucred.size))[1]
    )
