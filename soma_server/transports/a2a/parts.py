"""JSON values and files as A2A's parts, and back."""

from typing import Any

from a2a.types import Part
from google.protobuf.json_format import MessageToDict, ParseDict

from soma.limits import MAX_SAFE_INTEGER
from soma.memory.files import File
from soma.refusal import invalid
from soma.wire import jsontext

JSON = "application/json"
# One level of JSON takes up to three levels of protobuf, whose parsers stop at a hundred.
MAX_DATA_DEPTH = 24


def part_of(value: Any) -> Part:
    if isinstance(value, dict) and value.keys() == {"text"} and isinstance(value["text"], str):
        value = value["text"]
    return Part(text=value) if isinstance(value, str) else json_part(value)


def json_part(value: Any) -> Part:
    """Returns a value as a data part, or as JSON text if a data part would not keep it whole."""
    if not _fits_data(value, MAX_DATA_DEPTH):
        return Part(text=jsontext.dumps(value), media_type=JSON)
    part = Part(media_type=JSON)
    ParseDict(value, part.data)
    return part


def _fits_data(value: Any, levels: int) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return levels > 0 and all(_fits_data(item, levels - 1) for item in items)
    return not isinstance(value, int) or abs(value) <= MAX_SAFE_INTEGER


def is_json(part: Part) -> bool:
    return part.HasField("data") or (part.HasField("text") and part.media_type == JSON)


def value_of(part: Part, *, exact: bool) -> Any:
    """Returns a JSON part's value. With `exact`, refuses a number that may have been rounded."""
    if part.HasField("text"):
        return jsontext.parse_document(part.text, "a JSON part")
    return _with_integers(MessageToDict(part.data), exact)


def _with_integers(value: Any, exact: bool) -> Any:
    """Turns whole floats back into integers, since a data part holds every number as a float."""
    if isinstance(value, dict):
        return {name: _with_integers(value[name], exact) for name in sorted(value)}
    if isinstance(value, list):
        return [_with_integers(item, exact) for item in value]
    if isinstance(value, float) and value.is_integer():
        if abs(value) <= MAX_SAFE_INTEGER:
            return int(value)
        if exact:
            raise invalid("range", f"a data part rounds {value:g}; send it as a string")
    return value


def is_file(part: Part) -> bool:
    return part.WhichOneof("content") in ("raw", "url")


def described(part: Part) -> File:
    """Returns a file part without its bytes."""
    members = {"name": part.filename, "media_type": part.media_type}
    known = {name: value for name, value in members.items() if value}
    return known | ({"url": part.url} if part.HasField("url") else {})


def named(file: File) -> Part:
    """Returns a file's part, still without its content."""
    return Part(filename=file.get("name", ""), media_type=file.get("media_type", ""))


def joined(text: str, data: list[Any], files: list[File]) -> dict[str, Any]:
    """Returns the one value that stands for several parts."""
    more: dict[str, Any] = {"data": data, "files": files}
    return {"text": text} | {name: found for name, found in more.items() if found}


def apart_from_files(value: dict[str, Any]) -> list[Part]:
    """Returns the text and data of a value that `joined` made."""
    texts = [Part(text=value["text"])] if value.get("text") else []
    return [*texts, *map(json_part, value.get("data", []))]
