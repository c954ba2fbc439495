"""The key that a hub signs with, and its operator's token, which all hubs on a store share."""

import logging
from base64 import b64encode

from soma.host.home import Home, new_token, write_once
from soma.refusal import invalid
from soma.signing import Key
from soma_server.settings import Settings
from soma_server.store import Identity, Store

log = logging.getLogger("soma")


def agree(home: Home, store: Store, settings: Settings) -> tuple[Key, str | None]:
    """The store's key, and its token if it keeps one. The first hub on a store decides both.

    A home that lacks either is given it, so that commands find there what the hub uses.
    """
    path = home.key_path()
    if store.remote and settings.key_in_database:
        own = home.key() if path.exists() else Key()
        token = home.operator_token() if home.token_path.exists() else new_token()
        shared = store.identity(Identity(own.public_key, own.seed, token))
    else:
        shared = store.identity(Identity(home.key().public_key, None, None))
    if shared.operator_token:
        write_once(home.token_path, f"{shared.operator_token}\n".encode())
    if shared.seed:
        write_once(path, b64encode(shared.seed) + b"\n")
    if path.exists() and home.key().public_key == shared.public_key:
        return home.key(), shared.operator_token
    if not shared.seed:
        detail = f"the hubs on this database sign with {shared.public_key}, which it does not hold"
        raise invalid("key", f"{detail}; copy hub.key from one of them to {path}")
    log.warning("%s is not the key of this database, whose own is used", path)
    return Key(shared.seed), shared.operator_token
