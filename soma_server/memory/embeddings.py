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


class OnnxEmbedder:
    """Mean-pools a model that has `tokenizer.json`, and `onnx/model.onnx` or `model.onnx`.

    `model` is a folder or a Hugging Face name. Some models expect their inputs to be labelled:
    E5 takes the prefixes "query: " and "passage: ". One instance may be shared between threads.
    """

    def __init__(
        self,
        model: str | Path,
        *,
        query_prefix: str = "",
        fact_prefix: str = "",
        threads: int = 1,
    ) -> None:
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
        """Returns, for each fact, the highest cosine between the query and one of its passages."""
        if not vectors:
            return []
        width = len(query)
        cosines = _unit_rows(b"".join(vectors), width) @ _unit_rows(query, width)[0]
        starts = np.cumsum([0, *(len(vector) // width for vector in vectors[:-1])])
        nearest: list[float] = np.maximum.reduceat(cosines, starts).tolist()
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


def _unit_rows(packed: bytes, width: int) -> NDArray[np.float32]:
    rows = np.frombuffer(packed, np.int8).reshape(-1, width).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(min=1)[:, None]
    return rows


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
