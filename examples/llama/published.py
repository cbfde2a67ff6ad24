"""Loads a model from the files that its makers published."""
import json
from pathlib import Path
from typing import Any

import lanewise as lw
import ml_dtypes  # noqa: F401 (it teaches NumPy bf16)
import tokenizers
from configuration import Config
from llama import Llama
from safetensors import SafetensorError, safe_open

DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct"


def find(name: str) -> Path:
    """`name` is a folder, or a model on the Hugging Face Hub, which is downloaded once."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download  # it takes a while to import

    return Path(snapshot_download(name, allow_patterns=["*.json", "*.jinja", "model*.safetensors"]))


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from None


def load_model(folder: Path, device: lw.Device) -> Llama:
    config, weights = Config.from_json(read_json(folder / "config.json")), {}
    for path in sorted(folder.glob("model*.safetensors")):
        try:
            with safe_open(path, "numpy", backend="pread") as file:
                weights |= {name: lw.asarray(file.get_tensor(name), device=device) for name in file.offset_keys()}
        except SafetensorError as error:
            raise ValueError(f"{path} is damaged: {error}") from None
    if not weights:
        raise ValueError(f"{folder} has no weights in model.safetensors")
    return Llama(config, weights)


def load_tokenizer(folder: Path) -> "tokenizers.CompiledTokenizer":
    tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()
