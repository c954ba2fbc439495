"""Sentence embeddings from an ONNX model. Importing this needs the `embeddings` extra."""

import hashlib
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS
_MAX_SENTENCES = 7
_SHORTEST_SENTENCE = 25
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_BATCH = 16
_E5 = re.compile(r"(?i)(?<![a-z0-9])e5(?![a-z0-9])")
# No two of these have a subject in common, so they show what a model makes of unrelated texts.
_UNRELATED = (
    "The ferry leaves the harbour at dawn.",
    "Add two eggs and whisk until smooth.",
    "Interest rates rose again last quarter.",
    "She sprained her ankle on the stairs.",
    "The compiler rejected the patch.",
    "Glaciers carved these valleys long ago.",
    "The jury could not reach a verdict.",
    "He plays the cello in a quartet.",
    "Tulips should be planted in autumn.",
    "The striker scored in extra time.",
    "Our lease ends in March.",
    "Jupiter has dozens of moons.",
)


class OnnxEmbedder:
    """Mean-pools a model that has `tokenizer.json`, and `onnx/model.onnx` or `model.onnx`.

    `model` is a folder or a Hugging Face name. One with "e5" in its name is given the prefixes that
    the E5 models were trained with. One instance may be shared between threads.
    """

    def __init__(self, model: str | Path, *, threads: int = 1) -> None:
        labelled = _E5.search(_name_of(Path(model)))
        query_prefix, fact_prefix = ("query: ", "passage: ") if labelled else ("", "")
        graph, vocabulary = _model_files(model)
        # The name is a hash of the model, so stored vectors stay usable if its folder is moved,
        # and are ignored if the model changes.
        with graph.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256")
        digest.update(fact_prefix.encode())
        self.name = digest.hexdigest()[:16]
        self._query_prefix = query_prefix
        self._fact_prefix = fact_prefix
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.truncation = Truncation(max_length=_MAX_TOKENS)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._model = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        samples = self.embed(_UNRELATED)
        self.width = len(samples[0])
        facts = unit_rows(b"".join(samples), self.width)
        queries = unit_rows(b"".join(map(self.embed_query, _UNRELATED)), self.width)
        self._floor = float((queries @ facts.T)[~np.eye(len(facts), dtype=bool)].mean())
        self.centre: NDArray[np.float32] = facts.mean(axis=0) * max(self._floor, 0.0) ** 0.5
        """What the vectors of all texts have in common."""

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Returns, for each text, its own vector followed by the vectors of its sentences."""
        passages = [_passages(text) for text in texts]
        tokens = {p: self._tokens(self._fact_prefix + p) for p in chain.from_iterable(passages)}
        # Passages of similar length are batched together, which keeps padding small.
        order = sorted(tokens, key=lambda passage: len(tokens[passage]))
        vectors: dict[str, bytes] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            vectors.update(zip(batch, self._run([tokens[p] for p in batch]), strict=True))
        return [b"".join(vectors[passage] for passage in parts) for parts in passages]

    def embed_query(self, query: str) -> bytes:
        return self._run([self._tokens(self._query_prefix + query)])[0]

    def similarities(self, query: bytes, vectors: Sequence[bytes]) -> list[float]:
        """Returns how near each fact's nearest passage is: 0 if unrelated, and 1 if the same.

        Some models give unrelated texts a cosine of 0.7, so cosines are rescaled.
        """
        if not vectors:
            return []
        width = len(query)
        cosines = unit_rows(b"".join(vectors), width) @ unit_rows(query, width)[0]
        starts = np.cumsum([0, *(len(vector) // width for vector in vectors[:-1])])
        nearest: list[float] = (
            (np.maximum.reduceat(cosines, starts) - self._floor) / (1 - self._floor)
        ).tolist()
        return nearest

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids)

    def _run(self, batch: list[list[int]]) -> list[bytes]:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for position, tokens in enumerate(batch):
            ids[position, : len(tokens)] = tokens
            mask[position, : len(tokens)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {needed.name: inputs[needed.name] for needed in self._model.get_inputs()}
        pooled = (self._model.run(None, wanted)[0] * mask[:, :, None]).sum(axis=1)
        # A cosine depends only on direction, so each vector is scaled to fit one byte a dimension.
        pooled *= 127 / np.abs(pooled).max(axis=1, keepdims=True).clip(min=1e-9)
        return [vector.tobytes() for vector in pooled.round().astype(np.int8)]


def _passages(text: str) -> list[str]:
    """Returns the text and its first sentences, to be embedded separately.

    A fact often says several things, and a single vector would match each of them only weakly.
    """
    text = text[:_MAX_CHARACTERS]
    sentences = [part for part in _SENTENCE_END.split(text) if len(part) > _SHORTEST_SENTENCE]
    return list(dict.fromkeys([text, *sentences[:_MAX_SENTENCES]]))


def unit_rows(packed: bytes, width: int) -> NDArray[np.float32]:
    rows = np.frombuffer(packed, np.int8).reshape(-1, width).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(min=1)[:, None]
    return rows


def _name_of(model: Path) -> str:
    """Returns a model's own name. Hugging Face's cache has it two folders up."""
    return model.parts[-3] if model.parent.name == "snapshots" else model.name


def _model_files(model: str | Path) -> tuple[Path, Path]:
    folder = Path(model)
    if isinstance(model, str) and not folder.is_dir():
        graph = hf_hub_download(model, "onnx/model.onnx")
        return Path(graph), Path(hf_hub_download(model, "tokenizer.json"))
    vocabulary = folder / "tokenizer.json"
    for path in (folder / "onnx" / "model.onnx", folder / "model.onnx"):
        if path.is_file() and vocabulary.is_file():
            return path, vocabulary
    raise FileNotFoundError(f"{folder} must hold tokenizer.json, and onnx/model.onnx or model.onnx")
