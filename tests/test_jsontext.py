"""The quick encoder of replies says what the checking one does."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from soma import jsontext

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
