"""`soma work --exec`, and the commands that run under it."""

import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import soma_client
from soma import Hub, Key
from soma_client.worker import Command, command
from soma_server.settings import Profile, Settings
from tests.support import ServedHub, eventually, job, moves, soma
from tests.support.helpers import PATIENCE_S
from tests.support.workers import PYTHON, SOMA_LINE, WorkerProcess, is_gone, lines, working

pytestmark = pytest.mark.slow


@pytest.fixture
def hub(served):
    with soma_client.connect(served.grpc) as client:
        yield client


@pytest.fixture
def run(served, hub):
    """Has a command do one envelope, and gives that once it has closed."""

    def run(line, *, json=False, timeout_s=None, **members):
        with working(Command(line, json), served.grpc, timeout_s=timeout_s):
            return hub.wait(hub.send(job(max_attempts=1, **members)).id, PATIENCE_S)

    return run


def test_the_context_is_text_on_standard_input_and_nothing_else(run, tmp_path):
    task = f"$(touch {tmp_path}/ran); `touch {tmp_path}/ran` '\" Zürich 东京 \0" + "x" * 200_000
    assert run("cat", task=task).envelope.result == {"text": f"Goal: ship 1.4\nTask: {task}"}
    assert run("echo unread", task=task).envelope.result == {"text": "unread"}
    assert not (tmp_path / "ran").exists()


def test_the_envelope_is_in_a_file_that_verifies_and_then_goes(run, hub):
    done = run('cat "$SOMA_ENVELOPE_FILE"', json=True, input={"n": 1})
    assert done.envelope.result["input"] == {"n": 1}
    assert hub.verify(done.envelope.result).ok
    path = run('echo "$SOMA_ENVELOPE_FILE"').envelope.result["text"]
    assert "No such file" in run(f"cat {shlex.quote(path)}").reason


def test_a_command_is_told_what_was_left_out_and_can_fetch_it(run, hub):
    diff = hub.put_artifact(b"+ a line\n" * 5000, "lead")
    line = f'echo "$SOMA_DROPPED"; {SOMA_LINE} artifact get "${{SOMA_DROPPED%%: *}}" | wc -l'
    told, count = run(line, cold_refs=[diff]).envelope.result["text"].splitlines()
    assert told.startswith(f"{diff}: its 45,000 bytes need more")
    assert int(count) == 5000
    assert run('echo "[$SOMA_DROPPED]"').envelope.result == {"text": "[]"}


def test_the_address_of_the_store_is_not_passed_on(run, monkeypatch):
    monkeypatch.setenv("SOMA_DATABASE", "postgresql://soma:secret@127.0.0.1/soma")
    assert run('echo "${SOMA_DATABASE-unset}"').envelope.result == {"text": "unset"}


def test_output_is_json_on_request(run):
    assert run(f"echo '[{2**70}]'", json=True).envelope.result == [2**70]
    assert "its output is not valid JSON" in run("echo '{oops'", json=True).reason


def test_a_failure_gives_the_status_and_the_end_of_the_error_output(run):
    reason = run("echo first >&2; yes | head -c 50000000 >&2; echo last >&2; exit 7").reason
    assert "exited with 7" in reason
    assert reason.endswith("y\nlast")
    assert len(reason) < 5000
    assert "ended by signal 9" in run("kill -9 $$").reason
    assert "not found" in run("no-such-program").reason


@pytest.mark.parametrize("settings", [Settings(), Settings(max_body=5000)])
@pytest.mark.parametrize(
    ("line", "content"),
    [
        ("yes | head -c 1200000", b"y\n" * 600_000),
        ("head -c 300000 /dev/zero", bytes(300_000)),  # six times as long in JSON
        (r"printf 'caf\351'", b"caf\xe9"),
    ],
    ids=["large", "large as JSON", "not UTF-8"],
)
def test_output_that_cannot_be_a_result_is_an_artifact_that_the_sender_reads(
    run, hub, line, content
):
    done = run(line)
    result = done.envelope.result
    assert (done.artifacts, result["size"]) == ([result["artifact"]], len(content))
    assert content.startswith(result["preview"].encode())
    assert hub.get_artifact(result["artifact"], "lead") == content


def test_endless_output_ends_the_command(run, monkeypatch):
    monkeypatch.setattr(command, "MAX_ARTIFACT", 3_000_000)
    assert "over the limit of 3,000,000 bytes" in run("trap '' PIPE; yes; sleep 60").reason


def test_the_processor_time_of_a_command_and_its_children_is_reported(run, hub):
    done = run(f"{PYTHON} -c 'import time\nwhile time.process_time() < 0.1: pass'; true")
    assert hub.tree(done.envelope.id).nodes[0].usage.reported.cpu_seconds >= 0.1


def test_a_time_limit_ends_the_whole_group_even_if_it_ignores_the_request(
    run, tmp_path, monkeypatch
):
    monkeypatch.setattr(command, "GRACE_S", 0.1)
    line = f"trap '' TERM; sleep 60 & echo $! $$ > {tmp_path}/pids; wait"
    assert "time limit of 0.5 s" in run(line, timeout_s=0.5).reason
    eventually(lambda: all(map(is_gone, lines(tmp_path / "pids")[0].split())))


def test_what_a_command_leaves_running_is_ended_and_its_result_stands(run):
    pid = run("sleep 60 & echo $!").envelope.result["text"]
    eventually(lambda: is_gone(pid))


DELEGATES = (
    f"{SOMA_LINE} send --to helper --goal part --task look >&2"
    f" && {SOMA_LINE} spend --amount 0.25 >&2"
    f" && {SOMA_LINE} heartbeat --progress halfway >&2"
    f" && ! {SOMA_LINE} agents token intruder 2>&1"
)


def test_with_no_hub_running_a_command_delegates_as_the_agent_and_is_no_operator(home):
    with Hub(home) as hub:
        id = hub.send(job(mandate={"max_cost_usd": 1}, max_attempts=2)).id
        hub.claim(id, "worker")
        hub.fail(id, retry_after_s=0)  # a second attempt needs its token
        with WorkerProcess(home, "--exec", DELEGATES) as worker:
            done = hub.wait(id, 2 * PATIENCE_S)
            worker.terminate()
            assert worker.exit_status() == 0
        assert done.envelope.status == "done", done.reason
        assert "takes the operator's token" in done.envelope.result["text"]
        [child] = hub.list(to="helper")
        assert (child.sender, child.parent_id) == ("worker", id)
        assert done.budget.spent_usd == pytest.approx(0.25, abs=0.001)
        assert done.progress == "halfway"
        assert hub.agents() == []


@pytest.mark.parametrize("profile", [Profile.LOCAL, Profile.MANAGED])
@pytest.mark.parametrize("credential", ["operator", "token", "key"])
def test_a_command_gets_a_token_that_is_the_agents_and_no_more(
    home, monkeypatch, profile, credential
):
    monkeypatch.setenv("SOMA_TOKEN", "secret")
    with (
        ServedHub(home, settings=Settings(profile, "secret")) as served,
        soma_client.connect(served.grpc) as hub,
    ):
        key = Key()
        token = hub.register("worker", key).token
        options = {"operator": {}, "token": {"token": token}, "key": {"key": key}}[credential]
        with working(Command('echo "$SOMA_URL $SOMA_TOKEN"'), served.url, **options):
            said = hub.wait(hub.send(job()).id, PATIENCE_S).envelope.result["text"]
        url, lent = said.split()
        with soma_client.connect(url, token=lent) as child:
            sent = child.send({"goal": "g", "task": "t"})
            assert child.get(sent.id).envelope.sender == "worker"
            with pytest.raises(Exception, match="operator's token"):
                child.create_token("intruder")


def test_a_wrong_command_line_is_told_what_is_missing(home):
    for arguments, naming in [
        (["--exec", " "], "--exec"),
        (["--exec", "cat", "--concurrency", "0"], "concurrency is 0"),
    ]:
        ran = soma(home, "work", "--agent", "worker", *arguments, env={"SOMA_URL": "127.0.0.1:1"})
        assert ran.returncode != 0
        assert naming in ran.stderr


# The cases below take real seconds, so they run side by side, each as an agent of its own.


def a_short_lease_is_renewed_and_the_command_runs_once(hub, start, folder):
    line = f"echo ran >> {folder}/runs; sleep 7"
    with start("--exec", line, "--lease", 2) as one, start("--exec", line, "--lease", 2) as two:
        for worker in (one, two):
            worker.says("working as")
        id = hub.send(job(to=folder.name)).id
        hub.wait(id, PATIENCE_S)
    assert moves(hub, id) == ["send", "claim", "complete"]
    assert lines(folder / "runs") == ["ran"]


def a_task_that_kills_its_worker_fails_and_the_healthy_one_runs(hub, start, folder):
    poison = hub.send(job(to=folder.name, task="poison", max_attempts=2)).id
    healthy = hub.send(job(to=folder.name)).id
    line = f"if grep -q poison; then echo $$ >> {folder}/pids; sleep 60; fi"
    for attempt in (1, 2):
        with start("--exec", line, "--lease", 1.5) as worker:
            lines(folder / "pids", attempt)
            worker.process.kill()
            assert worker.exit_status() == -9
    with start("--exec", line):
        assert hub.wait(healthy, PATIENCE_S).envelope.status == "done"
    closed = hub.wait(poison, PATIENCE_S)
    assert (closed.envelope.status, closed.attempts) == ("failed", 2)
    assert "attempt 2: its lease of 1.5 s lapsed" in closed.reason
    eventually(lambda: all(map(is_gone, lines(folder / "pids", 2))))


def one_slot_runs_each_of_three_tasks_once(hub, start, folder):
    ids = [hub.send(job(to=folder.name)).id for _ in range(3)]
    with start("--exec", f"echo $SOMA_ENVELOPE_ID >> {folder}/runs; sleep 2", "--lease", 3):
        histories = [hub.wait(id, PATIENCE_S).history for id in ids]
    assert lines(folder / "runs") == ids
    events = sorted((event.seq, event.move) for history in histories for event in history[1:])
    assert [move for _, move in events] == ["claim", "complete"] * 3


def after_sigterm_renewal_and_cancellation_go_on(hub, start, folder):
    id = hub.send(job(to=folder.name)).id
    line = f"sleep 60 & echo $! $$ > {folder}/pids; wait"
    with start("--exec", line, "--lease", 2, "--concurrency", 2) as worker:
        pids = lines(folder / "pids")[0].split()
        worker.terminate()
        worker.says("stopping")
        time.sleep(0.5)
        later = hub.send(job(to=folder.name)).id
        assert hub.get(id, wait_s=3).envelope.status == "claimed"
        assert not any(map(is_gone, pids))
        hub.cancel(id)
        assert worker.exit_status() == 0
    eventually(lambda: all(map(is_gone, pids)))
    assert moves(hub, id) == ["send", "claim", "cancel", "usage"]
    assert moves(hub, later) == ["send"]


LONG_CASES = [
    a_short_lease_is_renewed_and_the_command_runs_once,
    a_task_that_kills_its_worker_fails_and_the_healthy_one_runs,
    one_slot_runs_each_of_three_tasks_once,
    after_sigterm_renewal_and_cancellation_go_on,
]


def test_the_cases_that_take_real_seconds(hub_process, home, tmp_path):
    def run(number):
        folder = tmp_path / f"agent{number}"
        folder.mkdir()
        LONG_CASES[number](
            hub, lambda *arguments: WorkerProcess(home, *arguments, agent=folder.name), folder
        )

    with hub_process.connect() as hub, ThreadPoolExecutor(len(LONG_CASES)) as threads:
        list(threads.map(run, range(len(LONG_CASES))))
