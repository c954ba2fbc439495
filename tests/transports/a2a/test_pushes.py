"""Push notifications."""

import httpx
import pytest

import soma_client
from soma.v1 import webhooks_pb2
from soma_server.service.webhooks import pushes
from soma_server.settings import Settings
from tests.support import eventually, refused
from tests.support.a2a import WAYS, a2a, message
from tests.support.receivers import Receiver

# isort: split
from a2a.utils import errors
from google.protobuf.json_format import ParseDict


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def settings(receiver):
    return Settings.from_env({"SOMA_PUSH_ORIGINS": f"{receiver.url}/", "SOMA_TOKEN": "t"})


def configs(client, id):
    request = a2a.ListTaskPushNotificationConfigsRequest(task_id=id)
    return client.call("list_task_push_notification_configs", request).configs


def add(client, id, url, **members):
    config = a2a.TaskPushNotificationConfig(task_id=id, url=url, **members)
    return client.call("create_task_push_notification_config", config)


@pytest.mark.parametrize("version", ["1.0", "0.3"])
def test_a_question_and_the_end_are_posted_with_the_clients_credentials(
    served, client, hub, receiver, version
):
    request = message(context_id="talk")
    config = request.configuration.task_push_notification_config
    config.url, config.token = f"{receiver.url}/hook", "echo"
    config.authentication.scheme, config.authentication.credentials = "Bearer", "secret"
    id = client.send(request).id
    hub.claim(id)
    hub.ask(id, "Sure?")
    pushes.tell_changes.round(served.engine)
    client.send(message("yes", task_id=id))
    hub.complete(id, "private")
    pushes.tell_changes.round(served.engine)

    def states():
        if version == "0.3":
            return [each["status"]["state"] for each in receiver.taken() if each["id"] == id]
        updates = [ParseDict(e, a2a.StreamResponse()).status_update for e in receiver.taken()]
        assert all((each.task_id, each.context_id) == (id, "talk") for each in updates)
        names = (a2a.TaskState.Name(each.status.state) for each in updates)
        return [name[11:].lower().replace("_", "-") for name in names]

    eventually(lambda: "completed" in states())
    assert [each for each in states() if each != "working"] == ["input-required", "completed"]
    heard = receiver.heard[-1]
    assert (heard.path, heard.headers["authorization"]) == ("/hook", "Bearer secret")
    assert heard.headers["x-a2a-notification-token"] == "echo"
    assert not configs(client, id)[0].authentication.credentials


@pytest.mark.parametrize("version", WAYS)
def test_configs_are_added_once_read_and_deleted(client, receiver):
    id = client.send().id
    made = add(client, id, receiver.url)
    assert add(client, id, receiver.url) == made
    named = {"task_id": id, "id": made.id}
    get = ("get_task_push_notification_config", a2a.GetTaskPushNotificationConfigRequest(**named))
    assert [client.call(*get)] == list(configs(client, id)) == [made]
    for _ in range(2):
        deletion = a2a.DeleteTaskPushNotificationConfigRequest(**named)
        client.call("delete_task_push_notification_config", deletion)
    with pytest.raises(errors.TaskNotFoundError):
        client.call(*get)


def test_a_caller_with_no_token_is_not_shown_a_pushs_secrets(served, client, receiver):
    id, url = client.send().id, f"{receiver.url}/hook?key=secret"
    made = add(client, id, url, token="echo")
    assert (made.url, made.token) == (url, "echo")
    [listed] = configs(client, id)
    assert (listed.id, listed.url, listed.token) == (made.id, f"{receiver.url}/…", "")
    as_operator = {"Authorization": "Bearer t"}
    reply = httpx.get(f"{served.url}/v1/pushes?id={id}", headers=as_operator, trust_env=False)
    assert [(each["url"], each["token"]) for each in reply.json()["pushes"]] == [(url, "echo")]


def test_a_url_at_another_origin_is_refused_before_anything_is_sent(served, client, hub, receiver):
    request = message()
    for url in (served.url, receiver.url.replace("//", "//user@"), f"{receiver.url}/\r\nX: y"):
        request.configuration.task_push_notification_config.url = url
        with pytest.raises(errors.InvalidParamsError, match=r"SOMA_PUSH_ORIGINS|printable"):
            client.send(request)
    assert hub.stats().envelopes == 0
    pushes.check(served.engine.node, webhooks_pb2.Push(url=f"{receiver.url}?a=b"))
    with refused(400, "setting"):
        Settings.from_env({"SOMA_PUSH_ORIGINS": f"{receiver.url}/path"})


def test_pruning_erases_a_push_and_what_it_has_not_delivered(served, client, hub, receiver, clock):
    receiver.answer = lambda body: 503
    id = client.send().id
    add(client, id, receiver.url, token="secret")
    hub.complete(id)
    pushes.tell_changes.round(served.engine)
    eventually(lambda: receiver.heard)
    clock.advance(7200)
    with soma_client.connect(served.grpc, token="t") as operator:
        operator.prune(3600)
    with served.engine.node.store.read() as tx:
        for table in ("pushes", "deliveries", "receivers"):
            assert not tx.sql.rows(f"SELECT 1 FROM {table}")
