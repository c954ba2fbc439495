"""The manual names every rule and every setting that the source has."""

import ast
import re

from soma.accounting.metering import DEFAULT_RATES
from soma.mandate import RULES
from soma_server.settings import ANCHOR_SCHEMES
from tests.support import ROOT

# Where each maker of a refusal takes its rule.
RULE_PLACES = {"Refusal": 1, "invalid": 0}


def source_nodes():
    for package in ("soma", "soma_client", "soma_server"):
        for path in (ROOT / package).rglob("*.py"):
            yield from ast.walk(ast.parse(path.read_bytes()))


def texts(nodes):
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def names_in_first_column(table):
    cells = re.findall(r"^\| (.*?) \|", table, re.MULTILINE)
    return set(re.findall(r"`(\w+)`", " ".join(cells)))


def test_every_rule_has_a_row_in_the_protocol():
    rules = set(RULES)
    for node in source_nodes():
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in RULE_PLACES:
            place = RULE_PLACES[node.func.id]
            named = [keyword.value for keyword in node.keywords if keyword.arg == "rule"]
            for rule in node.args[place : place + 1] + named:
                rules |= texts([rule.body, rule.orelse] if isinstance(rule, ast.IfExp) else [rule])
    table = (
        (ROOT / "PROTOCOL.md").read_text("utf-8").split("| rule | refuses |")[1].split("\n\n")[0]
    )
    assert {"lease", "member"} < rules
    assert rules - names_in_first_column(table) == set()


def test_every_setting_has_a_row_in_the_page_of_settings():
    settings = {text for text in texts(source_nodes()) if re.fullmatch(r"SOMA_\w*[^_\W]", text)}
    assert {"SOMA_HOME", "SOMA_MANAGED"} < settings
    settings |= {f"SOMA_RATE_{resource.upper()}" for resource in DEFAULT_RATES}
    settings |= {f"SOMA_ANCHOR_{kind.upper()}" for kind in ANCHOR_SCHEMES}
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert settings - names_in_first_column(page) == set()
