"""A2A, in both directions. The SDK is an extra, and is loaded only when it is first needed."""

import importlib
import logging
import os
from types import ModuleType

from soma.extras import missing_extra
from soma.refusal import Code, Refusal


def load(name: str) -> ModuleType:
    """Imports one of this package's modules that need the SDK, or refuses if the SDK is missing."""
    # The SDK's older tracing is deprecated, and costs every call a span that goes nowhere.
    os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
    # The SDK logs a traceback for each bad request, although the caller is told of the error
    # anyway.
    logging.getLogger("a2a").setLevel(logging.CRITICAL)
    try:
        importlib.import_module("a2a")
    except ModuleNotFoundError:
        raise Refusal(Code.UNAVAILABLE, "extra", missing_extra("A2A", "a2a")) from None
    return importlib.import_module(f"{__name__}.{name}")
