"""The console's sums of money, and an envelope's model calls."""

import pytest

import soma_client
from soma import Key
from soma_server.demo import stand_in
from tests.console.crowded import Past
from tests.console.test_pages import as_operator, press, shows
from tests.support import job
from tools.browser import sign_in, visit

pytestmark = pytest.mark.tools


@pytest.fixture
def clock():
    return Past()


@pytest.fixture
def claim(served, clock):
    """Sends an envelope, and claims it with a provider to call."""
    with stand_in.serving() as provider, connected(served) as hub:
        provider.add_to(hub)

        def claim(id, to="worker"):
            hub.send(job(id=id, task=id, to=to, created_at=clock()))
            return hub.claim(id, to).llm

        yield claim


def connected(served):
    """Only a claim over the network is given the gateway's address."""
    return soma_client.connect(served.url, token=served.engine.node.home.operator_token())


def rows(page, title):
    found = page.locator(f"[data-key='{title}'] tbody tr").all_inner_texts()
    return [" ".join(row.split()) for row in found]


def test_cost_is_shown_by_agent_model_and_tree_for_a_period(page, served, operator, claim, clock):
    clock.lag = 3 * 86_400
    claim("earlier", "elder")
    operator.spend("earlier", 7, payee="shop")
    operator.complete("earlier")
    clock.lag = 0
    operator.set_limit("worker", budget_usd=10, period="month")
    stand_in.call(claim("thinking"), "Hello", stand_in.LARGE, 20_000)
    claim("buying", "buyer")
    operator.spend("buying", 2, payee="shop")

    as_operator(page, served)
    visit(page, f"{served.url}/spending")
    assert page.inner_text(".tile strong") == "$3.50"
    assert rows(page, "By agent") == ["buyer 0 $2.00", "worker 0 $1.50"]
    [model] = rows(page, "By model")
    assert model.startswith("sample-large sample 1 ") and model.endswith("20K $1.50")
    assert [row.split()[0] for row in rows(page, "Dearest trees")] == ["buying", "thinking"]
    assert rows(page, "Standing budgets")[0].startswith("worker $10.00 a month $1.50 $0.00 $8.50")
    press(page, "7 days")
    shows(page, "$10.50")
    visit(page, page.url)
    assert rows(page, "By agent")[0] == "elder 1 $7.00"
    assert rows(page, "Dearest trees")[0].startswith("earlier")

    operator.register("buyer", Key())
    sign_in(page, served.url, operator.create_token("buyer").token)
    visit(page, f"{served.url}/spending")
    assert (rows(page, "By agent"), len(rows(page, "Dearest trees"))) == (["buyer 0 $2.00"], 1)
    shows(page, "Standing budgets are the operator's")


def test_an_agent_and_a_tree_show_their_own_models(page, served, claim):
    llm = claim("mine")
    stand_in.call(llm, "Hello", stand_in.SMALL, 2000)
    stand_in.call(llm, "Hello", stand_in.LARGE, 20_000)
    stand_in.call(claim("theirs", "other"), "Hello", stand_in.LARGE, 2000)
    for path in ("/agents/worker", "/trees/mine"):
        visit(page, served.url + path)
        shown = [(row.split()[0], row.split()[-1]) for row in rows(page, "By model")]
        assert shown == [("sample-large", "$1.50"), ("sample-small", "$0.01")]


def test_an_envelopes_calls_are_marked_estimated_or_replayed(page, served, operator, claim):
    llm = claim("one")
    stand_in.call(llm, "Hello", stand_in.LARGE, 2000)
    stand_in.call(llm, stand_in.UNMETERED, stand_in.SMALL, 100)
    operator.fail("one", "killed", retry_after_s=0, replay=True)
    with connected(served) as hub:
        llm = hub.claim("one", "worker").llm
    for prompt in ("Hello", *map(str, range(20))):
        stand_in.call(llm, prompt, stand_in.LARGE, 2000)

    visit(page, f"{served.url}/envelopes/one")
    paid, estimated, replayed, *later = rows(page, "Model calls")
    assert paid.startswith("sample-large sample · attempt 1") and paid.endswith("$0.15")
    assert estimated.startswith("sample-small estimated")
    assert replayed.startswith("sample-large replayed") and replayed.endswith("$0.00")
    assert len(later) == 17
    press(page, "Show later calls")
    page.locator("[data-key='Model calls'] tbody tr").nth(22).wait_for()
