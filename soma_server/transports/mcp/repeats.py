"""Names a write that its caller left unnamed, so that the hub knows a repeat of it."""

from soma.accounting.payments import Authorization, read_offer
from soma.v1 import work_pb2
from soma.wire import jsontext
from soma_server.transports.mcp.arguments import Members
from soma_server.transports.mcp.tools import Tool


def name_write(tool: Tool, members: Members, secret: str) -> None:
    """`secret` is 32 hex digits that only a repeat of this very call would have."""
    if tool.rpc.name == "send":
        if payment := members.get("payment"):
            offer = read_offer(work_pb2.SendRequest(payment=jsontext.dumps(payment, "payment")))
            if isinstance(offer, Authorization):  # which names a paid send, as it does in the hub
                secret = offer.digest.hex()
        members["envelope"].setdefault("id", secret[:16])
    elif tool.rpc.name == "claim":
        members["lease_token"] = members.get("lease_token") or secret
    elif "request_id" in tool.members:
        members["request_id"] = members.get("request_id") or secret
