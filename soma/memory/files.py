"""Named files in a result or an answer: `{"text": …, "data": […], "files": […]}`."""

import re
from typing import Any

from soma.memory.artifacts import REF

# It has a `name` and a `media_type` if they are known, and an `artifact`, `base64` or a `url`.
File = dict[str, str]

_CONTENTS = {"artifact", "base64", "url"}
_MEMBERS = {"name", "media_type", *_CONTENTS}
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")


def is_file(value: Any) -> bool:
    if not (isinstance(value, dict) and value.keys() <= _MEMBERS and value.keys() & _CONTENTS):
        return False
    if not all(isinstance(member, str) for member in value.values()):
        return False
    encoded = value.get("base64", "")
    has_sound_ref = "artifact" not in value or REF.fullmatch(value["artifact"])
    return bool(has_sound_ref and len(encoded) % 4 == 0 and _BASE64.fullmatch(encoded))


def files_in(value: Any) -> list[File]:
    """Returns a value's files. A value of any other form has none, and is plain data."""
    if not (isinstance(value, dict) and value.keys() <= {"text", "data", "files"}):
        return []
    files = value.get("files")
    sound = isinstance(value.get("text", ""), str) and isinstance(value.get("data", []), list)
    return files if sound and isinstance(files, list) and all(map(is_file, files)) else []


def refs_of(files: list[File]) -> list[str]:
    return list(dict.fromkeys(file["artifact"] for file in files if "artifact" in file))
