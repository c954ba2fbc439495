"""The cases as data. docs/conformance.md describes their form."""

import json
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

LEVELS = ("core", "leases", "budgets", "reservations", "limits", "memory", "waiting", "order")


@dataclass(frozen=True)
class Step:
    # An operation and its members. With none, `expect` is about the replies that were saved.
    call: str = ""
    members: dict[str, Any] = field(default_factory=dict)
    # Members to replace in the envelope of a `verify`.
    change: dict[str, Any] = field(default_factory=dict)
    save: str = ""
    # The path of a saved value. The step is left out unless that is true.
    only_if: str = ""
    pause_s: float = 0
    expect: dict[str, Any] = field(default_factory=dict)
    # Where the protocol leaves a hub a choice.
    expect_one_of: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Case:
    name: str
    # A heading of PROTOCOL.md, or a proto file, whose comments are part of it.
    section: str
    # The words there that state the rule.
    rule: str
    steps: list[Step]
    given: list[str] = field(default_factory=list)

    @property
    def citation(self) -> str:
        place = self.section if self.section.endswith(".proto") else f"PROTOCOL.md, {self.section}"
        return f'{place}: "{self.rule}"'


@dataclass(frozen=True)
class Level:
    name: str
    # The members of every send, where its step does not state them.
    envelope: dict[str, Any]
    # Calls that change nothing, and show whether a hub offers the level.
    probes: list[Step]
    # Steps that several cases start from. Each runs once, since a public node counts requests.
    setups: dict[str, list[Step]]
    cases: list[Case]


def _steps(listed: list[dict[str, Any]]) -> list[Step]:
    return [Step(**step) for step in listed]


def load_level(name: str) -> Level:
    level = json.loads((resources.files(__package__) / "levels" / f"{name}.json").read_bytes())
    return Level(
        name,
        level["envelope"],
        _steps(level.get("probes", [])),
        {setup: _steps(steps) for setup, steps in level.get("setups", {}).items()},
        [Case(**case | {"steps": _steps(case["steps"])}) for case in level["cases"]],
    )
