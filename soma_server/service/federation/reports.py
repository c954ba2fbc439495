"""Reports: how the hub that executes an envelope tells its home where it stands."""

from soma import limits
from soma.accounting import receipts
from soma.refusal import Code, Refusal, invalid, quoted, too_large
from soma.v1 import federation_pb2 as pb
from soma.wire import jsontext
from soma.wire.mapping import to_json
from soma.work import leases
from soma.work.lifecycle import State
from soma.work.record import Event, Record
from soma_server.service.budgets.reputation import Receipts, read_receipt
from soma_server.service.engine import results, views
from soma_server.service.engine.batch import Batch
from soma_server.service.engine.directory import ancestors
from soma_server.service.federation import arrivals, crossings, departures, remote_payments
from soma_server.store.peers import Kind, Pin

_ENDED = {views.STATUS_NUMBERS[state]: state for state in departures.ENDINGS}


def after_moves(batch: Batch, record: Record, events: list[Event]) -> None:
    if "@" in record.sender:
        if record.closed or events[-1].move == "payment":
            crossings.post(batch, record, Kind.REPORT)
    elif record.parent_id and record.closed:
        *_, root = record, *ancestors(batch, record)
        if root.inbound and root.closed:
            crossings.post(batch, root, Kind.REPORT)


def report_on(batch: Batch, record: Record, obstacle: str = "") -> pb.PeerReport:
    """Builds the report for an envelope's home.

    An `obstacle` says why the result cannot be sent, and the report then leaves the result out.
    """
    report = pb.PeerReport(id=record.id, envelope_hash=record.digest)
    ledger = record.ledger
    if ledger and ledger.fixed_price:
        arrivals.fill_bill(report, batch, record)
    if not (record.concluded or record.forfeited):
        return report
    report.status = views.STATUS_NUMBERS[record.status]
    if ledger:
        report.spent, report.calls, report.more = ledger.spent, ledger.calls, ledger.may_spend_more
        report.corrections = ledger.corrections
    if ledger and record.forfeited:
        report.status, report.reason = views.STATUS_NUMBERS[State.CANCELLED], report.payment.reason
        report.spent -= ledger.price
        return report
    if record.status is not State.DONE:
        batch.flush()
        report.reason = views.why_closed(record, batch.tx.history.moves_of(record.seq))[
            : limits.MAX_REASON
        ]
        return report
    if record.pruned or obstacle:
        cause = "was pruned" if record.pruned else f"could not cross: {obstacle}"
        report.status, report.result_lost = views.STATUS_NUMBERS[State.FAILED], True
        report.reason = f"it was done at its peer, but the result {cause}"[: limits.MAX_REASON]
        return report
    result = results.released(record)
    assert result  # it is done and has concluded
    if result.text is not None:
        report.result = result.text
    if receipt := batch.part(Receipts).of(result):
        report.receipt.CopyFrom(receipt)
    report.artifacts.extend(batch.tx.peers.artifacts_of(record.seq, returned=True))
    return report


def take(batch: Batch, pin: Pin, report: pb.PeerReport) -> list[str]:
    """Applies a report at the envelope's home, or returns the artifacts to be uploaded first."""
    record = batch.find(report.id)
    if not (record and record.dispatched and crossings.is_shared_with(pin, record)) or (
        record.digest != report.envelope_hash
    ):
        raise Refusal(Code.NOT_FOUND, "id", f"no envelope {quoted(report.id)} was sent to that hub")
    _check(batch, report)
    state = _ENDED.get(report.status)
    if state and record.ledger:
        if report.corrections < record.ledger.corrections:
            return []  # A later report has overtaken it.
        departures.correct(batch, record, report.spent, report.corrections)
    if record.closed:
        if state and record.ledger and record.ledger.open and not report.more:
            departures.hold_open(batch, record, -1)
            done = record.status is State.DONE
            paid = report.result_lost
            departures.charge(batch, record, report.spent, report.calls, done=done, paid=paid)
        elif state and (ledger := record.ledger) and not record.pruned:
            # A worker there can report its usage after the work has ended.
            spent = min(report.spent, ledger.limit or 0)
            departures.charge(batch, record, spent, ledger.calls, done=False)
        return []
    refs = list(dict.fromkeys(report.artifacts)) if state is State.DONE else []
    if missing := arrivals.not_yet_sent(batch, pin, refs):
        return missing
    if report.HasField("payment"):
        remote_payments.mirror(batch, record, report)
    if state:
        _end(batch, record, report, state)
    if refs:
        batch.tx.artifacts.link(record.seq, refs, returned=True)
        batch.tx.artifacts.add_reader(refs, record.sender)
    return []


def _check(batch: Batch, report: pb.PeerReport) -> None:
    if report.HasField("status") and report.status not in _ENDED:
        raise invalid("type", f"status cannot be {report.status}, which ends no envelope")
    if report.spent < 0 or report.calls < 0:
        raise invalid("range", "spent and calls cannot be below zero")
    limits.short("reason", report.reason, limits.MAX_REASON)
    remote_payments.check_report(report)
    if report.HasField("result"):
        if len(report.result.encode()) > batch.node.settings.max_body:
            raise too_large("the result", batch.node.settings.max_body)
        jsontext.parse(report.result, "result")


def _end(batch: Batch, record: Record, report: pb.PeerReport, state: State) -> None:
    done = state is State.DONE
    if report.more:
        departures.hold_open(batch, record, 1)
    # While more may happen there, the calls that were set aside for it stay so.
    calls = (
        max(report.calls, record.ledger.calls) if report.more and record.ledger else report.calls
    )
    departures.charge(batch, record, report.spent, calls, done=done, paid=report.result_lost)
    result = report.result if done and report.HasField("result") else None
    has_receipt = done and report.HasField("receipt") and _fits(record, report, result)
    record.move(departures.ENDINGS[state], record.recipient, "" if done else report.reason)
    record.result = result
    if has_receipt:
        batch.part(Receipts).add(record, report.receipt, to_json(report.receipt), counted=False)
    batch.save(record)
    if report.more and leases.is_cancel_requested(record):
        # Closing emptied its outbox, but the open work below it must still be cancelled.
        crossings.post(batch, record, Kind.CANCELLATION)


def _fits(record: Record, report: pb.PeerReport, result: str | None) -> bool:
    """Whether the receipt is for this work. One that is not costs the sender no result."""
    try:
        given = read_receipt(report.receipt)
        agent, digest = record.recipient.partition("@")[0], f"sha256:{record.digest.hex()}"
        used, salt = to_json(report.receipt.usage), given.get(receipts.SALT)
        wanted = receipts.statement(agent, digest, result, used, salt)
        if all(given[member] == value for member, value in wanted.items()):
            return True
    except Refusal:
        pass
    record.note("receipt", record.recipient, "its receipt is not for this work, and is not kept")
    return False
