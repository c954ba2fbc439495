"""The batch stream outside gRPC: each message follows its length, in four bytes, big-endian."""

import re

# Headers with which a hub opens a batch stream.
SOCKET_HEADER = "soma-socket"
MAX_BODY_HEADER = "soma-max-body"
# The host that a client dialled, which gRPC does not show to the hub.
HOST_HEADER = "soma-host"
SOCKET_NAME = re.compile(r"soma-[0-9a-f]{32}")


def frame(message: bytes) -> bytes:
    return len(message).to_bytes(4) + message


class Frames:
    """Cuts the bytes of a socket into messages."""

    def __init__(self, max_size: int = 2**32) -> None:
        self._max_size = max_size
        self._buffer = bytearray()

    def feed(self, data: bytes | memoryview) -> list[bytes]:
        """Adds data, and returns the messages that it completes.

        Raises `ValueError` at a message that is too long.
        """
        buffer = self._buffer
        buffer += data
        messages = []
        while len(buffer) >= 4:
            end = 4 + int.from_bytes(buffer[:4])
            if end > self._max_size:
                raise ValueError(f"a message of {end:,} bytes is too long")
            if len(buffer) < end:
                break
            messages.append(bytes(buffer[4:end]))
            del buffer[:end]
        return messages
