"""Requests as bytes, for what no client library would send."""

import socket

from tests.support.helpers import PATIENCE_S


def port_of(address):
    return int(address.rpartition(":")[2])


def connected(address):
    return socket.create_connection(("127.0.0.1", port_of(address)), PATIENCE_S)


def _frame(kind, flags, stream, payload=b""):
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def grpc_call(path, message, *, last, missing=0):
    """All that an HTTP/2 connection sends for one call, whose message lacks `missing` bytes."""
    headers = {":method": "POST", ":scheme": "http", ":path": path, ":authority": "localhost"}
    headers |= {"content-type": "application/grpc", "te": "trailers"}
    block = "".join(f"\0{chr(len(k))}{k}{chr(len(v))}{v}" for k, v in headers.items()).encode()
    data = b"\0" + (len(message) + missing).to_bytes(4) + message
    opening = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + _frame(4, 0, 0)
    return opening + _frame(1, 4, 1, block) + _frame(0, int(last), 1, data)
