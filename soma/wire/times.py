"""Reads a moment as people and programs write it, and refuses one that has two meanings."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from soma.refusal import invalid, quoted

_MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_DAY = r"(?P<day>\d\d?)(?:ST|ND|RD|TH)?"
_DATES = [
    re.compile(rf"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?{form}(?:(?:T|,? )(?P<time>.+))?")
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)[-/](?P<year>\d{4})",
        _DAY + r"\.?[ -](?P<month>[A-Z]{3,9})\.?,?[ -](?P<year>\d{4})",
        r"(?P<month>[A-Z]{3,9})\.? " + _DAY + r",? (?P<year>\d{4})",
    )
]
_TIME = re.compile(r"(\d\d?)(:[\d:.]+) ?([AP]M)? ?(?:UTC|GMT)?(Z|[+-][\d:]+)?")
# As Unix seconds these would fall in 1970, which nobody means.
_COMPACT = re.compile(r"(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])[0-3]\d)?")


def unix_time(given: Any, member: str) -> Any:
    """Converts a date or its text to Unix seconds. A time with no offset is UTC."""
    moment = _moment(given, member)
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return moment


def utc_offset(given: Any, member: str) -> int | None:
    """Returns the offset under which a moment falls on the day that was written.

    Unix seconds have none, and nor has a time stated in UTC: programs write that wherever they are.
    """
    if not isinstance(moment := _moment(given, member), datetime):
        return None
    offset = moment.utcoffset()
    return 0 if offset is None else int(offset.total_seconds()) or None


def _moment(given: Any, member: str) -> Any:
    if isinstance(given, date):
        # A naive datetime is ambiguous: Python takes it for local time, while Soma reads text
        # with no offset as UTC.
        if isinstance(given, datetime) and given.utcoffset() is None:
            raise invalid("type", f"{member} has no time zone; call astimezone() on it")
        given = given.isoformat()
    elif type(given) is int and 19_000_000 < given < 21_000_000:
        given = str(given)
    if type(given) is not str:
        return given
    text = " ".join(given.upper().split())
    with suppress(ValueError):
        if _COMPACT.fullmatch(text):
            return datetime.fromisoformat(text if len(text) > 4 else f"{text}0101")
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        return datetime.fromisoformat(text)
    for form in _DATES:
        if found := form.fullmatch(text):
            with suppress(ValueError):
                return datetime.fromisoformat(_as_iso(found.groupdict(), given, member))
    wanted = "Unix seconds nor ISO 8601, such as 2027-01-31 or 2027-01-31T09:30:00Z"
    raise invalid("type", f"{member} is {quoted(given)}, which is neither {wanted}")


def _as_iso(parts: dict[str, str], given: str, member: str) -> str:
    day, name = int(parts["day"]), parts["month"]
    named = (n for n, month in enumerate(_MONTHS.split(), 1) if month.startswith(name))
    month = int(name) if name.isdecimal() else next(named, 0)
    if parts.get("either"):
        if day != month and max(day, month) <= 12:
            advice = "where day and month could be either way round; write it as 2027-01-31"
            raise invalid("type", f"{member} is {quoted(given)}, {advice}")
        day, month = max(day, month), min(day, month)
    iso = f"{parts['year']}-{month:02}-{day:02}"
    if not parts["time"]:
        return iso
    if not (time := _TIME.fullmatch(parts["time"])):
        raise ValueError(parts["time"])
    hour = int(time[1]) % 12 + 12 * (time[3] == "PM") if time[3] else int(time[1])
    return f"{iso}T{hour:02}{time[2]}{time[4] or ''}"
