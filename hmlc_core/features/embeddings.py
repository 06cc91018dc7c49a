"""The meaning of texts as vectors, from a pretrained sentence model that ONNX Runtime runs on this machine."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, silent

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NETWORK_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MOST_TOKENS = 256


@dataclass(frozen=True)
class Pretrained:
    """A pretrained model: its name on Hugging Face or its folder, its files' SHA-256, and the length of its vectors."""

    name: str
    checksum: str
    width: int

    @classmethod
    def fetch(cls, name: str) -> Pretrained:
        """The model in a folder, or the one of that name, which is downloaded unless it has been already."""
        folder = Path(name).expanduser()
        name = str(folder.resolve()) if folder.is_dir() else name
        network = _network(name, may_download=True)
        return cls(name, network.checksum, len(network.embed("")))

    def embed(self, texts: pa.Array, progress: Progress = silent) -> NDArray[np.float32]:
        """A vector for each text. Nothing is downloaded, as the name may come from someone else's file."""
        network = _network(self.name, may_download=False)
        if network.checksum != self.checksum:
            raise InputError(f"The pretrained model {self.name} has changed. Load the data with embed and train again.")
        vectors = np.empty((len(texts), self.width), np.float32)
        # In a batch, a quantised model would round each text by the others, and a row's labels would depend on them.
        for row, text in enumerate(texts):
            if row % 100 == 0:
                progress(row / len(texts), "Embedding the texts")
            vectors[row] = network.embed(text.as_py())
        return vectors


class _Network:
    def __init__(self, tokenizer: Path, network: Path) -> None:
        import onnxruntime  # These two are slow to import.
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # One text is too little to share.
        content = network.read_bytes()
        self.checksum = hashlib.sha256(tokenizer.read_bytes() + content).hexdigest()
        self.session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self.tokenizer = tokenizers.Tokenizer.from_file(tokenizer).compile()
        self.truncation = tokenizers.Truncation(MOST_TOKENS)

    def embed(self, text: str) -> NDArray[np.float32]:
        """The mean of the tokens' vectors, at length 1."""
        ids = np.array([self.tokenizer.encode(text, padding=None, truncation=self.truncation).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self.session.run(None, {each.name: inputs[each.name] for each in self.session.get_inputs()})[0]
        total = tokens.reshape(-1, tokens.shape[-1]).sum(axis=0)
        return total / np.linalg.norm(total)


def _network(name: str, *, may_download: bool) -> _Network:
    files = _files(name, is_offline=True) or (may_download and _files(name, is_offline=False))
    if not files:
        raise InputError(
            f"The pretrained model {name} is not on this machine{', and cannot be downloaded' * may_download}. "
            f"With a network, load a table with embed={name!r} to download it. Without one, give embed a folder that "
            "holds a model's tokenizer.json and model.onnx."
        )
    try:
        return _opened(*files)
    except Exception as error:  # ONNX Runtime's errors have no other class in common.
        raise InputError(f"{name} is not a sentence model in ONNX format: {error}") from error


_opened = lru_cache(maxsize=2)(_Network)


def _files(name: str, *, is_offline: bool) -> tuple[Path, Path] | None:
    """The tokenizer and the network, if both can be had."""
    from huggingface_hub import hf_hub_download

    def first(*files: str) -> Any:
        for file in files:
            with suppress(OSError, ValueError):
                if Path(name).is_dir():
                    return Path(name, file).resolve(strict=True)
                return Path(hf_hub_download(name, file, local_files_only=is_offline))
        return None

    tokenizer = first("tokenizer.json")
    network = tokenizer and first(*NETWORK_FILES)
    return network and (tokenizer, network)
