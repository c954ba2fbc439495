"""What an operator can set, and how it is read from the environment."""

import ipaddress
import math
import os
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from soma import urls
from soma.accounting.metering import DEFAULT_RATES, MEASURED_TOKEN_RATE
from soma.accounting.payments import ADDRESS, Asset
from soma.host.x402_extra import require_x402, usdc_on
from soma.limits import MAX_BODY, MAX_TTL_S
from soma.refusal import Refusal, invalid, quoted

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION_PART = r"([0-9]{1,9}(?:\.[0-9]+)?|\.[0-9]+) ?([smhdw]) ?"
_DURATION = re.compile(f"(?:{_DURATION_PART})+")

Env = Mapping[str, str]
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

# The built-in anchors, and the URL scheme of each.
ANCHOR_SCHEMES = {"ipfs": "http", "nostr": "ws", "arweave": "http"}


class Profile(StrEnum):
    LOCAL = "local"
    MANAGED = "managed"
    PUBLIC = "public"


@dataclass(frozen=True)
class X402:
    """The facilitator that the operator has named, and the token in which work is paid."""

    facilitator: str = field(repr=False)
    asset: Asset
    token: str = field(default="", repr=False)
    timeout_s: float = 30.0
    # Called before each request. It returns the headers to send, under the keys "verify" and
    # "settle".
    create_headers: Callable[[], Mapping[str, Mapping[str, str]]] | None = None
    # A node of the chain, which is asked about payments that are in doubt.
    rpc: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        require_x402()


@dataclass(frozen=True)
class Settings:
    """A hub's settings. docs/settings.md describes each of them."""

    profile: Profile = Profile.LOCAL
    token: str = field(default="", repr=False)
    database: str = field(default="", repr=False)
    key_in_database: bool = True
    max_body: int = MAX_BODY
    quota_per_hour: int = 0
    public_requests_per_hour: int = 30
    publish_store: bool = False
    retention_s: float = 0.0
    allowed_hosts: tuple[str, ...] = ()
    allowed_users: tuple[str, ...] = ()
    trusted_proxies: tuple[Network, ...] = ()
    gateway_url: str = ""
    push_origins: tuple[str, ...] = ()
    tls_cert: str = ""
    tls_key: str = ""
    agents_file: str = ""
    plugins: tuple[str, ...] = ()
    plugin_timeout_s: float = 2.0
    anchors: Mapping[str, str] = field(default_factory=dict, repr=False)
    anchor_every_s: float = 600.0
    arweave_wallet: str = ""
    arweave_max_fee: float = 0.01
    embeddings: str = ""
    rates: Mapping[str, float] = field(default_factory=lambda: DEFAULT_RATES)
    measured_token_rate: float = MEASURED_TOKEN_RATE
    x402: X402 | None = None

    @classmethod
    def from_env(cls, env: Env = os.environ) -> Self:
        managed, public = flag(env, "SOMA_MANAGED"), flag(env, "SOMA_PUBLIC")
        if managed and public:
            raise invalid("setting", "SOMA_MANAGED and SOMA_PUBLIC are both set; choose one")
        if bool(text(env, "SOMA_TLS_CERT")) != bool(text(env, "SOMA_TLS_KEY")):
            raise invalid("setting", "TLS needs both SOMA_TLS_CERT and SOMA_TLS_KEY")
        return cls(
            profile=Profile.MANAGED if managed else Profile.PUBLIC if public else Profile.LOCAL,
            token=text(env, "SOMA_TOKEN"),
            database=text(env, "SOMA_DATABASE"),
            key_in_database=not flag(env, "SOMA_KEY_IN_HOME_ONLY"),
            max_body=count(env, "SOMA_MAX_BODY", cls.max_body, minimum=1),
            quota_per_hour=count(env, "SOMA_QUOTA_PER_HOUR", cls.quota_per_hour),
            public_requests_per_hour=count(
                env, "SOMA_PUBLIC_REQUESTS_PER_HOUR", cls.public_requests_per_hour, minimum=1
            ),
            publish_store=flag(env, "SOMA_PUBLISH_STORE"),
            retention_s=duration("SOMA_RETENTION", text(env, "SOMA_RETENTION") or "0s"),
            allowed_hosts=words(env, "SOMA_ALLOWED_HOSTS"),
            allowed_users=words(env, "SOMA_ALLOWED_USERS"),
            trusted_proxies=_networks(env, "SOMA_TRUSTED_PROXIES"),
            gateway_url=_base_url(env, "SOMA_GATEWAY_URL"),
            push_origins=_origins(env, "SOMA_PUSH_ORIGINS"),
            tls_cert=text(env, "SOMA_TLS_CERT"),
            tls_key=text(env, "SOMA_TLS_KEY"),
            agents_file=text(env, "SOMA_AGENTS"),
            plugins=words(env, "SOMA_PLUGINS"),
            plugin_timeout_s=number(env, "SOMA_PLUGIN_TIMEOUT_S", cls.plugin_timeout_s),
            anchors={kind: url for kind in ANCHOR_SCHEMES if (url := _anchor(env, kind))},
            anchor_every_s=number(env, "SOMA_ANCHOR_EVERY_S", cls.anchor_every_s),
            arweave_wallet=text(env, "SOMA_ARWEAVE_WALLET"),
            arweave_max_fee=number(env, "SOMA_ARWEAVE_MAX_FEE", cls.arweave_max_fee),
            embeddings=_model(env, "SOMA_EMBEDDINGS"),
            x402=_x402(env),
            measured_token_rate=number(env, "SOMA_RATE_TOKENS", MEASURED_TOKEN_RATE),
            rates={
                resource: number(env, f"SOMA_RATE_{resource.upper()}", rate)
                for resource, rate in DEFAULT_RATES.items()
            },
        )


def _bad(env: Env, name: str, wanted: str) -> Refusal:
    return invalid("setting", f"{name} is {quoted(env[name])}, and must be {wanted}")


def text(env: Env, name: str) -> str:
    return env.get(name, "").strip()


def words(env: Env, name: str) -> tuple[str, ...]:
    return tuple(text(env, name).replace(",", " ").split())


def flag(env: Env, name: str) -> bool:
    value = text(env, name).lower()
    if value not in ("", "0", "false", "no", "off", "1", "true", "yes", "on"):
        raise _bad(env, name, "1 or 0")
    return value in ("1", "true", "yes", "on")


def count(env: Env, name: str, default: int, minimum: int = 0) -> int:
    value = text(env, name) or str(default)
    if not value.isdecimal() or not minimum <= int(value) <= 2**30:
        raise _bad(env, name, f"a whole number from {minimum} to {2**30:,}")
    return int(value)


def number(env: Env, name: str, default: float) -> float:
    try:
        value = float(text(env, name) or default)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1e9:
        raise _bad(env, name, "a number from 0 to 1e9")
    return value


def duration(name: str, value: str) -> float:
    """Parses a duration into seconds.

    The unit is required: a retention of `30`, meant as days, would otherwise erase a month's work.
    """
    if value.strip() == "0":
        return 0.0
    parts = re.findall(_DURATION_PART, value) if _DURATION.fullmatch(value.strip()) else []
    seconds = sum(float(number) * _UNITS_S[unit] for number, unit in parts)
    if not parts or seconds > MAX_TTL_S:
        wanted = "a number and s, m (minutes), h, d or w, such as 90d or 1h30m, up to 30 years"
        raise invalid("setting", f"{name} is {quoted(value)}, and must be {wanted}")
    return seconds


def _model(env: Env, name: str) -> str:
    """Returns the model's name or folder.

    A true flag means the default model, and a false one "".
    """
    try:
        return DEFAULT_MODEL if flag(env, name) else ""
    except Refusal:
        return text(env, name)


def _anchor(env: Env, kind: str) -> str:
    name, scheme = f"SOMA_ANCHOR_{kind.upper()}", ANCHOR_SCHEMES[kind]
    url = text(env, name)
    if url and not re.fullmatch(rf"{scheme}s?://\S+", url):
        wanted = f"an address that starts with {scheme}:// or {scheme}s://"
        raise invalid("setting", f"{name} is {quoted(urls.shown(url))}, and must be {wanted}")
    try:
        if url:
            urls.Endpoint.parse(url)
    except ValueError as error:
        raise invalid("setting", f"{name}: {error}") from None
    return url


def _networks(env: Env, name: str) -> tuple[Network, ...]:
    try:
        return tuple(ipaddress.ip_network(word, strict=False) for word in words(env, name))
    except ValueError:
        raise _bad(env, name, "a list of IP addresses or networks") from None


def _base_url(env: Env, name: str) -> str:
    url = text(env, name)
    if url and not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
        wanted = "an http or https URL with no password and no query"
        raise invalid("setting", f"{name} is {quoted(urls.shown(url))}, and must be {wanted}")
    return url.rstrip("/")


def _origins(env: Env, name: str) -> tuple[str, ...]:
    origins = tuple(word.lower().removesuffix("/") for word in words(env, name))
    for origin in origins:
        if not re.fullmatch(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:([0-9]{1,5}|\*))?", origin):
            wanted = "origins with no path, such as https://example.com or http://localhost:*"
            raise invalid("setting", f"{name} has {quoted(urls.shown(origin))}; it takes {wanted}")
    return origins


def _matching(env: Env, name: str, form: str, wanted: str) -> str:
    if not re.fullmatch(form, text(env, name)):
        raise invalid("setting", f"x402 payments need {name} to be {wanted}")
    return text(env, name)


def _function(env: Env, name: str) -> Callable[[], Any] | None:
    if not text(env, name):
        return None
    # The value is never quoted, since it may be a header that was put there by mistake.
    wanted = f"x402 payments need {name} to name a function, as MODULE:FUNCTION"
    try:
        found: Callable[[], Any] = pkgutil.resolve_name(text(env, name))
    except Exception as error:
        raise invalid("setting", f"{wanted}; loading it raised {type(error).__name__}") from None
    if not callable(found):
        raise invalid("setting", wanted)
    return found


def _x402(env: Env) -> X402 | None:
    if not any(name.startswith("SOMA_X402_") and text(env, name) for name in env):
        return None
    require_x402()
    user = r"([\w.~%!$&'()*+,;=:-]+@)?"
    loopback = rf"http://{user}(localhost|127\.0\.0\.1|\[::1\])"
    form = rf"(https://{user}[a-zA-Z0-9.-]+|{loopback})(:[0-9]{{1,5}})?(/[!-~]*)?"
    url = _matching(env, "SOMA_X402_FACILITATOR", form, "an https URL, or http on loopback")
    network = _matching(env, "SOMA_X402_NETWORK", "eip155:[0-9]+", "a chain, such as eip155:8453")
    asset = None if text(env, "SOMA_X402_ASSET") else usdc_on(network)
    asset = asset or Asset(
        network,
        _matching(env, "SOMA_X402_ASSET", ADDRESS.pattern, f"a token's address on {network}"),
        _matching(env, "SOMA_X402_ASSET_NAME", ".+", "the name in the token's EIP-712 domain"),
        _matching(env, "SOMA_X402_ASSET_VERSION", ".+", "the version in that domain"),
        int(_matching(env, "SOMA_X402_ASSET_DECIMALS", "[12]?[0-9]", "its number of decimals")),
    )
    token = _matching(env, "SOMA_X402_TOKEN", "[!-~]*", "a bearer token, in ASCII")
    if token and "@" in url.split("/")[2]:
        raise invalid("setting", "give the facilitator a password or SOMA_X402_TOKEN, not both")
    return X402(
        url,
        asset,
        token,
        count(env, "SOMA_X402_TIMEOUT_S", int(X402.timeout_s), minimum=1),
        _function(env, "SOMA_X402_HEADERS"),
        _matching(env, "SOMA_X402_RPC", f"({form})?", "an https URL, or http on loopback"),
    )
