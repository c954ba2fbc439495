"""Gives an id to a write that has none, so that the hub can recognise a repeat of it."""

from soma.accounting.payments import Authorization, read_offer
from soma.v1 import work_pb2
from soma.wire import jsontext
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.tools import Tool


def name_write(tool: Tool, members: Members, secret: str) -> None:
    """Fills in a write's id from `secret`: 32 hex digits that only a repeat of the call has."""
    if tool.rpc.name == "send":
        if payment := members.get("payment"):
            offer = read_offer(work_pb2.SendRequest(payment=jsontext.dumps(payment, "payment")))
            # An authorisation identifies a paid send, as it does in the hub.
            if isinstance(offer, Authorization):
                secret = offer.digest.hex()
        members["envelope"].setdefault("id", secret[:16])
    elif tool.rpc.name == "claim":
        members["lease_token"] = members.get("lease_token") or secret
    elif "request_id" in tool.members:
        members["request_id"] = members.get("request_id") or secret
