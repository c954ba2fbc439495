"""W3C trace context, which travels beside an envelope and is never signed."""

import re

_PARENT = re.compile(
    r"(?!ff)([0-9a-f]{2})-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-[!-~]{0,200})?"
)
_STATE = re.compile(r"[\t -~]*")
MAX_STATE = 512


def joined(traceparent: str, tracestate: str) -> str | None:
    """Joins both headers into one text. A malformed one is dropped, as the standard asks."""
    parent = _PARENT.fullmatch(traceparent.strip())
    if not parent or (parent[1] == "00" and parent[2]):
        return None
    if len(tracestate) > MAX_STATE:  # Whole entries are dropped from the end, where the oldest are.
        tracestate = tracestate[: MAX_STATE + 1].rpartition(",")[0]
    return f"{parent[0]} {tracestate.strip() if _STATE.fullmatch(tracestate) else ''}"


def parted(trace: str) -> tuple[str, str]:
    traceparent, _, tracestate = trace.partition(" ")
    return traceparent, tracestate
