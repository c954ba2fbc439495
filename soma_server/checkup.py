"""The checks of `soma doctor`. They create no home, store or key."""

import difflib
import os
import re
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import soma
import soma_client
from soma.accounting.metering import DEFAULT_RATES
from soma.refusal import Refusal
from soma.urls import shown
from soma.wording import plural
from soma_client.home import Home, read_key
from soma_server import binding, serve
from soma_server.service.admin import archive
from soma_server.settings import ANCHOR_SCHEMES, Profile, Settings
from soma_server.store.driver import StoreError
from soma_server.store.sqlite import files

OK, WARNING, FAULT = "ok", "warning", "fault"
MIN_TOKEN_LENGTH = 20
MIN_FREE_BYTES = 256 << 20
NEGLECTED_S = 600
PROBLEM_FIX = "mend it; a plugin is loaded again at a restart"
PEER_FIX = "see `soma peer list`; a peer must be running, and pinned at its gRPC port, not HTTP"
MAX_CLOCK_SKEW_S = 30
HISTORY_UNREAD = "its history is not checked here, but by `soma history verify`"


@dataclass(frozen=True)
class Finding:
    level: str
    check: str
    detail: str
    fix: str = ""


Findings = Iterator[Finding]


def examine(
    address: Callable[[], str | None], connect: Callable[[], soma_client.Client]
) -> Findings:
    """Yields the findings of every check.

    `address` returns the address of the hub that commands would use, and `connect` a client of it.
    """
    yield from _names()
    home = Home()
    try:
        settings = Settings.from_env()
        if settings.tls_cert:
            serve.check_certificate(settings)
        file = binding.sqlite_path(binding.store_url(home, settings.database), home.store)
        url = address()
    except (Refusal, OSError) as error:
        yield Finding(FAULT, "settings", str(error), "correct it; docs/settings.md lists them")
        return
    # With SOMA_URL and no home, this machine is only a client, and has no home or store to check.
    own = [*_profile(settings), *_home(home, file)] if home.path.exists() or not url else []
    yield from own
    if not url:
        yield Finding(WARNING, "hub", "none answers on this home", "start `soma serve`")
    usable = (file is None or file.exists()) and all(each.level != FAULT for each in own)
    if url or (usable and home.key_path().exists()):
        try:
            hub = connect()
            yield from _hub(hub, shown(url) if url else "the store")
            yield from _providers(hub, running=bool(url))
        except (Refusal, OSError) as error:
            yield Finding(FAULT, "hub", str(error), "check SOMA_URL, SOMA_TOKEN and SOMA_DATABASE")


def _names() -> Findings:
    """Warns of unknown settings. A misspelt SOMA_MANAGED, for one, would leave a hub open."""
    known = {f"SOMA_RATE_{resource.upper()}" for resource in DEFAULT_RATES}
    known.update(f"SOMA_ANCHOR_{kind.upper()}" for kind in ANCHOR_SCHEMES)
    # Each capability reads its own settings, so the source code is the only list that is never out
    # of date.
    for package in (Path(__file__).parent, Path(soma_client.__file__).parent):
        for source in package.rglob("*.py"):
            known.update(re.findall(r"SOMA_\w*[A-Z0-9]\b", source.read_text(encoding="utf-8")))
    for name in sorted(os.environ.keys() - known):
        if name.upper().startswith("SOMA_"):
            close = difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.75)
            fix = f"did you mean {close[0]}?" if close else "unset it, unless a plugin reads it"
            yield Finding(WARNING, "settings", f"Soma has no setting {name}", fix)


def _profile(settings: Settings) -> Findings:
    fix = "set SOMA_TOKEN to what `openssl rand -hex 32` prints"
    if settings.profile is Profile.MANAGED and not settings.token:
        yield Finding(FAULT, "settings", "a managed hub with no token refuses everything", fix)
    elif settings.profile is Profile.MANAGED and len(settings.token) < MIN_TOKEN_LENGTH:
        yield Finding(WARNING, "settings", "the operator's token is short enough to guess", fix)
    elif settings.profile is Profile.LOCAL and settings.trusted_proxies:
        detail = "the local profile takes names on trust, and a proxy is in front of it"
        yield Finding(WARNING, "settings", detail, "set SOMA_MANAGED=1 and SOMA_TOKEN")
    else:
        yield Finding(OK, "settings", f"the {settings.profile} profile")


def _home(home: Home, file: Path | None) -> Findings:
    if not home.path.exists():
        yield Finding(WARNING, "home", f"there is no {home.path}", "run `soma keygen`")
        return
    if not (home.path.is_dir() and os.access(home.path, os.R_OK | os.W_OK | os.X_OK)):
        detail = f"{home.path} is no folder that this user can write to"
        yield Finding(FAULT, "home", detail, "run as its owner, or correct SOMA_HOME")
        return
    secrets = [home.path / name for name in archive.names_in(home.path)]
    exposed = [str(path) for path in secrets if os.name == "posix" and path.stat().st_mode & 0o077]
    if exposed:
        detail = "others than its owner may read or write a key or the store"
        yield Finding(FAULT, "home", detail, shlex.join(["chmod", "600", *exposed]))
    else:
        yield Finding(OK, "home", str(home.path))
    for path in (path for path in secrets if path.suffix == ".key"):
        try:
            read_key(path)
        except (Refusal, OSError) as error:
            yield Finding(FAULT, "keys", str(error), "put back the file from a backup")
    if file:
        yield from _store(home, file)
    elif bound := binding.read(home):
        yield Finding(OK, "store", f"the home belongs to {bound.url}; {HISTORY_UNREAD}")


def _store(home: Home, file: Path) -> Findings:
    if not file.exists() and home.binding.exists():
        yield Finding(FAULT, "store", f"{file} is missing", "`soma restore --replace` a backup")
        return
    if not file.exists():
        yield Finding(WARNING, "store", f"there is no {file}", "`soma serve` makes it")
        return
    if not home.key_path().exists():
        detail = f"{home.key_path()} is missing, and a new key cannot extend this history"
        yield Finding(FAULT, "keys", detail, "put back the file from a backup")
    try:
        files.check(file)
        size = f"{file.stat().st_size / 1e6:,.1f} MB"
        yield Finding(OK, "store", f"{file} is sound as a database, at {size}; {HISTORY_UNREAD}")
    except StoreError as error:
        yield Finding(FAULT, "store", str(error), "if it is damaged, `soma restore --replace`")
    free = shutil.disk_usage(file.parent).free
    if free < max(MIN_FREE_BYTES, file.stat().st_size // 5):
        detail = f"only {free / 1e6:,.0f} MB are free"
        yield Finding(WARNING, "disk", detail, "make room, or `soma prune --older-than 90d`")
    else:
        yield Finding(OK, "disk", f"{free / 1e9:,.1f} GB are free")


def _providers(hub: soma_client.Client, *, running: bool) -> Findings:
    """A running hub says what its own environment has. Otherwise this command's stands for it."""
    try:
        providers = hub.providers()
    except Refusal as refusal:
        if refusal.rule != "operator":
            raise
        return
    where = "the hub's environment" if running else "this environment"
    for provider in providers:
        name, variable = provider.name, provider.key_env
        if provider.key_set:
            yield Finding(OK, "provider", f"{name} has its key, {variable}, in {where}")
        elif not variable:
            yield Finding(OK, "provider", f"{name} takes no key")
        else:
            detail = f"{variable}, the key of {name}, is not set in {where}"
            if running:
                yield Finding(FAULT, "provider", detail, "set it there, and restart the hub")
            else:
                fix = "set it before `soma serve`, `soma run` or `soma work`"
                yield Finding(WARNING, "provider", detail, fix)


def _hub(hub: soma_client.Client, where: str) -> Findings:
    health, activity = hub.health(), hub.activity()
    yield Finding(OK, "hub", f"{where} answers, with the key {health.public_key}")
    for problem in health.problems:
        fix = PEER_FIX if problem.startswith("peer ") else PROBLEM_FIX
        yield Finding(FAULT, "hub", problem, fix)
    if health.version != soma.__version__:
        detail = f"the hub is release {health.version}, and this command is {soma.__version__}"
        yield Finding(WARNING, "hub", detail, "upgrade and restart whichever is older")
    if (apart_s := abs(activity.at - time.time())) > MAX_CLOCK_SKEW_S:
        detail = f"the hub's clock and this machine's are {apart_s:,.0f} s apart"
        yield Finding(WARNING, "clock", detail, "keep both in time with NTP")
    for agent in activity.agents:
        if agent.oldest_age_s > NEGLECTED_S and not agent.in_flight:
            detail = f"work for {agent.agent} has waited {agent.oldest_age_s / 60:,.0f} minutes"
            yield Finding(WARNING, "queue", detail, "start its worker, or check the name")
    if activity.total.held:
        detail = f"approval is awaited for {plural(activity.total.held, 'envelope')}"
        yield Finding(WARNING, "queue", detail, "see `soma list --status held`")
