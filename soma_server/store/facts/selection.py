"""Finds facts by origin and by tag."""

from soma_server.memory.facts import Selection
from soma_server.store.driver import Sql

# An origin covers what continues it with one of these: a file in a folder, a line, or an item.
_SEPARATORS = "/:#"
_FROM_ORIGIN = "SELECT row FROM facts {hint} WHERE origin >= :from{n} AND origin < :to{n}"


def selected_rows(
    sql: Sql,
    selection: Selection,
    first: int,
    last: int,
    limit: int,
    owner: str | None = None,
    *,
    reverse: bool = False,
) -> list[int]:
    """Returns, in order, the rows from `first` to `last` that are selected, and are `owner`'s."""
    bindings: dict[str, str | int] = {"first": first, "last": last, "limit": limit}
    conditions = ["row BETWEEN :first AND :last"]
    if owner is not None:
        bindings["owner"] = owner
        conditions.append("owner = :owner")
    if selection.tag:
        bindings["tag"] = selection.tag
        conditions.append(
            "row IN (SELECT row FROM fact_tags WHERE tag = :tag AND row BETWEEN :first AND :last)"
        )
    if selection.origin:
        bindings["origin"] = origin = selection.origin.rstrip("/") or selection.origin
        hint = sql.indexed_by("facts_by_origin")
        queries = [f"SELECT row FROM facts {hint} WHERE origin = :origin"]
        for n, mark in enumerate(_SEPARATORS):
            bindings |= {f"from{n}": origin + mark, f"to{n}": origin + chr(ord(mark) + 1)}
            queries.append(_FROM_ORIGIN.format(n=n, hint=hint))
        conditions.append(f"row IN ({' UNION ALL '.join(queries)})")
    order = "row DESC" if reverse else "row"
    query = f"SELECT row FROM facts WHERE {' AND '.join(conditions)} ORDER BY {order} LIMIT :limit"
    return [row for (row,) in sql.rows(query, bindings)]
