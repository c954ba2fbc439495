"""The `soma` command as a person or a script uses it."""

import json
import re
import signal
import subprocess

import pytest

from soma import Hub
from tests.support import SOMA, environment, job, run_cli, soma

pytestmark = pytest.mark.usefixtures("home")
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def ok(*arguments, **options):
    ran = run_cli(*arguments, **options)
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def as_json(*arguments, **options):
    return json.loads(ok(*arguments, "--json", **options))


def send(*options):
    return ok("send", "--to=worker", "--goal=ship 1.4", "--task=review the diff", *options).strip()


def test_a_lifecycle_reads_well_with_no_server():
    id = send("--budget=800")
    assert re.search(rf"{id} +queued .* review the diff", ok("inbox", "--agent=worker"))
    assert "Task: review the diff" in ok("claim", "--agent=worker")
    assert ok("complete", id, "--text=approved") == f"{id} is done\n"
    assert ok("wait", id) == "approved\n"
    assert re.search(r"status +done\n.*result +approved\n", ok("show", id), re.DOTALL)
    assert id in ok("list", "--status=done")
    assert re.search(r"done +1\n", ok("stats"))
    assert "this hub accepted it" in ok("verify", id)
    assert "No work" in ok("claim", "--agent=worker")


def test_keygen_keeps_a_key_that_exists_and_an_agents_key_signs_its_sends():
    hubs, agents = as_json("keygen"), as_json("keygen", "--agent=Lead")
    assert as_json("keygen") == hubs | {"created": False}
    assert as_json("keygen", "--agent=lead") == agents | {"created": False}
    for sender, key in (("lead", agents), ("someone", hubs)):
        signature = as_json("show", send("--sender", sender))["envelope"]["signature"]
        assert signature["public_key"] == key["public_key"]
    assert hubs["public_key"] != agents["public_key"]


def test_an_agents_name_cannot_put_its_key_outside_the_home(home):
    ok("keygen", "--agent=../../outside")
    assert [path.parent for path in home.parent.rglob("*outside*")] == [home / "agents"]


@pytest.mark.parametrize("own_key", [False, True])
def test_sending_again_with_an_id_of_ones_own_is_harmless(own_key):
    if own_key:
        ok("keygen", "--agent=lead")
    assert [send("--id=nightly", "--sender=lead") for _ in range(2)] == ["nightly"] * 2
    assert as_json("stats")["envelopes"] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_comes_from_a_file_or_standard_input_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "task").write_text("Zürich\n  second line\n", encoding, newline="\r\n")
    (tmp_path / "result").write_text('{"n":\n 1}\n', encoding, newline="\r\n")
    arguments = ["send", "--to=worker", "--goal", "-", "--task-file", tmp_path / "task"]
    id = ok(*arguments, input="почему\r\n".encode(encoding)).strip()
    ok("complete", id, "--result-file", tmp_path / "result")
    stored = as_json("show", id)["envelope"]
    assert (stored["goal"], stored["task"]) == ("почему", "Zürich\n  second line")
    assert stored["result"] == {"n": 1}


def test_what_show_prints_verifies_offline_until_it_is_changed(tmp_path):
    shown = ok("show", send(), "--json")
    elsewhere = {"SOMA_HOME": str(tmp_path / "unused")}
    assert ok("verify", input=shown, env=elsewhere).startswith("valid")
    changed = run_cli("verify", input=shown.replace("1.4", "1.5"), env=elsewhere)
    assert (changed.exit_code, changed.stdout.split()[0]) == (1, "INVALID")
    assert not (tmp_path / "unused").exists()


def test_wait_tells_a_script_how_it_ended():
    id = send()
    assert run_cli("wait", id, "--timeout=0").exit_code == 3
    ok("cancel", id, "--reason=obsolete")
    ran = run_cli("wait", id)
    assert (ran.exit_code, ran.stdout) == (1, "")
    assert "cancelled: obsolete" in ran.stderr


def test_a_warning_leaves_standard_output_to_the_id():
    ran = run_cli("send", "--to=nobody", "--goal=g", "--task=t", "--id=a")
    assert ran.stdout == "a\n"
    assert "nobody" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("send --goal g", "task"),
        ("send --goal g --task t --budget lots", "--budget"),
        ("send --goal g --task t --budget 1", "token_budget"),
        ("send --goal g --task t --ttl nan", "ttl"),
        ("send --goal g --task t --input {", "--input"),
        ("send --goal g --task \udcff", "task"),
        ("send --goal - --task -", "standard input"),
        ("send --goal g --task-file absent.txt", "absent.txt"),
        ("send --goal g --task t --key absent.key", "absent.key"),
        ("send .", "directory"),
        ("inbox", "--agent"),
        ("claim --agent worker --lease 900000", "milliseconds"),
        ("complete a --result {broken", "--result"),
        ("complete a --result 1 --text 1", "not both"),
        ("show nothing", "nothing"),
        ("wait a --timeout nan", "timeout"),
        ("verify absent.json", "absent.json"),
        ("verify .", "directory"),
        ("list --status finished", "--status"),
        ("keygen --agent *", "agent"),
        ("serve --port 70000", "--port"),
    ],
    ids=ascii,
)
def test_a_mistake_is_named_and_changes_nothing(arguments, cause):
    send("--id=a")
    before = as_json("list")
    ran = run_cli(*arguments.split())
    assert ran.exit_code in (1, 2)
    assert cause in ran.stderr
    assert as_json("list") == before


def test_a_bad_setting_or_home_is_named(home, tmp_path):
    (tmp_path / "file").touch()
    home.mkdir()
    (home / "hub.key").write_text("not a key")
    for env, cause in [
        ({"SOMA_MAX_BODY": "1MB"}, "SOMA_MAX_BODY"),
        ({"SOMA_URL": "nowhere"}, "nowhere"),
        ({"SOMA_HOME": str(tmp_path / "file")}, str(tmp_path / "file")),
        ({}, "hub.key"),
    ]:
        ran = run_cli("stats", env=env)
        assert ran.exit_code == 1
        assert cause in ran.stderr
    assert (home / "hub.key").read_text() == "not a key"


def test_users_text_never_reaches_the_terminal_as_control_characters(home):
    text = "a\x1b]0;title\x07\x1b[2J\x9b31m\rb\x08\u202ec\nstatus  forged"
    with Hub(home) as hub:
        hub.send_many(job(id=id, goal=text, task=text, input={text: text}) for id in "abc")
        hub.complete("a", text)
        hub.cancel("b", text)
    for arguments in [
        ("inbox", "--agent=worker"),
        ("inbox", "--agent=worker", "--follow", "--limit=1"),
        ("claim", "--agent=worker"),
        ("list",),
        ("show", "a"),
        ("show", "b"),
        ("show", "a", "--json"),
        ("show", text),
        ("wait", "a"),
        ("wait", "b"),
    ]:
        printed = run_cli(*arguments).output
        assert "title" in printed, arguments
        assert not CONTROLS.search(printed), arguments
    assert len(re.findall(r"^status", ok("show", "a"), re.MULTILINE)) == 1
    assert as_json("show", "a")["envelope"]["result"] == text


def test_commands_reach_the_running_hub_and_outlive_it(hub_process, home):
    too_much_for_its_own_store = {"SOMA_MAX_BODY": "1024"}
    long = ["send", "--to=worker", "--goal=g", "--task", "word " * 400]
    assert soma(home, *long, env=too_much_for_its_own_store).returncode == 0
    hub_process.kill()
    assert "1,024" in soma(home, *long, env=too_much_for_its_own_store).stderr
    assert as_json("stats")["envelopes"] == 1


def test_a_second_hub_on_a_port_in_use_names_the_address(served, tmp_path):
    taken = {"--port": served.url.removeprefix("http://"), "--grpc-port": served.grpc}
    for option, address in taken.items():
        ports = ["--port=0", "--grpc-port=0", f"{option}={address.rpartition(':')[2]}"]
        ran = soma(tmp_path / "second", "serve", *ports)
        assert ran.returncode != 0
        assert address in ran.stderr


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_a_host_beyond_loopback_is_refused_with_the_way_to_do_it(home, host):
    ran = soma(home, "serve", "--host", host, "--port=0", "--grpc-port=0")
    assert ran.returncode == 1
    assert "loopback" in ran.stderr
    assert "SOMA_" in ran.stderr


@pytest.mark.parametrize("ending", ["ctrl_c", "closed_pipe"])
def test_following_an_inbox_prints_work_as_it_comes_and_ends_quietly(home, ending):
    command = [*SOMA, "inbox", "--agent=worker", "--follow", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(home), **pipes) as following:
        try:
            for _ in range(2):
                id = send()
                assert json.loads(following.stdout.readline())["envelope"]["id"] == id
            if ending == "ctrl_c":
                following.send_signal(signal.SIGINT)
            else:
                following.stdout.close()
                send()
            assert "Traceback" not in following.stderr.read()
        finally:
            following.kill()


def test_a_terminal_that_is_not_utf8_gets_no_traceback(home):
    id = send("--task=比较 🚀")
    for flags in ([], ["--json"]):
        ran = soma(home, "show", id, *flags, env={"PYTHONIOENCODING": "cp1252"})
        assert (ran.returncode, "ship 1.4" in ran.stdout) == (0, True)
    assert json.loads(ran.stdout)["envelope"]["task"] == "比较 🚀"
