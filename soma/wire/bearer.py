"""A bearer value that limits its caller to one agent, whatever more its token would allow."""

from urllib.parse import quote, unquote

_PREFIX = "soma-as:"


def limited(token: str, agent: str) -> str:
    """Returns a bearer value that is limited to `agent`.

    `token` is empty if the caller has none.
    """
    return f"{_PREFIX}{quote(agent, safe='')}:{token}"


def split(bearer: str) -> tuple[str, str]:
    """Returns a bearer value's token, and the agent that it is limited to or ""."""
    agent, _, token = bearer.removeprefix(_PREFIX).partition(":")
    return (token, unquote(agent)) if agent and bearer.startswith(_PREFIX) else (bearer, "")
