"""Keeps public nodes and private work in separate stores.

A public node shows anyone its store's agents, usage, receipts and counts.
"""

from soma.refusal import invalid
from soma_server.service.engine.node import Node
from soma_server.settings import Profile


def check_opening(node: Node) -> None:
    """An unused store becomes public when a public node opens it, and then takes no other."""
    public, store = node.settings.profile is Profile.PUBLIC, node.store
    with store.read() as tx:
        was_public = tx.publicity.is_public()
    if was_public and not public:
        detail = f"{store.name} belongs to a public node, which would show what is done in it"
        advice = "set SOMA_PUBLIC=1 to work on that node, or use another SOMA_HOME"
        raise invalid("setting", f"{detail}; {advice}")
    if public and not was_public:
        with store.write() as tx:
            if node.settings.publish_store or not tx.publicity.is_used():
                tx.publicity.make_public()


def check_serving(node: Node) -> None:
    with node.store.read() as tx:
        if node.settings.profile is not Profile.PUBLIC or tx.publicity.is_public():
            return
    detail = f"{node.store.name} is in use, and would show anyone its agents, usage and receipts"
    advice = "give the public node a new SOMA_HOME, or set SOMA_PUBLISH_STORE=1 to show them"
    raise invalid("setting", f"{detail}; {advice}")
