"""The commands for agents, trees, usage and reputation, and the runaway example."""

import json
import runpy

import pytest

from soma import Hub, Key
from soma_client.home import Home
from tests.support import ROOT, ServedHub, job, run_cli
from tests.support.callers import MANAGED, OPERATOR_TOKEN, inside
from tests.support.mcp import over_stdio

pytestmark = pytest.mark.usefixtures("home")


def said(*arguments, **options):
    ran = run_cli(*arguments, **options)
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def complaint(*arguments, **options):
    ran = run_cli(*arguments, **options)
    assert ran.exit_code == 1, ran.output
    return ran.stderr


def listed(**options):
    return json.loads(said("agents", "list", "--json", **options))["agents"]


def sent(*options, **more):
    return json.loads(said("send", "--json", "--goal=g", "--task=t", *options, **more))["id"]


def test_an_agent_is_registered_changed_rotated_revoked_and_let_back_in(home):
    said("agents", "register", "worker", "--capability", "review", "--cost", "0.02")
    said("agents", "update", "worker", "--description", "careful")
    first = Home(home).key("worker").public_key
    assert said("agents", "list").split("\n")[1].split() == [
        "worker",
        "review",
        "$0.02",
        "never",
        first,
    ]
    token = {"SOMA_TOKEN": said("agents", "token", "worker").strip()}
    assert "acts only as 'worker'" in complaint("inbox", "--agent", "lead", env=token)

    said("agents", "rotate", "worker")
    [agent] = listed()
    assert agent["public_key"] == Home(home).key("worker").public_key != first
    assert (agent["description"], agent["old_keys"][0]["public_key"]) == ("careful", first)
    assert "revoked" in complaint("stats", env=token)

    assert "revoked" in said("agents", "revoke", "worker")
    said("agents", "rotate", "worker")
    assert not listed()[0]["revoked"]


def test_an_agent_with_only_its_key_file_uses_a_managed_hub(tmp_path, home):
    with ServedHub(tmp_path / "hub", settings=MANAGED) as served:
        env = {"SOMA_URL": served.url}
        assert "token" in complaint("agents", "register", "worker", env=env)
        said("agents", "register", "worker", env=env | {"SOMA_TOKEN": OPERATOR_TOKEN})
        said("agents", "register", "worker", "--cost", "1", env=env)
        said("agents", "rotate", "worker", env=env)
        operator = inside(served.engine)
        id = operator.send(job()).id
        elsewhere = env | {"SOMA_HUB_KEY": Key().public_key}
        assert "the hub's key" in complaint("claim", "--agent", "worker", env=elsewhere)
        env["SOMA_HUB_KEY"] = operator.health().public_key
        said("claim", "--agent", "worker", env=env)
        said("complete", id, "--agent", "worker", "--text", "done", env=env)
        assert operator.reputation()[0].verified_receipts == 1


def test_the_registry_is_exported_and_imported(tmp_path):
    for name in ("lead", "worker"):
        said("agents", "register", name, "--capability", "révision")
    said("agents", "export", file := tmp_path / "agents.json")
    assert Home().key_path("lead").read_text().strip() not in file.read_text()
    second, third = ({"SOMA_HOME": str(tmp_path / name)} for name in ("second", "third"))
    assert "lead, worker" in said("agents", "import", file, env=second)
    assert listed(env=second) == listed()
    said("agents", "register", "lead", env=third)
    assert "keys differ: lead" in complaint("agents", "import", file, env=third)
    file.write_text('{"agents": [{"name": "a", "capabilities": ["x", "X"]}, {"name": ""}]}')
    assert "item 2: agent is empty" in complaint("agents", "import", file)


def test_tree_and_usage_show_who_did_what_and_the_money():
    root = sent("--to=worker", "--sender=lead", "--max-cost=10", "--approve-over=1", "--id=root")
    said("claim", root, "--agent=worker")
    sent("--to=helper", "--parent=root", "--max-cost=4", "--id=big")
    sent("--to=aide", "--parent=root", "--id=small")
    assert "big" in said("list", "--status=held")
    assert said("approve", "big") == "big is queued\n"
    said("claim", "big", "--agent=helper")
    assert said("spend", "big", "--amount=2.5") == "granted; $1.50 remains\n"
    assert "range" in complaint("spend", "big", "--amount=nan")
    assert [line.split() for line in said("tree", root).splitlines()] == [
        ["ID", "AGENT", "STATUS", "LIMIT", "SPENT", "RESERVED", "REMAINS", "TASK"],
        ["root", "worker", "claimed", "$10.00", "$2.50", "$1.50", "$6.00", "t"],
        ["├", "big", "helper", "claimed", "$4.00", "$2.50", "$0.00", "$1.50", "t"],
        ["└", "small", "aide", "queued", "-", "$0.00", "$0.00", "$6.00", "t"],
    ]
    assert "and 2 more" in said("tree", root, "--limit=1")
    said("complete", "big", "--usage", '{"tokens": 2000}')
    row = said("usage", "--period=total").splitlines()[1].split()
    assert (row[:5], row[-4]) == (["total", "helper", "1", "$2.50", "2000"], "$0.03")


def test_usage_totals_prices_spends_and_reported_cost():
    said("agents", "register", "seller", "--cost=0.25")
    id = sent("--to=seller", "--max-cost=4")
    said("claim", id, "--agent=seller")
    said("spend", id, "--amount=2")
    said("complete", id, "--usage", '{"tokens": 2000}')
    row = dict(zip(*(line.split()[::-1] for line in said("usage").splitlines()), strict=False))
    assert (row["COST"], row["PRICES"], row["TOTAL"]) == ("$0.03", "$0.25", "$2.28")


def test_route_says_why():
    said("agents", "register", "cheap", "--capability=review", "--cost=0.1")
    said("agents", "register", "painter", "--capability=paint")
    shown = said("route", sent("--capability=review"))
    assert shown.startswith("'cheap' is the cheapest") and "painter  capability: " in shown


def test_reputation_is_counted_from_an_export_with_no_hub(home, tmp_path):
    said("agents", "register", "worker")
    for _ in range(2):
        said("complete", sent("--to=worker"), "--agent=worker")
    said("claim", id := sent("--to=worker", "--max-cost=1"), "--agent=worker")
    complaint("spend", id, "--agent=worker", "--amount=2")
    said("reputation", "--export", file := tmp_path / "evidence.jsonl")

    nowhere = {"SOMA_HOME": str(tmp_path / "nowhere")}
    offline = said("reputation", file, env=nowhere)
    assert offline.split("\n")[1].split() == ["worker", "2", "1", "-2"]
    with Hub(home) as hub:
        assert offline.startswith(said("reputation")) and hub.health().public_key in offline
    assert not (tmp_path / "nowhere").exists()
    for text in (file.read_text().replace("amount", "other"), "", "[]", "{}", "7"):
        assert "evidence: " in complaint("reputation", "-", input=text)


def test_the_example_stops_a_runaway(capsys):
    runpy.run_path(str(ROOT / "examples" / "runaway.py"), run_name="__main__")
    *_, stopped, spent = capsys.readouterr().out.splitlines()
    assert "amount: this spend is $0.15, and $0.10 of the budget remains" in stopped
    assert spent == "spent $0.90 of $1.00, over 13 envelopes"


def test_an_empty_token_is_not_the_operators_when_no_hub_runs(home):
    said("agents", "register", "worker")
    nobody = {"SOMA_TOKEN": ""}
    assert sent(env=nobody)
    assert "operator" in run_cli("agents", "token", "somebody", env=nobody).stderr
    with over_stdio(home, **nobody) as host:
        assert host.inbox(agent="worker")["rule"] == "identity"
