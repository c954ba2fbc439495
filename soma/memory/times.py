"""Time zones, and the local day of a fact."""

import re
import time
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from soma.refusal import invalid, quoted

_OFFSET = re.compile(r"[+-]\d\d(?::?\d\d)?")


def time_zone(name: str) -> tzinfo:
    """Reads an IANA name or an offset. No name means UTC."""
    try:
        if _OFFSET.fullmatch(name):
            return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or UTC
        return ZoneInfo(name) if name else UTC
    except (KeyError, ValueError, OSError):
        advice = "give a name such as Europe/Berlin, or an offset such as +01:00"
        raise invalid("type", f"timezone {quoted(name)} is unknown; {advice}") from None


def local_day(at: float, utc_offset_s: int | None) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(max(0, at + (utc_offset_s or 0))))
