"""The same model in llama.cpp, through its C interface."""
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import lanewise as lw
import llama_cpp as c
import numpy as np
from llama import Llama


def convert(model: Llama, dtype: lw.DType, path: Path) -> None:
    config, writer = model.config, gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config.layers)
    writer.add_context_length(config.context)
    writer.add_embedding_length(config.width)
    writer.add_feed_forward_length(config.inner)
    writer.add_head_count(config.heads)
    writer.add_head_count_kv(config.groups)
    writer.add_layer_norm_rms_eps(config.epsilon)
    writer.add_rope_freq_base(config.rope["rope_theta"])
    writer.add_vocab_size(config.vocabulary)
    writer.add_tokenizer_model("no_vocab")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.layers)
    kind = gguf.GGMLQuantizationType.BF16 if dtype is lw.bfloat16 else gguf.GGMLQuantizationType.F16
    for name, weight in model.weights.items():
        if "q_proj" in name or "k_proj" in name:  # it turns neighbours, where the published weights pair up halves
            halves = weight.reshape(-1, 2, config.head_size // 2, config.width)
            weight = halves.transpose(0, 2, 1, 3).reshape(weight.shape)
        own = names.get_name(name, try_suffixes=(".weight",))
        if weight.ndim == 1:
            writer.add_tensor(own, np.asarray(weight.astype(lw.float32)))
        else:
            data = np.frombuffer(weight.astype(dtype).tobytes(), np.uint8).reshape(len(weight), -1)
            writer.add_tensor(own, data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class Peer:
    def __init__(self, path: Path, threads: int, has_flash_attention: bool, vocabulary: int) -> None:
        c.llama_backend_init()
        settings = c.llama_context_default_params()
        settings.n_ctx = settings.n_batch = settings.n_ubatch = 512
        settings.n_threads = settings.n_threads_batch = threads
        settings.flash_attn_type = int(has_flash_attention)
        model = c.llama_model_load_from_file(bytes(path), c.llama_model_default_params())
        self.context, self.vocabulary = c.llama_init_from_model(model, settings), vocabulary

    def last_logits(self, pieces: Sequence[Sequence[int]]) -> Any:
        c.llama_memory_clear(c.llama_get_memory(self.context), False)
        for piece in pieces:
            tokens = (c.llama_token * len(piece))(*piece)
            if c.llama_decode(self.context, c.llama_batch_get_one(tokens, len(piece))):
                raise SystemExit("llama.cpp could not decode")
        return np.ctypeslib.as_array(c.llama_get_logits_ith(self.context, -1), (self.vocabulary,))
