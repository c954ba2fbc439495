"""What to tell a user who lacks an optional dependency."""

import re

DISTRIBUTION = "soma-protocol"


def missing_extra(feature: str, extra: str) -> str:
    """Returns a message that says how to install the extra that a feature needs.

    The pip command names the libraries themselves, so that no package index is asked for Soma.
    """
    from importlib.metadata import requires

    marked = (re.split(r"\s*;\s*", line) for line in requires(DISTRIBUTION) or ())
    wanted = " ".join(f'"{name}"' for name, *marker in marked if marker == [f'extra == "{extra}"'])
    return f"{feature} needs the extra {DISTRIBUTION}[{extra}]: pip install {wanted}"
