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


@pytest.fixture
def vectors(embedder):
    return importlib.import_module("soma_server.memory.vectors").VectorIndex(embedder)


def test_a_paraphrase_is_returned_by_default(memory, vectors):
    memory.vectors = vectors
    assert memory.texts("dog", abstain=False) == []
    memory.add(*NOTES)
    assert memory.texts("dog damaged furniture") == [NOTES[0]]
    assert memory.texts("what is the capital of Peru") == []


def test_private_and_replaced_facts_are_not_found_by_meaning(memory, vectors):
    memory.vectors = vectors
    memory.add(NewFact(NOTES[0], private=True), *(NewFact(note, key="k") for note in NOTES))
    assert memory.texts("dog", agent="bob", abstain=False) == [NOTES[2]]


def test_the_oldest_of_many_facts_is_found_and_a_forgotten_one_is_not(memory, vectors):
    memory.vectors = vectors
    [puppy] = memory.add(NOTES[0])
    assert memory.texts("dog damaged furniture") == [NOTES[0]]
    memory.add(*NOTES[1:] * 3_000)
    assert memory.texts("dog damaged furniture") == [NOTES[0]]
    memory.forget(puppy)
    assert memory.texts("dog damaged furniture") == []


def test_a_window_finds_a_paraphrase_behind_nearer_facts_outside_it(memory, vectors):
    memory.vectors = vectors
    memory.add(NewFact(NOTES[0], at=1), *[NewFact("A dog damaged the furniture", at=9)] * 400)
    assert memory.texts("dog damaged furniture", until=2) == [NOTES[0]]


def test_facts_stored_without_the_model_are_found_by_words_until_embedded(home):
    with Hub(home, settings=Settings.from_env({"SOMA_EMBEDDINGS": "0"})) as hub:
        hub.remember([*NOTES, *(f"note {n}" for n in range(100))])
        hub.remember(NOTES[0], "ann", private=True, space="other")
    with Hub(home, settings=Settings.from_env({"SOMA_EMBEDDINGS": "1"})) as hub:
        assert [fact.text for fact in hub.recall("invoices").facts] == [NOTES[1]]
        assert hub.recall("dog damaged furniture").facts == []
        assert (hub.embed_facts(), hub.embed_facts()) == (104, 0)
        for space in ("default", "other"):
            [found] = hub.recall("dog damaged furniture", "ann", space=space).facts
            assert found.text == NOTES[0]


def test_a_model_named_e5_is_given_its_prefixes(embeddings, embedder, tmp_path):
    folder = embeddings.Path(embeddings.hf_hub_download(DEFAULT_MODEL, "tokenizer.json")).parent
    (tmp_path / "e5-small-v2").symlink_to(folder)
    e5 = embeddings.OnnxEmbedder(tmp_path / "e5-small-v2")
    assert e5.embed_query("dog") == embedder.embed_query("query: dog")
    assert e5.embed(["dog"]) == embedder.embed(["passage: dog"])
    assert e5.name != embedder.name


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
