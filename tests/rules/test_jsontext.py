"""JSON text has one meaning, whichever library reads or writes it."""

import collections
import json
import math
from datetime import date
from uuid import UUID

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from soma import Mandate, Refusal
from soma.limits import MAX_NESTING
from soma.wire import jsontext

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100)
@given(VALUES)
@example({"result": [2**64, -(2**63) - 1, 10**40]})
@example([-0.0, 1.0, 1e-7, 1e21, "\n\x00\u2028"])
def test_a_reply_keeps_every_value_and_stays_on_one_line(value):
    encoded = jsontext.encode(value)
    assert repr(json.loads(encoded)) == repr(value)
    assert b"\n" not in encoded


def as_tuples(value):
    if isinstance(value, dict):
        return {key: as_tuples(item) for key, item in value.items()}
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


@settings(max_examples=100)
@given(VALUES)
@example([2**64, -(2**63) - 1, 1e-7, 1e-5, -0.0])
@example([1e-7, 1e-5, 1e22, 0, False, None])
def test_a_value_reads_back_the_same_and_has_one_spelling(value):
    text = jsontext.dumps(value)
    assert jsontext.dumps(as_tuples(value)) == text
    for spelt in (text, text + "\n", json.dumps(value), json.dumps(value, indent=1)):
        assert repr(jsontext.parse(spelt, "it")) == repr(jsontext.loads(spelt)) == repr(value)


def test_numbers_keep_the_spelling_that_receipts_over_http_rely_on():
    assert jsontext.dumps([1e-7, 1e-5, 1.0, 1e16]) == "[1e-7,0.00001,1.0,1e+16]"
    assert jsontext.dumps([2**64, 1e-7, 1e-5]) == "[18446744073709551616,1e-7,0.00001]"


def test_members_keep_the_order_that_their_mapping_gives():
    members = collections.OrderedDict(a=1, b=2)
    members.move_to_end("a")
    assert jsontext.dumps([members]) == '[{"b":2,"a":1}]'


@pytest.mark.parametrize(
    "text",
    ['{"a":1,"a":1}', '[{"a":1,"\\u0061":2}]', "NaN", "[1e999]", '"\\ud800"', '"\\uDFFF"', "1\v"],
)
def test_text_without_one_meaning_is_refused(text):
    with pytest.raises(Refusal):
        jsontext.parse(text, "it")


@pytest.mark.parametrize(
    "value", [math.nan, math.inf, date.min, UUID(int=0), Mandate(), "\ud800", {1: 1, "1": 2}]
)
def test_a_value_that_would_come_back_as_another_is_refused(value):
    with pytest.raises(Refusal):
        jsontext.dumps({"value": value})


@settings(max_examples=100)
@given(st.text('[]{}"\\/\nunxé', max_size=8), st.booleans())
def test_nesting_is_counted_outside_strings_whatever_they_hold(text, escaped):
    value = text
    for level in range(MAX_NESTING):
        value = {text: value} if level % 2 else [text, value, text]
    assert jsontext.parse(json.dumps(value, ensure_ascii=escaped), "it") == value
    with pytest.raises(Refusal, match="nested"):
        jsontext.parse(json.dumps([text, value], ensure_ascii=escaped), "it")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ('```json\n{"a": 1}\n```', "Markdown fence round it"),
        ('{\n  // why\n  "a": 1}', "no comments"),
        ('{"a": 1,\n}', "closing bracket"),
        ("[1, ]", "closing bracket"),
        ("{'a': 1}", "double quotes"),
        ('{"a": \u201cb\u201d}', "double quotes"),
        ('{"a":\u00a01}', "no-break space"),
        ('{"a": }', "(char 6)"),
    ],
)
def test_a_refusal_names_the_usual_slips(text, cause):
    with pytest.raises(Refusal) as caught:
        jsontext.parse(text, "it")
    assert caught.value.reason.endswith(cause)


def test_an_endless_integer_is_refused_with_what_to_do():
    with pytest.raises(Refusal, match="4,300 digits; send it as a string"):
        jsontext.parse("9" * 4301, "result")
