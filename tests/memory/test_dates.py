from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soma_server.memory.dates import find_periods

NOW = datetime(2024, 3, 6, 15, tzinfo=UTC).timestamp()


def days(question):
    periods, _ = find_periods(question, NOW)
    return [tuple(f"{datetime.fromtimestamp(t, UTC):%F}" for t in period) for period in periods]


@pytest.mark.parametrize(
    "date",
    [
        "2023-05-08",
        "8 may 2023",
        "may 8th, 2023",
        "08.05.2023",
        "8 мая 2023",
        "2023年5月8日",
        "8. mai 2023",
        "8 de mayo de 2023",
        "8 mayıs 2023",
        "8 مايو 2023",
        "8 मई 2023",
    ],
)
def test_a_day_is_read_in_each_spelling(date):
    assert days(f"what broke on {date}?") == [("2023-05-08", "2023-05-09")]


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("in december 2023", "2023-12-01", "2024-01-01"),
        ("in 2022", "2022-01-01", "2023-01-01"),
        ("yesterday", "2024-03-05", "2024-03-06"),
        ("the day before yesterday", "2024-03-04", "2024-03-05"),
        ("last week", "2024-02-26", "2024-03-04"),
        ("3 months ago", "2023-12-01", "2024-01-01"),
        ("in the last 3 days", "2024-03-03", "2024-03-07"),
        ("last weekend", "2024-03-02", "2024-03-04"),
        ("неделю назад", "2024-02-26", "2024-03-04"),
        ("上个月", "2024-02-01", "2024-03-01"),
    ],
)
def test_longer_and_relative_periods(words, start, end):
    assert days(words) == [(start, end)]


@pytest.mark.parametrize(
    ("day", "spellings"),
    [
        (
            "2024-03-03",
            "three days ago|3 дня назад|3天前|三天前|3日前|vor drei tagen|il y a 3 jours",
        ),
        ("2024-03-03", "hace tres días|üç gün önce|قبل ثلاثة أيام|तीन दिन पहले|last sunday"),
        ("2024-02-28", "last wednesday|в прошлую среду|letzten mittwoch|mercredi dernier|上周三"),
        ("2024-02-28", "先週の水曜日|geçen çarşamba|gecen carsamba|पिछले बुधवार|الأربعاء الماضي"),
        ("2024-03-04", "what broke on monday|this monday|vorgestern|前天"),
        ("2024-03-08", "next friday|the day after tomorrow"),
    ],
)
def test_a_day_is_counted_from_today_in_each_language(day, spellings):
    for words in spellings.split("|"):
        assert [start for start, _ in days(f"{words}?")] == [day], words


def test_day_and_month_in_either_order_give_both_days():
    assert [start for start, _ in days("on 03/04/2023")] == ["2023-04-03", "2023-03-04"]
    assert [start for start, _ in days("on 3/14/2023")] == ["2023-03-14"]


def test_a_date_without_a_year_is_that_date_in_recent_years_that_have_it():
    assert days("on february 29") == [("2024-02-29", "2024-03-01"), ("2020-02-29", "2020-03-01")]


@pytest.mark.parametrize(
    "question",
    [
        "may i deploy",
        "port 8080",
        "build 120234",
        "13月",
        "can we deploy on friday",
        "wo ist hier der ausgang",
        "the last day of term",
    ],
)
def test_other_words_and_numbers_are_not_dates(question):
    assert find_periods(question, NOW) == ([], question)


@given(st.text("0123456789-./ 年月日mayin"), st.floats())
def test_any_question_at_any_time_gives_forward_periods(question, now):
    periods, _ = find_periods(question + " yesterday, 999 years ago", now)
    assert all(start < end for start, end in periods)
