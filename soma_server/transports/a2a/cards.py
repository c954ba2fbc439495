"""Agent cards, for clients of A2A 1.0 and 0.3."""

from typing import Any, NamedTuple
from urllib.parse import quote

import soma
from soma.v1 import registry_pb2

Card = dict[str, Any]

PATH = "/a2a"
CARD_PATH = "/.well-known/agent-card.json"
VERSIONS = ("1.0", "0.3")
MODES = ["text/plain", "application/json", "*/*"]

# Keys of A2A's metadata.
ENVELOPE = "soma.envelope"
SKILL = "soma.skill"
OPTIONS = "soma.options"
PARTIAL = "soma.partial"

# The hub's skills other than `send`. Each has its RPC, a description, and an example of its
# members.
SKILLS = {
    "inbox": ("list_inbox", "Lists the work that waits for an agent.", '{"agent": "research"}'),
    "claim": ("claim", "Takes a lease on an envelope.", '{"agent": "research"}'),
    "heartbeat": ("heartbeat", "Renews a lease.", '{"id": "q1"}'),
    "spend": ("spend", "Asks for money from a budget.", '{"id": "q1", "amount_usd": 0.02}'),
    "reserve": ("reserve", "Sets money aside from a budget.", '{"id": "q1", "amount_usd": 0.07}'),
    "settle": ("settle", "Charges what it cost.", '{"reservation": "…", "amount_usd": 0.01}'),
    "complete": ("complete", "Records a result.", '{"id": "q1", "result": {"text": "yes"}}'),
    "fail": ("fail", "Ends an attempt without a result.", '{"id": "q1", "reason": "no access"}'),
    "route": ("route", "Assigns an envelope to the cheapest able agent.", '{"id": "q1"}'),
    "verify": ("verify", "Checks an envelope's signature.", '{"envelope": {"goal": "…"}}'),
    "remember": ("remember", "Stores facts.", '{"facts": [{"text": "We deploy on Monday."}]}'),
    "recall": ("recall", "Finds the facts that answer a question.", '{"query": "deploy day"}'),
    "agents": ("list_agents", "Lists the registered agents.", '{"capability": "review"}'),
    "stats": ("stats", "Counts the hub's envelopes.", "{}"),
}


class Offer(NamedTuple):
    """How one caller can reach a hub."""

    origin: str
    # The host and port for gRPC, if they are known.
    grpc: str = ""
    managed: bool = False
    pushes: bool = False
    # Whether to add the members that 0.3 requires, and that the schema of 1.0 does not have.
    for_0_3: bool = True


def major_minor(version: str) -> str:
    """A request that states no version is of 0.3."""
    return ".".join(version.split(".")[:2]) or "0.3"


def hub_card(offer: Offer) -> Card:
    send = _skill(
        "send",
        "Hands the message to any agent that is able, as a signed envelope. To name the agent or"
        f" set limits, put envelope members in the metadata '{ENVELOPE}', as JSON text.",
        "Compare three queues on durability and cost.",
    )
    others = [
        _skill(name, f"{does} Set the metadata '{SKILL}' to '{name}', and send JSON.", example)
        for name, (_, does, example) in SKILLS.items()
    ]
    about = "A hub through which AI agents hand each other signed work, under one budget."
    return _card(offer, "Soma", about, "", [send, *others])


def agent_card(offer: Offer, agent: registry_pb2.Agent) -> Card:
    about = agent.description or f"The agent {agent.name}, which takes its work from a Soma hub."
    skills = [_skill(capability, about) for capability in agent.capabilities or ["work"]]
    return _card(offer, agent.name, about, agent.name, skills)


def _skill(name: str, description: str, *examples: str) -> Card:
    skill = {"id": name, "name": name, "description": description, "tags": [name]}
    return skill | ({"examples": list(examples)} if examples else {})


def _card(offer: Offer, name: str, description: str, agent: str, skills: list[Card]) -> Card:
    url = offer.origin + PATH + (agent and f"/{quote(agent, safe='')}")
    bindings = [*(("JSONRPC", version) for version in VERSIONS), ("HTTP+JSON", VERSIONS[0])]
    interfaces = [{"url": url, "protocolBinding": b, "protocolVersion": v} for b, v in bindings]
    if offer.grpc:
        # gRPC has no paths, so the agent is named in each request.
        grpc = {"url": offer.grpc, "protocolBinding": "GRPC", "protocolVersion": VERSIONS[0]}
        interfaces.append(grpc | ({"tenant": agent} if agent else {}))
    card: Card = {
        "name": name,
        "description": description,
        "version": soma.__version__,
        "supportedInterfaces": interfaces,
        "capabilities": {"streaming": True, "pushNotifications": offer.pushes},
        "defaultInputModes": MODES,
        "defaultOutputModes": MODES,
        "skills": skills,
    }
    scheme = {"scheme": "Bearer"}
    if offer.managed:
        card["securitySchemes"] = {"token": {"httpAuthSecurityScheme": scheme}}
        card["securityRequirements"] = [{"schemes": {"token": {}}}]
    if offer.for_0_3:
        card |= {"url": url, "preferredTransport": "JSONRPC", "protocolVersion": "0.3"}
        if offer.managed:
            card["securitySchemes"]["token"] |= {"type": "http", **scheme}
            card["security"] = [{"token": []}]
    return card
