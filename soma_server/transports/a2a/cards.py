"""Agent cards, each one document that clients of A2A 1.0 and 0.3 can both read."""

from typing import Any
from urllib.parse import quote

import soma
from soma.v1 import registry_pb2

Card = dict[str, Any]

PATH = "/a2a"
CARD_PATH = "/.well-known/agent-card.json"
VERSIONS = ("1.0", "0.3")
MODES = ["text/plain", "application/json"]

# Keys of A2A's metadata.
ENVELOPE = "soma.envelope"
SKILL = "soma.skill"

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


def hub_card(origin: str, *, managed: bool = False) -> Card:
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
    return _card("Soma", about, origin + PATH, [send, *others], managed)


def agent_card(origin: str, agent: registry_pb2.Agent, *, managed: bool) -> Card:
    about = agent.description or f"The agent {agent.name}, which takes its work from a Soma hub."
    skills = [_skill(capability, about) for capability in agent.capabilities or ["work"]]
    return _card(agent.name, about, f"{origin}{PATH}/{quote(agent.name, safe='')}", skills, managed)


def _skill(name: str, description: str, *examples: str) -> Card:
    skill = {"id": name, "name": name, "description": description, "tags": [name]}
    return skill | ({"examples": list(examples)} if examples else {})


def _card(name: str, description: str, url: str, skills: list[Card], managed: bool) -> Card:
    card: Card = {
        "name": name,
        "description": description,
        "version": soma.__version__,
        "supportedInterfaces": [
            {"url": url, "protocolBinding": "JSONRPC", "protocolVersion": version}
            for version in VERSIONS
        ],
        "capabilities": {"streaming": True, "pushNotifications": False},
        "defaultInputModes": MODES,
        "defaultOutputModes": MODES,
        "skills": skills,
        # These three members describe the interface for A2A 0.3.
        "url": url,
        "preferredTransport": "JSONRPC",
        "protocolVersion": "0.3",
    }
    if managed:
        scheme = {"scheme": "Bearer"}
        card["securitySchemes"] = {
            "token": {"httpAuthSecurityScheme": scheme, "type": "http", **scheme}
        }
        card["securityRequirements"] = [{"schemes": {"token": {}}}]
        card["security"] = [{"token": []}]
    return card
