"""Money that is set aside until its true cost is known, in nano-dollars."""

from dataclasses import dataclass

DEFAULT_TTL_S = 900.0


@dataclass(slots=True)
class Reservation:
    """The store's columns are named and ordered as these fields are."""

    # The secret that settles it.
    id: str
    # The envelope's id.
    envelope: str
    agent: str
    attempt: int
    amount: int
    payee: str | None
    # The hub made it for a model call, so no caller may settle it.
    by_hub: bool
    # The hub's own text about that call.
    detail: str
    # The standing budgets that hold it: the id of each, by name.
    budgets: dict[str, int]

    expires_at: float
    # What it has cost, and since when. None while it is open.
    charged: int | None = None
    charged_at: float = 0.0
    # It was charged in full because nobody had settled it, so a settlement may still correct that.
    estimated: bool = False

    @property
    def settled(self) -> bool:
        return self.charged is not None and not self.estimated
