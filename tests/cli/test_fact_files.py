"""The files that facts are loaded from: what each passage keeps, and what is left out."""

import io
import json

import pytest

from soma_server.cli.memory import json_items
from soma_server.cli.memory.fact_files import Reading, read_facts
from tests.support import refused


def read(name, content, reading=None, **mapped):
    text = content if isinstance(content, str) else json.dumps(content)
    found = read_facts(io.BytesIO(text.encode()), name, "f", reading or Reading(mapped=mapped))
    return [entry.members for entry in found]


def texts(name, content, **mapped):
    return [members["text"] for members in read(name, content, **mapped)]


def turns(name, content):
    return [(m["author"], m["text"], m["thread"], m.get("at")) for m in read(name, content)]


@pytest.mark.parametrize(
    ("page", "passages"),
    [
        ("# Git\nNever do these:\n- Force-push\n", ["Git: Never do these: Force-push"]),
        ("**Don't**\n\n- a\n* b\n\nOther.", ["**Don't**: a", "**Don't**: b", "Other."]),
        ("Avoid:\n\n- Git\n  - push\n  - reset\n", ["Avoid: Git: push", "Avoid: Git: reset"]),
        ("Never run:\n\n```\nrm x\n```\nFine.", ["Never run: rm x", "Fine."]),
        ("Wrong:\n\n> It is safe.\n\nIt is not.", ["Wrong: It is safe.", "It is not."]),
        ("Steps:\n\n1. Stop\n1. Start", ["Steps: 1. Stop", "Steps: 2. Start"]),
        ("# A\n## DB\n1\n# B\n## DB\n2", ["A › DB: 1", "B › DB: 2"]),
        ("# Rules\n## Never on Friday\n## B\nx", ["Rules: Never on Friday", "Rules › B: x"]),
        ("---\nglobs: *.py\n---\nUse\ntabs\n", ["Use tabs"]),
        ("-\u00a0one\n-\u00a0two\n• three", ["one", "two", "three"]),
        ("Alone:\n\n<!-- note -->", ["Alone:"]),
    ],
)
def test_a_markdown_passage_can_be_read_alone(page, passages):
    assert texts("a.mdc", page) == passages


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("sentence", ["Dr. Li ran it, e.g. on v1.2 of the hub. ", "港口是八号。"])
def test_long_prose_is_cut_at_sentences(name, sentence):
    parts = texts(name, sentence * 600)
    assert len(parts) > 3 and max(map(len, parts)) <= 1000
    assert sum(part.count(sentence.strip()) for part in parts) == 600


def test_plain_text_keeps_wrapped_sentences_and_lead_ins_together():
    wrapped = "On the day of a release, nobody should ever\nrestart the database."
    found = texts("a.txt", f'{wrapped}\nSend {{"text": "hello"}} to it\n\nNever:\n- push')
    assert found[:2] == [wrapped.replace("\n", " "), 'Send {"text": "hello"} to it']
    assert found[-1] == "Never: push"


def test_a_page_that_says_it_is_private_is():
    assert read("a.md", "---\nprivate: true\n---\nx") == [
        {"text": "x", "private": True, "origin": "f:4"}
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_gives_members_and_names_what_it_leaves_out(separator):
    table = 'Notes\n\nText,Who,Private,Tags,Mood\n"a\nb",Ann,YES,x,ok\n,,,,\n,Bo,,,\nc,,0,,'
    reading = Reading(mapped={"author": "who"})
    assert read("a.csv", table.replace(",", separator), reading) == [
        {"text": "a\nb", "author": "Ann", "private": True, "tags": ["x"], "origin": "f:4"},
        {"text": "c", "private": False, "origin": "f:8"},
    ]
    assert reading.omissions.notes() == ["skipped 1 empty", "left out the members 'Mood'"]


def test_a_table_with_no_text_column_is_told_row_by_row():
    [row] = read("a.csv", "service,owner,private\napi,Ann,true")
    assert (row["text"], row["private"]) == ("service: api; owner: Ann", True)


@pytest.mark.parametrize(
    ("name", "content", "naming"),
    [
        ("a.csv", 'text\n"open\nnext', "line 2"),
        ("a.csv", "text,at\nx,46085", "day number"),
        ("a.csv", "a,is_private\nx,1", "is_private"),
        ("a.csv", "text,private\nx,maybe", "true or false"),
        ("a.json", {"privte": True, "facts": ["x"]}, "privte"),
        ("a.json", [{"role": "user", "content": "x", "isPrivate": True}], "isPrivate"),
        ("a.json", [{"mapping": {"a": {"message": {"b": 1}}}}], "item 1: it looks like an export"),
        ("a.md", "> " * 200 + "x", "a.md: lists or quotes are nested"),
    ],
    ids=range(8),
)
def test_what_could_be_misread_is_refused(name, content, naming):
    with refused(400, naming=naming):
        read(name, content)


def test_other_member_names_are_mapped():
    [fact] = read("a.json", {"data": [{"n": "x", "by": {"id": 7}}]}, text="n", author="by.id")
    assert fact == {"text": "x", "author": "7", "origin": "f#1"}
    with refused(400, naming="has no 'secrt'"):
        read("a.csv", "text,secret\nx,yes", private="secrt")


def test_a_large_list_is_read_as_it_arrives(monkeypatch):
    monkeypatch.setattr(json_items, "_SMALL", 20)
    file = io.BytesIO(json.dumps([{"text": "é" * 100, "at": 1.5}] * 2000).encode()[:-9])
    found = read_facts(file, "a.json", "", Reading())
    assert next(found).members == {"text": "é" * 100, "at": 1.5}
    assert file.tell() < 200_000
    with refused(400, naming="after item 1,999"):
        list(found)
    with refused(400, naming="nested"):
        read("a.json", "[" * 1000)
    with refused(400, naming="more than once"):
        read("a.json", '[{"text": "x", "private": true, "private": false}]')


def test_the_memory_servers_graph():
    entity = {"type": "entity", "name": "api", "entityType": "service", "observations": ["is slow"]}
    relation = {"type": "relation", "from": "api", "to": "db", "relationType": "reads_from"}
    for content in (
        f"{json.dumps(entity)}\n{json.dumps(relation)}",
        {"entities": [entity], "relations": [relation]},
    ):
        assert texts("memory.json", content) == ["api (service): is slow", "api reads from db"]


def test_mem0s_results():
    at = "2025-08-15T06:59:39-07:00"
    kept = {"memory": "Likes tea", "user_id": "u1", "categories": ["food"], "created_at": at}
    assert read("a.json", {"results": [kept, {"memory": "x", "event": "DELETE"}]}) == [
        {"text": "Likes tea", "author": "u1", "at": at, "tags": ["food"], "origin": "f#1"}
    ]


def test_messages_keep_their_conversation():
    messages = [
        {"role": "system", "content": "Be brief"},
        {"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url"}]},
        {"role": "assistant", "content": None},
    ]
    assert turns("a.json", messages) == [("user", "Hi", "f", None)]
    lines = f"{json.dumps({'messages': messages})}\n" * 2
    assert [turn[2] for turn in turns("a.jsonl", lines)] == ["f#1", "f#2"]


def test_chatgpt_gives_the_branch_that_was_kept():
    def node(parent, role, text, **more):
        message = {"author": {"role": role}, "content": {"parts": [text]}, **more}
        return {"parent": parent, "message": message}

    nodes = {
        "d": node("c", "assistant", "8443", create_time=20.5),
        "root": {"parent": None, "message": None},
        "a": node("root", "user", "Which port?"),
        "b": node("a", "assistant", "80"),
        "c": node("a", "assistant", "search()", recipient="web"),
    }
    chat = {"title": "Ports", "create_time": 10.5, "current_node": "d", "mapping": nodes}
    found = turns("conversations.json", [chat, chat])
    assert found[:2] == [
        ("user", "Which port?", "Ports", 10.5),
        ("assistant", "8443", "Ports", 20.5),
    ]
    assert found[2][2] == "Ports (2)"


def test_slack_gives_names_threads_and_privacy(tmp_path):
    (tmp_path / "users.json").write_text('[{"id": "U1", "profile": {"real_name": "Ann"}}]')
    (tmp_path / "groups.json").write_text('[{"id": "G1", "name": "pay"}]')
    said = {"type": "message", "user": "U1", "ts": "9.5", "text": "<@U1> a &lt; b <http://x|doc>"}
    day = [said | {"subtype": "channel_join"}, said, said | {"thread_ts": "9.5"}]
    assert turns(str(tmp_path / "ops/2026-03-04.json"), day) == [
        ("Ann", "@Ann a < b doc (http://x)", thread, 9.5) for thread in ("ops", "ops/9.5")
    ]
    assert read(str(tmp_path / "pay/2026-03-04.json"), [said])[0]["private"]
