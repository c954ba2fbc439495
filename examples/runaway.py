"""An agent that delegates and spends without end, and the one budget that stops it."""

import tempfile

from soma import Envelope, Hub, Mandate, Refusal

AGENT = "eager"


def work(hub: Hub, id: str) -> None:
    """Pays for a search, then hands two follow-ups to more copies of itself."""
    try:
        hub.spend(id, 0.15, payee="search", calls=1)
        for angle in ("broader", "deeper"):
            hub.send(Envelope(goal="know everything", task=f"go {angle}", to=AGENT, parent_id=id))
    except Refusal as refusal:
        hub.fail(id, refusal.reason, final=True)
    else:
        hub.complete(id, "delegated")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Hub(home) as hub:
        root = Envelope(goal="know everything", task="start", to=AGENT, sender="lead")
        root.mandate = Mandate(max_cost_usd=1.00)
        hub.send(root)
        while claim := hub.claim(agent=AGENT):
            work(hub, claim.envelope.id)

        nodes = hub.tree(root.id).nodes
        for node in nodes:
            print(f"{'  ' * node.depth}{node.task}: {node.status}, ${node.budget.spent_usd:.2f}")
        stopped = next(node for node in nodes if node.status == "failed")
        print(f"stopped by: {hub.get(stopped.id).reason}")
        print(f"spent ${nodes[0].budget.spent_usd:.2f} of $1.00, over {len(nodes)} envelopes")


if __name__ == "__main__":
    main()
