"""Reads the config.json of a Llama-style model, and refuses what llama.py would compute wrongly."""
import math
from dataclasses import dataclass
from typing import Any

import lanewise as lw

SUPPORTED = {"model_type": ("llama", "mistral", "qwen2"), "hidden_act": ("silu",), "sliding_window": (None,),
             "quantization_config": (None,), "rope_interleaved": (False,), "partial_rotary_factor": (1,),
             "rope_type": ("default", "linear", "llama3")}
SIZES = ("num_hidden_layers", "hidden_size", "intermediate_size", "num_attention_heads", "num_key_value_heads",
         "head_dim", "vocab_size", "max_position_embeddings")
NUMBERS = ("rms_norm_eps", "rope_theta", "factor", "low_freq_factor", "high_freq_factor",
           "original_max_position_embeddings")


@dataclass(frozen=True)
class Config:
    layers: int
    width: int
    inner: int
    heads: int
    groups: int  # of heads that share their keys and values
    head_size: int
    vocabulary: int
    context: int
    epsilon: float
    rope: dict[str, Any]
    is_tied: bool  # the embedding also makes the logits

    @staticmethod
    def from_json(given: dict[str, Any]) -> "Config":
        rope = {"rope_theta": given.get("rope_theta", 10000)}
        if not isinstance(scaling := given.get("rope_scaling") or given.get("rope_parameters") or {}, dict):
            raise ValueError(f"the model's rope_scaling is {scaling!r}, and not a set of settings")
        rope |= scaling
        rope.setdefault("rope_type", rope.get("type", "default"))
        window = 4096 if given.get("model_type") == "mistral" else None
        settings: dict[str, Any] = {"model_type": None, "sliding_window": window}
        settings |= given | rope
        if given.get("model_type") == "qwen2" and not given.get("use_sliding_window"):
            settings["sliding_window"] = None
        for name, allowed in SUPPORTED.items():
            if settings.get(name, allowed[0]) not in allowed:
                raise ValueError(f"the model's {name} is {settings[name]!r}, and only "
                                 f"{' or '.join(map(repr, allowed))} is supported")
        for name in SIZES + NUMBERS:
            value, kinds = settings.get(name, 1), (int,) if name in SIZES else (int, float)
            is_left_out = value is None and name in ("num_key_value_heads", "head_dim")
            if not is_left_out and (type(value) not in kinds or not 0 < value < math.inf):
                raise ValueError(f"the model's {name} is {value!r}, and not a positive {kinds[-1].__name__}")
        try:
            width, heads = given["hidden_size"], given["num_attention_heads"]
            config = Config(given["num_hidden_layers"], width, given["intermediate_size"], heads,
                            given.get("num_key_value_heads") or heads, given.get("head_dim") or width // heads,
                            given["vocab_size"], given["max_position_embeddings"], given.get("rms_norm_eps", 1e-6),
                            rope, given.get("tie_word_embeddings", False))
            config.frequencies()
        except KeyError as missing:
            raise ValueError(f"the model's configuration has no {missing}") from None
        if heads % config.groups:
            raise ValueError(f"the model's {heads} heads cannot be shared among {config.groups} groups")
        if config.head_size % 2:
            raise ValueError(f"the model's heads have the odd size {config.head_size}, and so cannot turn in pairs")
        return config

    def frequencies(self) -> lw.Array:
        """How far each pair of a head's elements turns from one position to the next."""
        rope, size = self.rope, self.head_size
        plain: lw.Array = 1 / rope["rope_theta"] ** (lw.arange(0, size, 2, dtype=lw.float32) / size)
        if rope["rope_type"] == "default":
            return plain
        slowed = plain / float(rope["factor"])
        if rope["rope_type"] == "linear":
            return slowed
        turns, low = plain * rope["original_max_position_embeddings"] / math.tau, rope["low_freq_factor"]
        kept = lw.clip((turns - low) / (rope["high_freq_factor"] - low), 0, 1)
        return (1 - kept) * slowed + kept * plain

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Of the weights that the model needs. A projection may also have a bias."""
        queries, keys = self.heads * self.head_size, self.groups * self.head_size
        layer = {"input_layernorm": (self.width,), "post_attention_layernorm": (self.width,),
                 "self_attn.q_proj": (queries, self.width), "self_attn.k_proj": (keys, self.width),
                 "self_attn.v_proj": (keys, self.width), "self_attn.o_proj": (self.width, queries),
                 "mlp.gate_proj": (self.inner, self.width), "mlp.up_proj": (self.inner, self.width),
                 "mlp.down_proj": (self.width, self.inner)}
        shapes = {f"model.layers.{i}.{name}.weight": shape for i in range(self.layers) for name, shape in layer.items()}
        tables = ["model.embed_tokens.weight"] + ["lm_head.weight"] * (not self.is_tied)
        return shapes | dict.fromkeys(tables, (self.vocabulary, self.width)) | {"model.norm.weight": (self.width,)}

    def check(self, found: dict[str, tuple[int, ...]]) -> None:
        needed = self.shapes()
        allowed = needed | {name[:-6] + "bias": shape[:1] for name, shape in needed.items() if "_proj." in name}
        allowed["lm_head.weight"] = self.vocabulary, self.width
        for name in needed | found:
            if found.get(name) != allowed.get(name) and not name.endswith("rotary_emb.inv_freq"):
                raise ValueError(f"the weight {name} has the shape {found.get(name)}, "
                                 f"but the model's configuration calls for {allowed.get(name)}")
