"""Every transport onto a served hub, each behind the methods of the blocking client."""

import importlib
import inspect
import json
from pathlib import PurePosixPath

import grpc
from click.testing import CliRunner

import soma_client
from soma import Refusal
from soma.wire.mapping import from_json, rules, to_json
from soma.wire.rpc import SERVICES
from soma_client import aio
from soma_client.api import Api
from soma_client.links.streams import refusal_in
from soma_server.cli import main
from tests.support.served import on_loop


def run_cli(*arguments, input=None, env=None):
    """Runs a command in this process. What would print a traceback is raised."""
    arguments = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, arguments, input=input, env=env, catch_exceptions=False)


class AsyncioTransport:
    """The asyncio client, each call awaited on the background loop."""

    def __init__(self, address, **options):
        self._client = aio.connect(address, **options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def __getattr__(self, name):
        def call(*arguments, **options):
            work = getattr(self._client, name)(*arguments, **options)
            if inspect.isasyncgen(work):
                return iter(lambda: on_loop(anext(work, None)), None)
            return on_loop(work)

        return call


class OneByOneLink:
    async def call_many(self, calls):
        return [await self.call(rpc, request) for rpc, request in calls]

    async def close(self):
        pass


class StubLink(OneByOneLink):
    """Plain unary calls through the generated stubs."""

    def __init__(self, address):
        self._channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        self._stubs = {}
        for service in SERVICES:
            module = importlib.import_module(
                f"soma.v1.{PurePosixPath(service.file.name).stem}_pb2_grpc"
            )
            self._stubs[service.full_name] = getattr(module, f"{service.name}Stub")(self._channel)

    async def call(self, rpc, request):
        _, service, method = rpc.grpc_path.split("/")
        metadata = [("authorization", f"Bearer {self.token}")] if self.token else []
        try:
            return getattr(self._stubs[service], method)(request, metadata=metadata)
        except grpc.RpcError as error:
            if refusal := refusal_in(error):
                return refusal
            raise

    async def close(self):
        self._channel.close()


class CliLink(OneByOneLink):
    """Runs an RPC as the command of its name, with the members as its parameters of theirs.

    For one thread at a time, since a command takes over the process's standard streams.
    """

    def __init__(self, url):
        self._url = url

    @property
    def _env(self):
        return {"SOMA_URL": self._url, "SOMA_TOKEN": self.token}

    async def call(self, rpc, request):
        members = {name: value for name, value in to_json(request).items() if value != ""}
        if rpc.name == "complete" and request.HasField("result"):
            members["result"] = json.loads(request.result)
        if rpc.waits and not request.wait_s:
            del members["wait_s"]
        if rpc.name in ("send", "verify"):
            paying = ["--payment", json.dumps(members["payment"])] if "payment" in members else []
            return self._run(rpc, [rpc.name, "-", *paying], json.dumps(members["envelope"]))
        if rpc.name == "get" and "wait_s" in members:
            run_cli("wait", request.id, "--timeout", members.pop("wait_s"), env=self._env)
        name = {"get": "show", "list_inbox": "inbox"}.get(rpc.name, rpc.name)
        return self._run(rpc, [name, *_command_line(name, rpc, members)])

    def _run(self, rpc, arguments, input=None):
        ran = run_cli("--json", *arguments, input=input, env=self._env)
        assert ran.stdout, ran.stderr
        reply = json.loads(ran.stdout)
        assert (ran.exit_code == 0) == reply["ok"], ran.output
        if "rule" in reply:
            return Refusal.from_dict(reply)
        return from_json(rpc.response, reply, reply=True)


def _command_line(command, rpc, members):
    parameters = {each.name: each for each in main.get_command(None, command).params}
    options, arguments = [], []
    for name, value in members.items():
        is_json = rules(rpc.request.DESCRIPTOR.fields_by_name[name]).json_text
        if not is_json and (value is False or value == []):
            continue
        assert name in parameters, f"`soma {command}` has no parameter for {name}"
        parameter = parameters[name]
        if parameter.param_type_name == "argument":
            arguments.append(value)
        elif parameter.is_flag:
            options.append(parameter.opts[0])
        elif is_json and name != "progress":  # --progress takes only words
            options += [parameter.opts[0], json.dumps(value)]
        else:
            for item in value if parameter.multiple else [value]:
                options += [parameter.opts[0], json.dumps(item) if type(item) is dict else item]
    return [*options, "--", *arguments]


# Each makes a client of a `ServedHub`.
TRANSPORTS = {
    # Without a scheme, a client moves from gRPC to the socket that a hub on this machine offers.
    "socket": lambda served, **options: soma_client.connect(served.grpc, **options),
    "grpc": lambda served, **options: soma_client.connect(f"grpc://{served.grpc}", **options),
    "aio": lambda served, **options: AsyncioTransport(served.grpc, **options),
    "stubs": lambda served, **options: soma_client.Client(Api(StubLink(served.grpc), **options)),
    "http": lambda served, **options: soma_client.connect(served.url, **options),
    "cli": lambda served, **options: soma_client.Client(Api(CliLink(served.url), **options)),
}
