"""Loads a model from the files that its makers published."""
import json
import math
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import huggingface_hub
import lanewise as lw
import tokenizers
from configuration import Config
from llama import Llama
from safetensors import SafetensorError, safe_open

DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISIONS = {DEFAULT: "12fd25f77366fa6b3b4b768ec3050bf629380bac"}  # so that stored answers and files stay good
TYPES = {"BF16": lw.bfloat16, "F16": lw.float16, "F32": lw.float32}


def download(name: str) -> Path:
    try:
        return Path(huggingface_hub.snapshot_download(name, revision=REVISIONS.get(name),
                                                      allow_patterns=["*.json", "*.jinja", "model*.safetensors"]))
    except Exception as error:  # the client's own errors cannot all be sent to another process
        raise OSError(f"{name} is no folder, and cannot be downloaded: {' '.join(str(error).split())}") from None


def find(name: str) -> Path:
    """`name` is a folder, or a model on the Hugging Face Hub, which is downloaded once."""
    if Path(name).is_dir():
        return Path(name)
    # The Hub's client keeps a tenth as much memory as a small model, unless its process ends.
    with ProcessPoolExecutor(1) as other_process:
        return other_process.submit(download, name).result()


def read_json(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    if not isinstance(found, dict):
        raise ValueError(f"{path} is not a JSON object")
    return found


def read_weights(path: Path, device: lw.Device) -> dict[str, lw.Array]:
    """NumPy has no bf16, so safetensors only checks the file and lists it. The tensors fill its end, with no gaps."""
    try:
        with safe_open(path, "numpy") as file:
            listed = {name: (file.get_slice(name).get_dtype(), file.get_slice(name).get_shape())
                      for name in file.offset_keys()}
    except SafetensorError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if others := {kind for kind, _ in listed.values()} - TYPES.keys():
        raise ValueError(f"{path} has weights of type {others.pop()}, and only {', '.join(TYPES)} are supported")
    sizes = [TYPES[kind].itemsize * math.prod(shape) for kind, shape in listed.values()]
    data, weights = memoryview(lw.empty(sum(sizes), dtype=lw.uint8)), {}
    with path.open("rb") as stream:
        stream.seek(-len(data), os.SEEK_END)
        stream.readinto(data)
    for (name, (kind, shape)), size in zip(listed.items(), sizes, strict=True):
        weights[name] = lw.frombuffer(data[:size], dtype=TYPES[kind], device=device).reshape(shape)
        data = data[size:]
    return weights


def load_model(folder: Path, device: lw.Device) -> Llama:
    config = Config.from_json(read_json(folder / "config.json"))
    weights: dict[str, lw.Array] = {}
    for path in sorted(folder.glob("model*.safetensors")):
        weights |= read_weights(path, device)
    if not weights:
        raise ValueError(f"{folder} has no weights in model.safetensors")
    return Llama(config, weights)


def load_tokenizer(folder: Path) -> "tokenizers.CompiledTokenizer":
    try:
        tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {folder / 'tokenizer.json'}: {error}") from None
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()
