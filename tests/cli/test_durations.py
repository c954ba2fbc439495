"""Durations as people type them."""

import pytest

from soma.refusal import Refusal
from soma_server.cli.inputs import DURATION


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("90", 90), ("1.5", 1.5), ("1.5h", 5400), ("1h30m", 5400), ("1d 2h 3 s", 93_603)],
)
def test_the_parts_of_a_duration_add_up(typed, seconds):
    assert DURATION.convert(typed, None, None) == seconds


@pytest.mark.parametrize("typed", ["1h30", "h", "", "1h-5m", "5ms", "1mo", "1500w 1500w"])
def test_an_unclear_duration_is_refused(typed):
    with pytest.raises(Refusal, match="1h30m"):
        DURATION.convert(typed, None, None)
