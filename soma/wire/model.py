"""The base class of typed results, with one `__eq__` and one `__repr__` for all of them.

`dataclass` would compile those methods for each class at every start-up.
"""

from dataclasses import fields
from typing import Any, ClassVar


def _members(model: Any) -> dict[str, Any]:
    return {field.name: getattr(model, field.name) for field in fields(model)}


class Model:
    __slots__ = ()
    # The lists that JSON leaves out when they are empty.
    omitted_if_empty: ClassVar[tuple[str, ...]] = ()

    def __eq__(self, other: object) -> bool:
        return _members(self) == _members(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        members = ", ".join(f"{name}={value!r}" for name, value in _members(self).items())
        return f"{type(self).__name__}({members})"
