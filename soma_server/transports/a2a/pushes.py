"""A2A's push notification configs as the hub's pushes."""

from a2a.types import TaskPushNotificationConfig
from a2a.utils import errors

from soma.v1 import webhooks_pb2 as pb
from soma_server.service.webhooks import pushes
from soma_server.transports.a2a.exchange import Exchange


def require_support(exchange: Exchange) -> None:
    if not exchange.dispatcher.settings.push_origins:
        detail = "this hub's operator has allowed no origin for pushes, in SOMA_PUSH_ORIGINS"
        raise errors.PushNotificationNotSupportedError(detail)


def checked(exchange: Exchange, config: TaskPushNotificationConfig) -> pb.Push:
    require_support(exchange)
    push = pb.Push(
        push_id=config.id,
        url=config.url,
        token=config.token,
        scheme=config.authentication.scheme,
        credentials=config.authentication.credentials,
        version="1.0" if exchange.version.startswith("1") else "0.3",
    )
    pushes.check(exchange.dispatcher.engine.node, push)
    return push


async def add(exchange: Exchange, task_id: str, push: pb.Push) -> TaskPushNotificationConfig:
    added = await exchange.call("set_push", pb.SetPushRequest(id=task_id, push=push))
    return _config(task_id, added.push)


async def of(exchange: Exchange, task_id: str) -> list[TaskPushNotificationConfig]:
    require_support(exchange)
    await exchange.get(task_id)
    listed = await exchange.call("list_pushes", pb.ListPushesRequest(id=task_id))
    return [_config(task_id, push) for push in listed.pushes]


async def remove(exchange: Exchange, task_id: str, id: str) -> None:
    require_support(exchange)
    await exchange.get(task_id)
    await exchange.call("remove_push", pb.RemovePushRequest(id=task_id, push_id=id))


def _config(task_id: str, push: pb.Push) -> TaskPushNotificationConfig:
    config = TaskPushNotificationConfig(
        id=push.push_id, task_id=task_id, url=push.url, token=push.token
    )
    if push.scheme:
        config.authentication.scheme = push.scheme
    return config
