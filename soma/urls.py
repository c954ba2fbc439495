"""URLs that may hold a secret: in the user name, the password, the path or the query."""

import re
from base64 import b64encode
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, unquote_to_bytes, urlsplit

HIDDEN = "…"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}://")
_PLACE = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?)([/?#][^@]*)?")
_IN_TEXT = re.compile(rf"{_SCHEME.pattern}\S*[^\s'\".,:;)]")
# A shorter piece of a path or a query is a word such as `v1`, and hiding it would garble a message.
_SHORTEST_SECRET = 8


def shown(url: str) -> str:
    """Returns a URL's scheme, host and port, which are all that may be shown. Takes any text.

    Where the text is so malformed that a password could pass for the host, that is hidden too.
    """
    if not re.search("[@/?#]", url):
        return url  # a host and a port, however mistyped
    scheme = found[0] if (found := _SCHEME.match(url)) else ""
    place = _PLACE.fullmatch(url[len(scheme) :])
    if place is None:
        return scheme + HIDDEN
    return scheme + place[1] + ("" if place[2] in (None, "/") else f"/{HIDDEN}")


def scrubbed(text: str, url: str = "") -> str:
    """Returns an error's text with each URL cut to what may be shown, and `url`'s secrets hidden.

    A library or a server may quote a secret without the rest of its URL. `url` must be one that
    `Endpoint` can parse.
    """
    text = _IN_TEXT.sub(lambda found: shown(found[0]), text)
    parts = urlsplit(url)
    query = (value for _, value in parse_qsl(parts.query))
    pieces = [parts.username or "", *parts.path.split("/"), *query, *re.split("[&=]", parts.query)]
    secrets = {piece for piece in pieces if len(piece) >= _SHORTEST_SECRET}
    secrets |= {parts.password or parts.username or "", _basic(url), parts.query}
    secrets.add(parts.path.rstrip("/"))
    spellings = (secrets | set(map(unquote, secrets))) - {""}
    for secret in sorted(spellings, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text


def _basic(url: str) -> str:
    parts = urlsplit(url)
    if parts.username is None:
        return ""
    return b64encode(unquote_to_bytes(f"{parts.username}:{parts.password or ''}")).decode()


def joined(url: str, path: str = "", query: str = "") -> str:
    """Returns the URL with `path` and `query` appended to its own."""
    parts = urlsplit(url)
    whole_path = parts.path.rstrip("/") + path if path else parts.path
    whole_query = "&".join(filter(None, (parts.query, query)))
    return parts._replace(path=whole_path, query=whole_query).geturl()


class Endpoint(NamedTuple):
    """A URL as a client dials it, with its user and password moved into a header."""

    url: str
    host: str
    headers: dict[str, str]

    @classmethod
    def parse(cls, url: str) -> Self:
        """Parses a URL. Unlike that of `urlsplit`, its `ValueError` never quotes a secret."""
        try:
            parts = urlsplit(url)
            sound = parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            advice = "percent-encode any / ? # or @ in its password"
            raise ValueError(f"{shown(url)!r} has no sound host and port; {advice}")
        bare = url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
        headers = {"Authorization": f"Basic {basic}"} if (basic := _basic(url)) else {}
        return cls(bare, parts.hostname or "", headers)
