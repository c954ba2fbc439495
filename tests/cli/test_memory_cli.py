"""The commands on facts and artifacts, and the files that facts are loaded from."""

import io
import json

import pytest

from soma import Hub
from soma_server.cli.memory.fact_files import Reading, read_facts
from tests.support import refused, run_cli


def out(*arguments, **options):
    ran = run_cli(*arguments, **options)
    assert ran.exit_code == 0, ran.output
    return ran.stdout.strip()


def texts(name, text):
    found = read_facts(io.BytesIO(text.encode()), name, "", Reading())
    return [entry.members["text"] for entry in found]


def test_remember_recall_list_and_forget(home):
    id = out(
        "remember", "Staging", "is on port 8443\x1b[2J", "--author", "Ann", "--at", "2026-03-01"
    )
    assert (
        out("recall", "staging", "port")
        == f"{id}  Staging is on port 8443\\u001b[2J  (Ann, 2026-03-01)"
    )
    assert out("recall", "the cat").startswith("No fact answers that.")
    assert f"left out {id}" in run_cli("recall", "staging", "--budget", 1).stderr
    assert out("facts", "list").startswith(id)
    assert json.loads(out("stats", "--json"))["facts"] == 1
    assert out("forget", id) == f"{id} is forgotten"
    assert out("facts", "list") == out("facts", "spaces") == "No facts."


MARKDOWN = """---
title: Notes
---
# Deploys

They go out on
Thursday.

- Two approvals
- Stages:
  - canary

| service | port |
|---|---|
| api | 8443 |

Rollback
--------
<!-- a note to self -->

> Ask *first*.

```sh
# not a heading
undo
```
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_gives_a_fact_for_each_block_under_its_heading(line_end):
    assert texts("NOTES.MD", MARKDOWN.replace("\n", line_end)) == [
        "Deploys: They go out on Thursday.",
        "Deploys: They go out on Thursday. Two approvals",
        "Deploys: They go out on Thursday. Stages: canary",
        "Deploys: service: api; port: 8443",
        "Deploys › Rollback: Ask *first*.",
        "Deploys › Rollback: # not a heading\nundo",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", " one \r\n\r\ntwo\u2028lines"),
        ("a.jsonl", '{"text": "one", "id": 1, "key": null}\n\n"two\u2028lines"\n'),
        ("a.txt", '{"text": "one"}\n{"text": "two\u2028lines"}'),
        ("a.json", '[\n  {"text": "one"},\n  {"text": "two\u2028lines"}\n]'),
        ("a.jsonl", '[\n  "one",\n  "two\u2028lines"\n]'),
        ("<stdin>", '{\n  "facts": ["one", "two\u2028lines"]\n}'),
    ],
)
def test_text_and_json_are_read_however_they_are_laid_out(name, text):
    assert texts(name, text) == ["one", "two\u2028lines"]


@pytest.mark.parametrize(
    ("name", "text", "naming"),
    [
        ("a.jsonl", '"fine"\n{"text": "cut', "a.jsonl, line 2"),
        ("a.jsonl", '\n{"txt": "x"}', "line 2: it has no text, but 'txt'"),
        ("a.jsonl", '{"text": "x", "at": "01/02/2024"}', "line 1: at is '01/02/2024'"),
        ("a.jsonl", '{"text": "x", "private": "no"}', "private must be true or false"),
        ("a.json", '["x", 7]', "item 2"),
        ("a.jsonl", json.dumps("x" * 40_000), "line 1: text has 40,000"),
        ("a.jsonl", '{"text": "x", "privat": true}', "'privat' may be meant as 'private'"),
        ("a.txt", '// mine\n{"text": "x", "private": true}', "line 1"),
        ("a.png", "\0", "not text"),
        ("a.csv", "text,author\nred, green,Ann", "line 2, has more cells"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_place(name, text, naming):
    with refused(400, naming=naming):
        texts(name, text)


def test_a_file_is_loaded_whole_or_not_at_all(home, tmp_path):
    file = tmp_path / "notes.jsonl"
    lines = [json.dumps({"text": f"größe {n}"}, ensure_ascii=False) for n in range(1100)]
    file.write_text("\n".join([*lines, "{"]), encoding="utf-8")
    assert "line 1101" in run_cli("remember", "--file", file).stderr
    assert "use --file" in run_cli("remember", file).stderr
    file.write_text("\r\n".join(lines), encoding="utf-16")
    for _ in range(2):
        assert out("remember", "--file", file, "--request-id", "once") == "stored 1,100 facts"
    assert out("facts", "spaces").split()[3:] == ["default", "1100", "0"]


def test_an_export_loads_into_another_home_with_its_links_spaces_and_owners(home, tmp_path):
    with Hub(home) as hub:
        [old] = hub.remember("Deploys are on Monday", "ann", space="ops").ids
        [new] = hub.remember("Deploys are on Friday", "ann", space="ops", supersedes=old).ids
        hub.remember("Deploys are off", "bob", space="ops", supersedes=new, private=True)
        hub.remember("Lunch is at noon", "cy", author="Cy", thread="t", key="k", at=5)
    assert "Deploys are off" not in out("facts", "export", "--agent", "ann")
    exported, elsewhere = out("facts", "export"), {"SOMA_HOME": str(tmp_path / "other")}
    out("remember", "-", input="\n".join(reversed(exported.splitlines())), env=elsewhere)

    def plain(export):
        facts = {fact["id"]: fact for fact in map(json.loads, export.splitlines())}
        links = ("id", "supersedes", "replaced_by")
        return [f | {k: facts[f[k]]["text"] for k in links if k in f} for f in facts.values()]

    assert plain(out("facts", "export", env=elsewhere)) == plain(exported)
    alone = next(line for line in exported.splitlines() if "Friday" in line)
    assert "its file lacks" in run_cli("remember", "-", input=alone, env=elsewhere).stderr


def test_files_are_attached_handed_back_and_fetched(home, tmp_path):
    diff, report = tmp_path / "a.diff", tmp_path / "report.bin"
    diff.write_text("+ one line")
    report.write_bytes(bytes(range(256)))
    out("remember", "Reviews need two approvals", "--space", "team")
    asked = ("--goal", "ship", "--task", "review", "--to", "worker", "--from", "lead")
    wanted = ("--context-query", "reviews", "--context-space", "team")
    id = out("send", *asked, *wanted, "--attach", diff, "--attach", report)
    claimed = run_cli("claim", id, "--agent", "worker")
    assert "two approvals" in claimed.stdout and "+ one line" in claimed.stdout
    assert "binary" in claimed.stderr

    diff.write_text("+ better")
    out("complete", id, "--text", "ok", "--attach", diff, "--fact", "The diff is sound")
    assert "sound" in out("recall", "diff", "--space", "team")
    [back] = json.loads(out("show", id, "--json"))["artifacts"]
    assert back in out("show", id)
    assert out("artifact", "get", back, "--agent", "lead") == "+ better"
    assert run_cli("artifact", "get", back, "--agent", "eve").exit_code == 1

    ref = out("artifact", "put", "-", input=report.read_bytes())
    out("artifact", "get", ref, "-o", diff)
    assert diff.read_bytes() == report.read_bytes()
