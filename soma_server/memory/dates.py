"""Finds the days, weeks, months and years that a question names, in the asker's local time.

General date parsers take milliseconds a question and read "we" as Wednesday, so the few forms
that questions use are matched here, with the words of `date_words`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial

from soma_server.memory import date_words as words
from soma_server.memory.facts import Period

DAY = 86_400
_YEARS_SEARCHED = 6

# The named groups of a match, and the start of today.
Reader = Callable[[dict[str, str], datetime], Iterable[Period]]

# Each accented letter becomes one plain one, so places in a question stay where they are.
_PLAIN = {
    code: unicodedata.normalize("NFD", chr(code))[0]
    for code in (*range(0xC0, 0x180), *range(0x622, 0x626), ord("ё"), ord("й"))
} | str.maketrans("ıةى", "iهي")
# A word's edges. Chinese and Japanese have none, and Devanagari's vowel signs are parts of a word.
_LETTER = "[a-z0-9\u0400-\u04ff\u0620-\u0669\u0900-\u0963]"
_UNSPACED = "[\u3040-\u9fff]"
_START = rf"(?:(?<!{_LETTER})|(?={_UNSPACED}))"
_END = rf"(?:(?!{_LETTER})|(?<={_UNSPACED}))"


def _any(name: str, patterns: Iterable[str]) -> str:
    return f"(?P<{name}>{'|'.join(patterns)})"


def _place(word: str, patterns: Iterable[str]) -> int:
    """Returns the place of the pattern that a word matches, counting from 0."""
    return next(n for n, each in enumerate(patterns) if re.fullmatch(each.translate(_PLAIN), word))


def _calendar(parts: dict[str, str], today: datetime) -> Iterator[Period]:
    month, day = parts.get("month"), parts.get("day")
    last_year = int(parts.get("year") or today.year)
    for year in range(last_year, last_year - (1 if parts.get("year") else _YEARS_SEARCHED), -1):
        if not month:
            yield _months(year, 1, 12)
            continue
        number = int(month) if month.isdigit() else _place(month, words.MONTHS) + 1
        if not 1 <= number <= 12:
            return
        whole = _months(year, number, 1)
        if not day:
            yield whole
        elif whole.start <= (start := whole.start + (int(day) - 1) * DAY) < whole.end:
            yield Period(start, start + DAY)


def _either_way(parts: dict[str, str], today: datetime) -> Iterator[Period]:
    """Reads 03/04/2026 as both days that it may be."""
    yield from _calendar(parts, today)
    yield from _calendar(parts | {"day": parts["month"], "month": parts["day"]}, today)


def _count(parts: dict[str, str]) -> int:
    count = parts.get("count") or "1"
    return int(count) if count.isdigit() else _place(count, words.NUMBERS) + 1


def _unit(parts: dict[str, str]) -> str:
    return list(words.UNITS)[_place(parts["unit"], words.UNITS.values())]


def _counted(sign: int, parts: dict[str, str], today: datetime) -> Iterator[Period]:
    yield _away(today, _unit(parts), sign * _count(parts))


def _neighbouring(step: int, parts: dict[str, str], today: datetime) -> Iterator[Period]:
    if _unit(parts) != "day":  # "The next day" and "the last day" do not count from now.
        yield _away(today, _unit(parts), step)


def _named(unit: str, step: int, parts: dict[str, str], today: datetime) -> Iterator[Period]:
    yield _away(today, unit, step)


def _recent(parts: dict[str, str], today: datetime) -> Iterator[Period]:
    days = {"day": 1, "week": 7, "month": 31, "year": 366}[_unit(parts)] * _count(parts)
    yield Period(today.timestamp() - days * DAY, today.timestamp() + DAY)


def _weekday(step: int, parts: dict[str, str], today: datetime) -> Iterator[Period]:
    """Reads the nearest such day before or after today, or that of this week."""
    ahead = _place(parts["weekday"], words.WEEKDAYS) - today.weekday()
    yield _away(today, "day", step * ((step * ahead - 1) % 7 + 1) if step else ahead)


def _day_of_week(step: int, parts: dict[str, str], today: datetime) -> Iterator[Period]:
    ahead = _place(parts["weekday"], words.WEEKDAYS) - today.weekday()
    yield _away(today, "day", ahead + 7 * step)


def _weekend(parts: dict[str, str], today: datetime) -> Iterator[Period]:
    monday = _away(today, "week", 0).start
    yield Period(monday - 2 * DAY, monday)


def _forms() -> Iterator[tuple[str, Reader]]:
    """Yields the most precise forms first. What one matches, no vaguer one can match again."""
    year, number = r"(?P<year>(?:19|20)\d\d)(?!\d)", r"(?P<day>\d\d?)"
    month = _any("month", words.MONTHS) + rf"{_END}\.?"
    day, of = rf"{number}(?:st|nd|rd|th|er|-?го|\.)?", "(?:(?:of|de) )?"
    weekday, unit = _any("weekday", words.WEEKDAYS), _any("unit", words.UNITS.values())
    count = _any("count", (r"\d{1,3}", *words.NUMBERS))
    yield rf"{year}[-/](?P<month>\d\d?)(?:[-/]{number}(?:t[\d:]+z?)?)?", _calendar
    yield rf"{number}\.(?P<month>\d\d?)\.{year}", _calendar
    yield rf"{number}/(?P<month>\d\d?)/{year}", _either_way
    yield rf"(?:{year} ?年 ?)?(?P<month>\d\d?) ?月(?: ?{number} ?[日号])?", _calendar
    yield rf"{day} {of}{month}(?:,? ?{of}{year})?", _calendar
    yield rf"{month} {day}{_END}(?:,? ?{year})?", _calendar
    yield rf"{month},? {of}{year}", _calendar
    # Alone, "may" and "march" are months only after a preposition.
    yield rf"(?:in|of|during|last|this|early|late|mid|в|im) {month}", _calendar
    yield rf"{year}(?:s|er)?", _calendar
    yield rf"(?:{count} ?|(?=недел|месяц|год)){unit} ?(?:{words.AGO_AFTER})", partial(_counted, -1)
    yield rf"(?:{words.AGO_BEFORE}) {count} {unit}", partial(_counted, -1)
    yield rf"(?:last|past|последние|letzten|son|过去|過去) ?{count} ?{unit}", _recent
    yield rf"past {unit}", _recent
    yield "(?:last|this past) weekend", _weekend
    for step, word in words.WEEK_OF.items():
        yield rf"(?:{word}){weekday}", partial(_day_of_week, step)
    for step, word in words.BEFORE.items():
        yield rf"(?:{word}) {weekday}", partial(_weekday, step)
        yield rf"(?:{word}) {unit}{_END}(?! of)", partial(_neighbouring, step)
    for step, word in words.AFTER.items():
        yield rf"{weekday} (?:{word})", partial(_weekday, step)
        yield rf"{unit} (?:{word})", partial(_neighbouring, step)
    for word, named_unit, step in words.NAMED:
        yield word, partial(_named, named_unit, step)


def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(f"{_START}(?:{form}){_END}".translate(_PLAIN))


_FORMS = [(_compiled(form), read) for form, read in _forms()]
# "Can we deploy on Friday?" names no date, but "What broke on Friday?" does.
_PAST = re.compile(r"\b(?:did|was|were|happened|broke|said|went|came|\w{3,}[^e]ed)\b")
_PAST_FORMS: list[tuple[re.Pattern[str], Reader]] = [
    *_FORMS,
    (_compiled(f"on {_any('weekday', words.WEEKDAYS)}"), partial(_weekday, -1)),
]
# Every form has one of these, so most questions need only this one search.
_ANY_DATE = _compiled(
    "|".join(
        [*words.MONTHS, *words.WEEKDAYS, *words.UNITS.values(), *(each[0] for each in words.NAMED)]
    )
    + r"|weekend|\d\w*"
)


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

    `now` is the local time. A date with no year stands for that date in each of the last few years.
    """
    periods: list[Period] = []
    plain = question.translate(_PLAIN)
    if not _ANY_DATE.search(plain):
        return periods, question
    for form, read in _PAST_FORMS if _PAST.search(plain) else _FORMS:
        for found in form.finditer(plain):
            try:
                named = list(read(found.groupdict(), datetime.fromtimestamp(now // DAY * DAY, UTC)))
            except (ValueError, OverflowError, OSError):  # It lies beyond the calendar.
                continue
            if named:
                periods += named
                start, end = found.span()
                question, plain = (s[:start].ljust(end) + s[end:] for s in (question, plain))
    return list(dict.fromkeys(periods)), question


def _away(today: datetime, unit: str, count: int) -> Period:
    """Returns the day, week, month or year that is `count` of them after today's."""
    if unit == "year":
        return _months(today.year + count, 1, 12)
    if unit == "month":
        return _months(today.year, today.month + count, 1)
    days, into = (7, today.weekday()) if unit == "week" else (1, 0)
    start = (today + timedelta(days=count * days - into)).timestamp()
    return Period(start, start + days * DAY)


def _months(year: int, first: int, count: int) -> Period:
    def start_of(month: int) -> float:
        years, index = divmod(month - 1, 12)
        return datetime(year + years, index + 1, 1, tzinfo=UTC).timestamp()

    return Period(start_of(first), start_of(first + count))
