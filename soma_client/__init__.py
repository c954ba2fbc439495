"""Python clients of a Soma hub: blocking here, and for asyncio in `soma_client.aio`."""

from soma_client.blocking import Client, connect
from soma_client.link import Unreachable

__all__ = ["Client", "Unreachable", "connect"]
