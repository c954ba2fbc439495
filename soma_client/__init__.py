"""Python clients of a Soma hub: blocking here, and for asyncio in `soma_client.aio`."""

from soma_client.blocking import Client, connect
from soma_client.link import Unreachable
from soma_client.payer import Payer

__all__ = ["Client", "Payer", "Unreachable", "connect"]
