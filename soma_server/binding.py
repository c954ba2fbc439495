"""The file in which a home records its store, and the choice of a store's URL that follows.

It loads no database driver, so a command that talks to a running hub can afford it.
"""

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from soma.host.home import Home, replace_file, write_once
from soma.refusal import Refusal, invalid

OWN_FILE = "sqlite:"
# A PostgreSQL URL as libpq parses it. Unlike `urlsplit`, libpq allows ? and # in a password.
_POSTGRES = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^@/:]*)(?::[^@/]*)?@)?"
    r"(?P<hosts>[^/?]*)/?(?P<name>[^?]*)\??(?P<query>.*)",
    re.DOTALL,
)
_SECRET_PARAMETER = re.compile("password|secret|^scram_")


class Binding(NamedTuple):
    # The store's URL, with no password.
    url: str
    store_id: str


def read(home: Home) -> Binding | None:
    try:
        members = json.loads(home.binding.read_bytes())
        return Binding(str(members["url"]), str(members["store_id"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError):
        detail = f"{home.binding} is damaged; name the home's store again with `soma use-store URL`"
        raise invalid("setting", detail) from None


def write(home: Home, url: str, store_id: str, *, replacing: bool) -> None:
    content = json.dumps(Binding(to_record(home, url), store_id)._asdict()) + "\n"
    (replace_file if replacing else write_once)(home.binding, content.encode())


def store_url(home: Home, given: str) -> str:
    """Returns the URL of the home's store.

    `given` is SOMA_DATABASE. Once the home is bound, that may only add how to connect to its store.
    """
    if bound := read(home):
        if given and not same_place(home, given, bound.url):
            raise disagreement(home, bound.url)
        return given or bound.url
    # `soma keygen` makes only the key. The other two files show that a hub has run here.
    used = home.key_path().exists() and (home.token_path.exists() or home.address.exists())
    if not given and used and not home.store.exists():
        raise invalid(
            "setting",
            f"a hub has run on {home.path}, and its store is not there; set SOMA_DATABASE to that"
            " store's URL, or to sqlite: for a new one",
        )
    return given or OWN_FILE


def disagreement(home: Home, own_url: str) -> Refusal:
    return invalid(
        "setting",
        f"{home.path} belongs to the store {shown(home, own_url)}, and SOMA_DATABASE names"
        " another; correct it or SOMA_HOME, copy the store with `soma migrate --to URL`, or leave"
        " it behind with `soma use-store URL`",
    )


def sqlite_path(url: str, default: Path) -> Path | None:
    """Returns the file that a URL names, or None for PostgreSQL. `sqlite:` means `default`."""
    if _POSTGRES.fullmatch(url):
        return None
    if url in ("", OWN_FILE):
        return default
    if url.startswith("sqlite:///"):
        return Path("/", unquote(url.removeprefix("sqlite:///")))
    raise invalid(
        "setting", "a database's URL is postgresql://…, sqlite:///PATH, or sqlite: for the home's"
    )


def shown(home: Home, recorded_url: str) -> str:
    return str(sqlite_path(recorded_url, home.store) or recorded_url)


def to_record(home: Home, url: str) -> str:
    """Returns a URL without its secrets. The home's own file gets no path, so a home can move."""
    if not (parts := _POSTGRES.fullmatch(url)):
        return OWN_FILE if same_place(home, url, OWN_FILE) else url
    query = "&".join(
        pair
        for pair in parts["query"].split("&")
        if not _SECRET_PARAMETER.search(unquote(pair.partition("=")[0]))
    )
    user = f"{parts['user']}@" if parts["user"] else ""
    return f"postgresql://{user}{parts['hosts']}/{parts['name']}{query and '?'}{query}"


def same_place(home: Home, one: str, other: str) -> bool:
    """Returns whether two URLs name one store, ignoring roles, passwords and other parameters."""
    file, other_file = sqlite_path(one, home.store), sqlite_path(other, home.store)
    if file or other_file:
        return bool(file and other_file and file.resolve() == other_file.resolve())
    # One server in common is enough, so that a standby can join or leave the URL.
    return not _places(one).isdisjoint(_places(other))


def _places(url: str) -> set[tuple[str, ...]]:
    """Returns the server, database and schema, for each server that a PostgreSQL URL lists."""
    parts = _POSTGRES.fullmatch(url)
    assert parts is not None
    pairs = (pair.partition("=") for pair in parts["query"].split("&"))
    query = {unquote(name): unquote(value) for name, _, value in pairs}
    schema = re.search(r"search_path=([^\s,]*)", query.get("options", ""))
    database = (
        query.get("service", ""),
        query.get("dbname") or unquote(parts["name"]),
        schema[1].lower() if schema else "soma",
    )
    places: set[tuple[str, ...]] = set()
    for server in (query.get("host") or unquote(parts["hosts"])).lower().split(","):
        host, _, port = server.rpartition(":") if re.search(r":\d+$", server) else (server, "", "")
        host = "localhost" if host in ("127.0.0.1", "[::1]") else host
        places.add((host, query.get("port") or port or "5432", *database))
    return places
