"""No code reads a result, or what would give one away, except through `results.released`."""

import ast

from tests.support import ROOT

SERVER = ROOT / "soma_server"
GUARDED = {"result", "output", "withheld", "returned_with"}
# These hold what a caller or a peer has sent, and not what the hub has stored.
INCOMING = {"request", "report"}
ALLOWED = {
    "service/engine/results.py": GUARDED,
    # They hash it for a commitment, which shows nothing.
    "service/engine/sealing.py": {"result"},
    "service/history/audit.py": {"result", "output"},
    # An event's `output` also holds progress and questions, which are never withheld. Partial
    # output goes through the accessor, and `tests/service/waiting` checks that.
    "service/waiting/events.py": {"output"},
    "service/federation/forwarding.py": {"output"},
    # It releases the artifacts.
    "service/payments/settlement.py": {"returned_with"},
}


def guarded_reads(source):
    return {
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Load)
        and node.attr in GUARDED
        and ast.unparse(node.value).rpartition(".")[2] not in INCOMING
    }


def handles_records(name, source):
    """Outside the service, code gets a record only from a batch or a snapshot."""
    sources = ("service.engine.batch", "service.engine.snapshot", "soma.work.record")
    imports_one = any(module in source for module in sources)
    return name.startswith("service/") or (imports_one and not name.startswith("store/"))


def test_only_the_accessor_reads_a_stored_result():
    found = {}
    for path in SERVER.rglob("*.py"):
        name, source = path.relative_to(SERVER).as_posix(), path.read_text("utf-8")
        if handles_records(name, source) and (reads := guarded_reads(source)):
            found[name] = reads
    assert found == ALLOWED, "use results.released(record)"


def test_the_check_sees_a_read_that_skips_the_accessor():
    assert guarded_reads("reply.result = batch.record(id).result") == {"result"}
    assert guarded_reads("record.result = call.request.result") == set()
