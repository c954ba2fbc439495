"""Finds the days, months and years that a question names. All of them are read as UTC."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo

from soma_server.memory.facts import Period

DAY = 86_400


_MONTHS = [
    "jan(?:uary)?|январ[ьяе]",
    "feb(?:ruary)?|феврал[ьяе]",
    "mar(?:ch)?|март[ае]?",
    "apr(?:il)?|апрел[ьяе]",
    "may|ма[йяе]",
    "june?|июн[ьяе]",
    "july?|июл[ьяе]",
    "aug(?:ust)?|август[ае]?",
    "sep(?:t|tember)?|сентябр[ьяе]",
    "oct(?:ober)?|октябр[ьяе]",
    "nov(?:ember)?|ноябр[ьяе]",
    "dec(?:ember)?|декабр[ьяе]",
]
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})\b\.?"
_DAY = r"\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
# The most precise forms are tried first. A match is removed from the text, so that a vaguer form
# cannot match the same words again.
_CALENDAR_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?(?!\d)",
        rf"\b(?P<day>\d\d?)\.(?P<month>\d\d)\.{_YEAR}",
        rf"(?:{_YEAR} ?年 ?)?(?<!\d)(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        # Alone, "may" and "march" are months only after a preposition.
        rf"\b(?:in|of|during|last|this|early|late|mid|в) {_MONTH}",
        _YEAR,
    )
]
_RELATIVE_FORMS = [
    (re.compile(form), unit, back)
    for form, unit, back in (
        (r"\b(?:day before yesterday|позавчера)\b|前天|一昨日", "day", 2),
        (r"\b(?:yesterday|last night|вчера)\b|昨天|昨日", "day", 1),
        (r"\b(?:today|this morning|сегодня)\b|今天|今日", "day", 0),
        (r"\b(?:this week|этой неделе)\b|本周|这周|今週", "week", 0),
        (r"\b(?:last week(?! of)|прошлой неделе)\b|上周|先週", "week", 1),
        (r"\b(?:this month|этом месяце)\b|本月|这个月|今月", "month", 0),
        (r"\b(?:last month(?! of)|прошлом месяце)\b|上个月|先月", "month", 1),
        (r"\b(?:this year|этом году)\b|今年", "year", 0),
        (r"\b(?:last year(?! of)|прошлом году)\b|去年|昨年", "year", 1),
    )
]
_AGO = re.compile(r"\b(\d{1,3}|an?) (day|week|month|year)s? ago\b")
_YEARS_SEARCHED = 6


def offset_at(zone: tzinfo, moment: float) -> int:
    """Returns how many seconds a zone is east of UTC at a moment."""
    try:
        return int(
            (datetime.fromtimestamp(moment, zone).utcoffset() or timedelta()).total_seconds()
        )
    except (ValueError, OverflowError, OSError):  # The moment is at the edge of the calendar.
        return 0


def find_periods(question: str, now: float) -> tuple[list[Period], str]:
    """Returns the periods that a lower-case question names, and the question without those words.

    A date with no year stands for that date in each of the last few years.
    """
    periods: list[Period] = []
    try:
        today = datetime.fromtimestamp(now // DAY * DAY, UTC)
    except (ValueError, OverflowError, OSError):
        return periods, question

    def take(found: Iterator[Period], words: str) -> str:
        try:
            named = list(found)
        except (ValueError, OverflowError):
            return words
        periods.extend(named)
        return " " if named else words

    for form in _CALENDAR_FORMS:
        question = form.sub(lambda date: take(_calendar(date, today), date[0]), question)
    for form, unit, back in _RELATIVE_FORMS:
        if named := form.search(question):
            question = form.sub(take(_before(today, unit, back), named[0]), question)
    question = _AGO.sub(
        lambda ago: take(_before(today, ago[2], int(ago[1]) if ago[1].isdigit() else 1), ago[0]),
        question,
    )
    return list(dict.fromkeys(periods)), question


def _calendar(date: re.Match[str], today: datetime) -> Iterator[Period]:
    parts = date.groupdict()
    month, day = parts.get("month"), parts.get("day")
    last_year = int(parts.get("year") or today.year)
    for year in range(last_year, last_year - (1 if parts.get("year") else _YEARS_SEARCHED), -1):
        if not month:
            yield _months(year, 1, 12)
        elif not 1 <= (number := _month_number(month)) <= 12:
            return
        elif not day:
            yield _months(year, number, 1)
        else:
            whole = _months(year, number, 1)
            start = whole.start + (int(day) - 1) * DAY
            if whole.start <= start < whole.end:
                yield Period(start, start + DAY)


def _month_number(month: str) -> int:
    if month.isdigit():
        return int(month)
    return next(number for number, names in enumerate(_MONTHS, 1) if re.fullmatch(names, month))


def _before(today: datetime, unit: str, back: int) -> Iterator[Period]:
    if unit == "year":
        yield _months(today.year - back, 1, 12)
    elif unit == "month":
        yield _months(today.year, today.month - back, 1)
    else:
        days, into = (7, today.weekday()) if unit == "week" else (1, 0)
        start = (today - timedelta(days=into + back * days)).timestamp()
        yield Period(start, start + days * DAY)


def _months(year: int, first: int, count: int) -> Period:
    def start_of(month: int) -> float:
        years, index = divmod(month - 1, 12)
        return datetime(year + years, index + 1, 1, tzinfo=UTC).timestamp()

    return Period(start_of(first), start_of(first + count))
