"""Servers on loopback that take webhooks and spans."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from standardwebhooks import Webhook


class Heard(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int


class Receiver:
    """Answers each POST with the status that `answer` gives for its body."""

    def __init__(self):
        self.heard = heard = []
        self.answer = lambda body: 200
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status = receiver.answer(body)
                headers = {name.lower(): value for name, value in self.headers.items()}
                heard.append(Heard(self.path, headers, body, status))
                self.send_response(status)
                self.send_header("content-length", "0")
                self.send_header("location", "/elsewhere")
                self.end_headers()

            def log_message(self, *parts):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # A hub that is killed hangs up.
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def taken(self, secret=None):
        """The messages that it accepted. With a secret, each one's signature must verify."""
        accepted = [each for each in self.heard if each.status == 200]
        if secret:
            return [Webhook(secret).verify(each.body, each.headers) for each in accepted]
        return [json.loads(each.body) for each in accepted]


class Span(NamedTuple):
    name: str
    trace: str
    id: str
    parent: str
    attributes: dict
    duration_s: float
    failed: bool
    service: str


def _values(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}


class Collector(Receiver):
    """Takes OTLP over HTTP at `url` and over gRPC at `grpc_url`, with OpenTelemetry's own stubs."""

    def __enter__(self):
        self._grpc = grpc.server(ThreadPoolExecutor(2))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(self, self._grpc)
        self.grpc_url = f"http://127.0.0.1:{self._grpc.add_insecure_port('127.0.0.1:0')}"
        self._grpc.start()
        return super().__enter__()

    def __exit__(self, *error):
        self._grpc.stop(None)
        super().__exit__(*error)

    def Export(self, request, context):
        metadata = dict(context.invocation_metadata())
        self.heard.append(Heard("grpc", metadata, request.SerializeToString(), 200))
        return trace_service_pb2.ExportTraceServiceResponse()

    @property
    def spans(self):
        read = trace_service_pb2.ExportTraceServiceRequest.FromString
        return [
            Span(
                span.name,
                span.trace_id.hex(),
                span.span_id.hex(),
                span.parent_span_id.hex(),
                _values(span.attributes),
                round((span.end_time_unix_nano - span.start_time_unix_nano) / 1e9, 3),
                span.status.code == span.status.STATUS_CODE_ERROR,
                _values(group.resource.attributes)["service.name"],
            )
            for heard in self.heard
            if heard.status == 200
            for group in read(heard.body).resource_spans
            for scope in group.scope_spans
            for span in scope.spans
        ]

    def outline(self, parent=""):
        """The tree below a span, as sorted pairs of a name and its own outline."""
        return sorted((s.name, self.outline(s.id)) for s in self.spans if s.parent == parent)
