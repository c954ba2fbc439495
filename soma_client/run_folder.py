"""The folder through which a worker and the `soma` commands inside its command share one run."""

import os
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self

from soma.v1 import models
from soma.wire import jsontext
from soma_client.record_keys import digest, key_of

RESUME_FILE = "SOMA_RESUME_FILE"
# The key of the step that a command runs inside.
OUTER_STEP = "SOMA_STEP"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, id: str) -> Self | None:
        """Returns the folder of the run that this process is part of, if that is a run of `id`."""
        file = os.environ.get(RESUME_FILE)
        if file and id == os.environ.get("SOMA_ENVELOPE_ID") and Path(file).exists():
            return cls(Path(file).parent)
        return None

    def prepare(self, claim: models.ClaimResponse) -> dict[str, str]:
        """Writes what earlier runs left, and returns the variable that names the file."""
        earlier = {
            "state": claim.state,
            "children": [_stated(child) for child in claim.children],
            "more_children": claim.more_children,
            "question": claim.question and _stated(claim.question),
        }
        file = self.path / "resume.json"
        file.write_bytes(jsontext.encode(earlier))
        return {RESUME_FILE: str(file)}

    def take_key(self, name: str, within: str) -> str:
        """Counts a use of a name, and returns its key. Processes may call it side by side."""
        for use in count(1):
            key = key_of(name, use, within)
            try:
                self._mark_of(key).touch(exist_ok=False)
            except FileExistsError:
                continue
            break
        return key

    def return_key(self, key: str) -> None:
        """Undoes a use that recorded nothing, so that a retry has the same key."""
        self._mark_of(key).unlink()

    def _mark_of(self, key: str) -> Path:
        return self.path / f"used-{digest(key)}"

    def mark_suspended(self) -> None:
        (self.path / "suspended").touch()

    @property
    def is_suspended(self) -> bool:
        return (self.path / "suspended").exists()


def _stated(model: models.Child | models.Question) -> dict[str, Any]:
    return {name: value for name, value in asdict(model).items() if value is not None}
