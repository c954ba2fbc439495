"""Finds the hub that a command should talk to."""

import json
import os
from contextlib import closing, suppress

import click

import soma_client
from soma.refusal import invalid
from soma.signing import Key
from soma_client.home import Home
from soma_client.links.base import Address

TIMEOUT_S = 10.0
PROBE_S = 2.0


def running_hub(home: Home) -> dict[str, str] | None:
    """Returns the addresses of the hub that runs on this home, or None.

    The hub is probed, since a hub that was killed leaves its address file behind.
    """
    if not home.address.exists():
        return None
    # Imported here, since a command that opens the store itself does not need them.
    import http.client

    from soma_client.links.http import prove
    from soma_client.links.listing import Challenge, listing_path

    try:
        advertised: dict[str, str] = json.loads(home.address.read_bytes())
        if advertised.get("folder") not in (None, home.folder_id()):
            return None  # this is a copy, and the hub runs on the original
        address = Address.parse(advertised["url"])
        if address.secure:  # The hub's certificate is for its public name.
            return None
        listing = listing_path(home, address)
        challenge = Challenge(listing, address) if listing.exists() else None
        authority = challenge.authority if challenge else address.authority
        with closing(http.client.HTTPConnection(authority, timeout=PROBE_S)) as probe:
            probe.connect()
            if challenge:
                # A hub that is paused or busy is waited for, and proves itself to the link.
                with suppress(TimeoutError):
                    prove(probe, challenge)
                return advertised
    except (OSError, ValueError, http.client.HTTPException):
        return None
    if not home.address.exists():  # The hub has just stopped.
        return None
    raise OSError(
        f"what listens at {advertised['url']} cannot prove that it is the hub of {home.path};"
        f" restart that hub with this release, or delete {home.address} if it is not running"
    )


def _require_proof(home: Home, url: str) -> None:
    """Makes this command and its children accept only the home's hub, even if it then stops."""
    from soma_client.links.listing import REQUIRED, listing_path

    before = os.environ.get(REQUIRED)
    os.environ[REQUIRED] = str(listing_path(home, Address.parse(url)))
    click.get_current_context().call_on_close(
        lambda: os.environ.update({REQUIRED: before}) if before else os.environ.pop(REQUIRED, None)
    )


def require_no_hub(home: Home) -> None:
    if running := running_hub(home):
        raise OSError(f"a hub runs on {home.path}, at {running['url']}; stop it first")


def home_to_work_on() -> Home:
    """Returns the home for a command that works on one directly.

    Refuses if SOMA_URL names another hub, which the user may think that the command acts on.
    """
    home, url = Home(), os.environ.get("SOMA_URL")
    if url and not (os.environ.get("SOMA_HOME") or os.environ.get("SOMA_DATABASE")):
        running = running_hub(home)
        if not (running and _is_among(url, running, home)):
            detail = "this command works on a home, and cannot reach the hub at SOMA_URL"
            raise invalid("setting", f"{detail}; run it beside that hub, with its SOMA_HOME")
    return home


def _is_among(url: str, hub: dict[str, str], home: Home) -> bool:
    from soma_client.links.listing import listing_path

    asked, *own = (Address.parse(each) for each in (url, hub["url"], hub["grpc"]))
    return not asked.secure and listing_path(home, asked) in [listing_path(home, a) for a in own]


def find_hub() -> tuple[str | None, str | None]:
    """Returns the hub's address (None to open the store directly), and the token to use.

    The home's operator token goes only to the hub that runs on that home, and only where
    `SOMA_TOKEN` is not set at all.
    """
    home, url = Home(), os.environ.get("SOMA_URL") or None
    token = os.environ["SOMA_TOKEN"].strip() if "SOMA_TOKEN" in os.environ else None
    running = None if url and token is not None else running_hub(home)
    if running and (url is None or _is_among(url, running, home)):
        if not url and (database := os.environ.get("SOMA_DATABASE", "").strip()):
            from soma_server import binding

            binding.store_url(home, database)  # This refuses another store than the hub's.
        if token is None and running["profile"] == "local":
            token = home.operator_token()
        _require_proof(home, url or running["url"])
        return url or running["url"], token
    return url, token


def hub_for_commands() -> tuple[str, str | None]:
    """Returns a hub's address and token, starting a private hub if none runs.

    Other programs need an address, since one that opened the store would be the operator.
    """
    url, token = find_hub()
    if url:
        return url, token
    from soma_server.transports.embedded import own_settings
    from soma_server.transports.private_hub import private_hub

    home, settings = Home(), own_settings()
    url = click.get_current_context().with_resource(private_hub(home, settings))
    return url, home.operator_token() if token is None else token


def own_key(agent: str | None) -> Key | None:
    """Returns the key that `soma keygen --agent` made for an agent, if it did."""
    return Home().existing_key(agent) if agent else None


def hub_key() -> str | None:
    return os.environ.get("SOMA_HUB_KEY", "").strip() or None


def held_claim() -> list[str] | None:
    """Returns the id, lease token and agent of the claim that `soma work` runs this command for."""
    held = [os.environ.get(name, "") for name in ("SOMA_ENVELOPE_ID", "SOMA_LEASE", "SOMA_AGENT")]
    return held if all(held) else None


def open_existing_hub() -> soma_client.Client:
    """Opens the hub only if it exists, so that a mistyped home is not verified as an empty one."""
    if not find_hub()[0]:
        from soma_server.service.engine.startup.home_store import existing_url
        from soma_server.settings import Settings

        existing_url(Home(), Settings.from_env().database)
    return open_hub()


def open_hub(
    agent: str | None = None, key: Key | None = None, at: tuple[str, str | None] | None = None
) -> soma_client.Client:
    """Returns a client that closes with the command. With an agent's key, it acts as that agent."""
    url, token = at or find_hub()
    key = key or own_key(agent)
    if url:
        client = soma_client.connect(
            url, agent=agent, key=key, token=token, hub_key=hub_key(), timeout=TIMEOUT_S
        )
    else:
        from soma_server.transports.embedded import Hub

        client = Hub(agent=agent, key=key, token=token, gateway=False)
    click.get_current_context().with_resource(client)
    held = held_claim()
    # Under a claim, calls wait out any outage. A command that gave up on the hub would fail its
    # attempt, and its work would run again.
    return client.holding(*held).patient() if held else client
