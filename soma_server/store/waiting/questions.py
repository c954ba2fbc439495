"""Questions, with their answers."""

import json
from collections.abc import Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from soma.work.questions import Question
from soma_server.store.driver import Row, Sql

_COLUMNS = tuple(field.name for field in fields(Question))
_OUTCOME = ("status", "answer", "answered_by", "message_id")
_values = attrgetter(*_COLUMNS)
_outcome_values = attrgetter(*_OUTCOME, "seq")


class Questions:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def get(self, id: str) -> Question | None:
        return next(iter(self._where("id = ?", id)), None)

    def by_key(self, envelope_id: str, asker: str, key: str) -> Question | None:
        found = self._where("envelope_id = ? AND asker = ? AND key = ?", envelope_id, asker, key)
        return next(iter(found), None)

    def open_of(self, envelope_id: str) -> list[Question]:
        """Includes those that are due to expire."""
        return self._where("envelope_id = ? AND status = 'open' ORDER BY seq", envelope_id)

    def open(
        self,
        now: float,
        after: int,
        limit: int,
        *,
        addressee: str = "",
        lineage: Sequence[int] = (),
    ) -> list[Question]:
        """Oldest first. With the `lineage` of an envelope, only those at or below it."""
        filters: dict[str, Any] = {"seq > ?": after, "(expires_at IS NULL OR expires_at > ?)": now}
        if addressee:
            filters["addressee = ?"] = addressee
        if lineage:
            filters |= {"root = ?": lineage[-1], "lineage LIKE ?": f"% {lineage[0]} %"}
        where = f"status = 'open' AND {' AND '.join(filters)} ORDER BY seq LIMIT ?"
        return self._where(where, *filters.values(), limit)

    def open_counts(self, now: float) -> list[Row]:
        """Each addressee, with how many questions await its answer."""
        return self._sql.rows(
            "SELECT addressee, count(*) FROM questions WHERE status = 'open'"
            " AND (expires_at IS NULL OR expires_at > ?) GROUP BY addressee",
            (now,),
        )

    def add(self, question: Question, lineage: Sequence[int]) -> None:
        """`lineage` has the number of its envelope, and then its ancestors' up to the root's."""
        options: Any = json.dumps(question.options)
        row = (*_values(replace(question, options=options)), lineage[-1])
        spaced = f" {' '.join(map(str, lineage))} "
        self._sql.insert("questions", (*_COLUMNS, "root", "lineage"), [(*row, spaced)])

    def set_outcome(self, question: Question) -> None:
        self._sql.update("questions", _OUTCOME, "seq", [_outcome_values(question)])

    def erase(self, envelope_ids: Sequence[str]) -> None:
        statement = "DELETE FROM questions WHERE envelope_id = ?"
        self._sql.write("questions", statement, [(id,) for id in envelope_ids])

    def _where(self, condition: str, *parameters: Any) -> list[Question]:
        query = f"SELECT {', '.join(_COLUMNS)} FROM questions WHERE {condition}"
        found = [Question(*row) for row in self._sql.rows(query, parameters)]
        return [replace(each, options=json.loads(str(each.options))) for each in found]
