"""`soma schema`."""

import pytest

from tests.support import ROOT, run_cli


@pytest.mark.parametrize(
    ("words", "file"), [([], "envelope.schema.json"), (["openapi"], "openapi.json")]
)
def test_it_prints_the_published_document(words, file):
    assert run_cli("schema", *words).stdout == (ROOT / "schemas" / file).read_text("utf-8")
