"""The protocol's stated limits, and the checks of single values against them."""

from soma.refusal import invalid

MAX_BODY = 1 << 20
MAX_NESTING = 64
MAX_BATCH = 1000
MAX_NAME = 128
MAX_LIST = 256
MAX_REASON = 8192
MAX_PROGRESS = 4096
MAX_ATTEMPTS = 100
MAX_PRIORITY = 100
# The most starts that a rate may allow in one window.
MAX_RATE = 100_000
# In characters: a key, a question or an answer, and one option.
MAX_KEY = 256
MAX_QUESTION = 32_768
MAX_OPTION = 256
MAX_OPTIONS = 64
# In bytes: a step's value or a state, one partial output, and all that one envelope records.
MAX_STEP = 256 << 10
MAX_OUTPUT = 64 << 10
MAX_JOURNAL = 64 << 20
# How many one envelope may have, over all its attempts.
MAX_STEPS = 10_000
MAX_OUTPUTS = 10_000
MAX_QUESTIONS = 1000
MAX_SUSPENSIONS = 1000
MAX_PROGRESS_EVENTS = 1000
# The children that one suspension names.
MAX_AWAITED = 20_000
MAX_DEPTH = 64
MAX_PAGE = 1000
MAX_LEASE_S = 86_400
MAX_WAIT_S = 3_600
MAX_TTL_S = 1_000_000_000
# As seconds this is the year 5138, and as milliseconds it is 1973. So a time that is given in
# milliseconds by mistake is refused.
MAX_UNIX_S = 100_000_000_000
MAX_USD = 1_000_000_000
MAX_SAFE_INTEGER = 2**53 - 1


def within(member: str, value: float, low: float, high: float, hint: str = "") -> None:
    """Refuses a number outside `low` to `high`, NaN included."""
    if not low <= value <= high:
        raise invalid("range", f"{member} is {value}, and must be from {low:,} to {high:,}{hint}")


def seconds(member: str, value: float, high: float, low: float = 0) -> float:
    if not hasattr(value, "__float__"):
        raise invalid("type", f"{member} must be a number of seconds, not {type(value).__name__}")
    if not low <= value <= high:
        hint = " seconds (not milliseconds)" if value > high else " seconds"
        within(member, value, low, high, hint)
    return value


def short(member: str, text: str, max_length: int) -> str:
    if len(text) > max_length:
        raise invalid(
            "length", f"{member} has {len(text):,} characters; the most is {max_length:,}"
        )
    return text
