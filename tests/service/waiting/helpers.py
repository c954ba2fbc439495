"""A parent that `worker` holds, and its children for `helper`."""

from tests.support import job

DAY = 86_400


def claimed(hub, **members):
    id = hub.send(job(**members)).id
    hub.claim(id, "worker")
    return id


def child_of(parent, **members):
    return job(**{"sender": "worker", "to": "helper", "parent_id": parent} | members)


def delegate(hub, parent, key=None, **members):
    return hub.send(child_of(parent, **members), child_key=key).id


def give_up(hub, id, reason="no luck"):
    hub.claim(id, "helper")
    hub.fail(id, reason, final=True)


def status(hub, id):
    return hub.get(id).envelope.status
