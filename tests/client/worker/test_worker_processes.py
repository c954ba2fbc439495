"""Nothing that a command starts outlives its attempt, and a shutdown costs no attempt."""

import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import soma_client
from soma_client import aio
from soma_client.worker import Command, Worker, attempt, command
from tests.support import eventually, job, moves
from tests.support.helpers import PATIENCE_S
from tests.support.workers import WorkerProcess, is_gone, lines, working

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts orphans"),
    pytest.mark.slow,
]


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


@pytest.fixture
def pids(tmp_path):
    """A file of process ids. Any that a failing test leaves running are killed."""
    path = tmp_path / "pids"
    yield path
    for pid in path.read_text().split() if path.exists() else ():
        with suppress(psutil.Error):
            if (process := psutil.Process(int(pid))).cmdline() == ["sleep", "600"]:
                process.kill()


def escaping(pids):
    """Starts four jobs that a signal to the command's process group would miss."""
    stubborn = f"sh -c 'trap \"\" TERM; echo $$ >> {pids}; exec sleep 600'"
    return (
        f"cd /tmp && timeout 600 {stubborn} & setsid {stubborn} &"
        f" (setsid {stubborn} &); (env -i setsid {stubborn} >/dev/null 2>&1 &);"
        f" until [ $(cat {pids} | wc -l) = 4 ]; do sleep 0.02; done 2>/dev/null;"
    )


@pytest.mark.parametrize("ending", ["cancel", "time limit", "exit"])
def test_every_descendant_ends_with_the_attempt(served, hub, pids, monkeypatch, ending):
    monkeypatch.setattr(command, "GRACE_S", 0.1)
    line = escaping(pids) + ("exit 1" if ending == "exit" else "wait")
    with working(Command(line), served.grpc, timeout_s=2 if ending == "time limit" else None):
        id = hub.send(job(max_attempts=1)).id
        started = lines(pids, 4)
        if ending == "cancel":
            hub.cancel(id)
            eventually(lambda: all(map(is_gone, started)))
        hub.wait(id, PATIENCE_S)
        assert all(map(is_gone, started))  # before any other attempt could start


def test_every_descendant_and_the_private_files_go_when_the_worker_is_killed(
    served, hub, home, pids, tmp_path
):
    line = f"echo $SOMA_ENVELOPE_FILE > {tmp_path}/file; {escaping(pids)} wait"
    with WorkerProcess(home, "--exec", line, env={"SOMA_URL": served.grpc}) as worker:
        hub.send(job())
        lines(pids, 4)
        family = [each.pid for each in psutil.Process(worker.process.pid).children(recursive=True)]
        worker.process.kill()
        eventually(lambda: all(map(is_gone, [*lines(pids), *family])))
    assert not Path(lines(tmp_path / "file")[0]).parent.exists()


def test_a_command_whose_supervisor_is_killed_ends_too(served, hub, pids, monkeypatch):
    monkeypatch.setattr(attempt, "SIGNAL_SKEW_S", 0)
    with working(Command(f"sleep 600 & echo $! $PPID > {pids}; wait"), served.grpc):
        id = hub.send(job(max_attempts=1)).id
        sleeper, supervisor = lines(pids)[0].split()
        assert int(supervisor) != psutil.Process().pid
        psutil.Process(int(supervisor)).kill()
        assert "signal 9" in hub.wait(id, PATIENCE_S).reason
    eventually(lambda: is_gone(sleeper))


def test_a_shutdown_of_the_whole_service_uses_no_attempt(served, hub, home, pids):
    line = (
        "case $(cat) in *trapping*) trap 'exit 1' TERM;; *nested*) trap : TERM;; esac;"
        f" sh -c 'echo $$ >> {pids}; exec sleep 600'"
    )
    ids = [hub.send(job(task=task, max_attempts=1)).id for task in ("bare", "trapping", "nested")]
    arguments = "--exec", line, "--concurrency", 4
    with WorkerProcess(home, *arguments, env={"SOMA_URL": served.grpc}) as worker:
        lines(pids, 3)
        main = psutil.Process(worker.process.pid)
        for process in [main, *main.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        assert worker.exit_status() == 0
    assert [hub.get(id).envelope.status for id in ids] == ["queued"] * 3
    with working(Command("echo again"), served.grpc):
        assert [hub.wait(id, PATIENCE_S).envelope.status for id in ids] == ["done"] * 3


def test_a_signal_that_reaches_the_command_just_before_its_worker_is_a_shutdown(served, hub, pids):
    with working(Command(f"echo $$ > {pids}; exec sleep 600"), served.grpc) as worker:
        id = hub.send(job(max_attempts=1)).id
        [pid] = lines(pids)
        psutil.Process(int(pid)).terminate()
        eventually(lambda: is_gone(pid))
        worker.stop()
        eventually(lambda: "fail" in moves(hub, id))
    assert hub.get(id).envelope.status == "queued"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_command_that_kills_itself_uses_its_attempts(served, hub, monkeypatch, number):
    monkeypatch.setattr(attempt, "SIGNAL_SKEW_S", 0)
    with working(Command(f"kill -{number} $$"), served.grpc):
        closed = hub.wait(hub.send(job(max_attempts=1)).id, PATIENCE_S)
    assert (closed.envelope.status, closed.attempts) == ("failed", 1)


def test_a_commands_own_failure_counts_while_its_worker_is_stopping(served, hub, pids, tmp_path):
    line = f"echo $$ > {pids}; until [ -e {tmp_path}/go ]; do sleep 0.02; done; exit 1"
    with working(Command(line), served.grpc) as worker:
        id = hub.send(job(max_attempts=1)).id
        lines(pids)
        worker.stop()
        (tmp_path / "go").touch()
        assert hub.wait(id, PATIENCE_S).envelope.status == "failed"


def test_a_function_that_a_shutdown_ends_uses_no_attempt(served, hub):
    stopped = threading.Event()

    def handler(work):
        if work.envelope.task == "waits":
            return work.cancelled.wait(PATIENCE_S)
        stopped.wait(PATIENCE_S)
        return subprocess.run("kill $$", shell=True, check=True)

    ids = [hub.send(job(task=task, max_attempts=1)).id for task in ("raises", "waits")]
    with working(handler, served.grpc, concurrency=2) as worker:
        eventually(lambda: all(hub.get(id).attempts for id in ids))
        worker.stop()
        stopped.set()
        eventually(lambda: "fail" in moves(hub, ids[0]))
    assert [hub.get(id).envelope.status for id in ids] == ["queued"] * 2


def test_a_claim_that_was_granted_as_a_stop_broke_it_off_is_handed_back(served, hub, monkeypatch):
    claim = aio.Client.claim

    async def reply_never_arrives(client, **options):
        if options["wait_s"]:
            hub.send(job(id="granted", max_attempts=1))
            await claim(client, **options)
            worker.stop()
            await attempt.asyncio.sleep(PATIENCE_S)

    monkeypatch.setattr(aio.Client, "claim", reply_never_arrives)
    worker = Worker(lambda work: "done", "worker", served.grpc)
    worker.run()
    assert moves(hub, "granted") == ["send", "claim", "fail"]
