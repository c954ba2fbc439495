import importlib

import pytest

from soma import Hub
from soma.memory.facts import NewFact
from soma_server.settings import DEFAULT_MODEL, Settings

pytestmark = pytest.mark.tools

NOTES = ["Our puppy chewed the sofa", "Invoices go out on Friday", "The build server is slow"]


@pytest.fixture(scope="module")
def embeddings():
    return importlib.import_module("soma_server.memory.embeddings")


@pytest.fixture(scope="module")
def embedder(embeddings):
    return embeddings.OnnxEmbedder(DEFAULT_MODEL)


def test_a_fact_is_found_by_meaning_alone(make_memory, embedder):
    memory = make_memory(embedder=embedder)
    assert memory.texts("dog", abstain=False) == []
    memory.add(*NOTES)
    assert memory.texts("dog damaged furniture", abstain=False)[0] == NOTES[0]
    assert memory.texts("what is the capital of Peru") == []


def test_private_and_replaced_facts_are_not_found_by_meaning(make_memory, embedder):
    memory = make_memory(embedder=embedder)
    memory.add(NewFact(NOTES[0], private=True), *(NewFact(note, key="k") for note in NOTES))
    assert memory.texts("dog", agent="bob", abstain=False) == [NOTES[2]]


def test_facts_stored_without_the_model_are_still_found_by_words(memory, embedder):
    memory.add(*NOTES)
    memory.embedder = embedder
    assert memory.texts("invoices") == [NOTES[1]]


def test_a_folder_gives_the_same_model_as_its_name(embeddings, embedder):
    folder = embeddings.hf_hub_download(DEFAULT_MODEL, "tokenizer.json")
    from_folder = embeddings.OnnxEmbedder(embeddings.Path(folder).parent)
    assert from_folder.name == embedder.name
    assert from_folder.embed(["", "long " * 9_000]) == embedder.embed(["", "long " * 9_000])


def test_a_folder_without_a_model_is_refused(embeddings, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"tokenizer\.json"):
        embeddings.OnnxEmbedder(tmp_path)


def test_the_setting_turns_the_model_on_for_a_hub(home):
    with Hub(home, settings=Settings.from_env({"SOMA_EMBEDDINGS": "1"})) as hub:
        hub.remember(NOTES)
        assert hub.recall("dog damaged furniture", abstain=False).facts[0].text == NOTES[0]
    with Hub(home, settings=Settings.from_env({"SOMA_EMBEDDINGS": "0"})) as hub:
        assert hub.recall("dog damaged furniture", abstain=False).facts == []
