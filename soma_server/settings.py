"""What an operator can set, and how it is read from the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from soma.limits import MAX_BODY
from soma.refusal import invalid, quoted


@dataclass(frozen=True)
class Settings:
    max_body: int = MAX_BODY
    allowed_hosts: tuple[str, ...] = ()

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> Self:
        return cls(
            max_body=_count(env, "SOMA_MAX_BODY", MAX_BODY, least=1024),
            allowed_hosts=_list(env, "SOMA_ALLOWED_HOSTS"),
        )


def _count(env: Mapping[str, str], name: str, default: int, least: int = 0) -> int:
    text = env.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise invalid("setting", f"{name} is {quoted(text)}, not a whole number from {least}")
    return int(text)


def _list(env: Mapping[str, str], name: str) -> tuple[str, ...]:
    return tuple(env.get(name, "").replace(",", " ").split())
