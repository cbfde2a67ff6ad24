"""A Llama-style language model. A token's logits have the same bits however the text is fed, and on every device."""
import math
from collections.abc import Iterator, Sequence

import lanewise as lw
from configuration import Config

PIECE = 256  # tokens of a prompt at a time, which bounds the memory of their scores
Cache = list[tuple[lw.Array, lw.Array]]  # each layer's keys and values


def frequencies(config: Config) -> lw.Array:
    rope, size = config.rope, config.head_size
    plain = 1 / rope["rope_theta"] ** (lw.arange(0, size, 2, dtype=lw.float32) / size)
    if rope["rope_type"] != "llama3":
        return plain / rope["factor"] if rope["rope_type"] == "linear" else plain
    turns = plain * rope["original_max_position_embeddings"] / math.tau
    kept = lw.clip((turns - rope["low_freq_factor"]) / (rope["high_freq_factor"] - rope["low_freq_factor"]), 0, 1)
    return (1 - kept) * plain / rope["factor"] + kept * plain


class Llama:
    def __init__(self, config: Config, weights: dict[str, lw.Array]) -> None:
        config.check({name: weight.shape for name, weight in weights.items()})
        self.config, self.weights, self.device = config, weights, weights["model.norm.weight"].device
        self.frequencies = frequencies(config).to_device(self.device)
        self.positions = lw.arange(config.context, dtype=lw.int32, device=self.device)
        self._forward = lw.compile(self._forward)

    def _linear(self, name: str, x: lw.Array) -> lw.Array:
        y = x @ self.weights[f"{name}.weight"].T  # a narrow weight is widened as it is read
        return y + self.weights[f"{name}.bias"] if f"{name}.bias" in self.weights else y

    def _norm(self, name: str, x: lw.Array) -> lw.Array:
        return x * lw.rsqrt(lw.mean(x * x, axis=-1, keepdims=True) + self.config.epsilon) * self.weights[f"{name}.weight"]

    def _attend(self, name: str, x: lw.Array, keys: lw.Array, values: lw.Array, start: lw.Array, end: lw.Array) -> lw.Array:
        (batch, count, _), groups, size = x.shape, self.config.groups, self.config.head_size
        here = self.positions[start:end, None]
        sin, cos = lw.sincos(here.astype(lw.float32) * self.frequencies)

        def heads(kind: str) -> lw.Array:
            y = self._linear(f"{name}.{kind}_proj", x).reshape(batch, count, groups, -1, size).transpose(0, 2, 3, 1, 4)
            a, b = y[..., :size // 2], y[..., size // 2:]
            return y if kind == "v" else lw.concat([a * cos - b * sin, b * cos + a * sin], axis=-1)

        keys[..., start:end], values[..., start:end, :] = heads("k").mT, heads("v")
        scores = heads("q") @ keys[..., :end] / math.sqrt(size)
        mixed = lw.softmax(lw.where(self.positions[:end] <= here, scores, -lw.inf), axis=-1) @ values[..., :end, :]
        return self._linear(f"{name}.o_proj", mixed.transpose(0, 3, 1, 2, 4).reshape(batch, count, -1))

    def _forward(self, tokens: lw.Array, cache: Cache, start: lw.Array, end: lw.Array, last: int) -> lw.Array:
        x = self.weights["model.embed_tokens.weight"][tokens].astype(lw.float32)
        for i, (keys, values) in enumerate(cache):
            name = f"model.layers.{i}"
            x = x + self._attend(f"{name}.self_attn", self._norm(f"{name}.input_layernorm", x), keys, values, start, end)
            h = self._norm(f"{name}.post_attention_layernorm", x)
            h = lw.silu(self._linear(f"{name}.mlp.gate_proj", h)) * self._linear(f"{name}.mlp.up_proj", h)
            x = x + self._linear(f"{name}.mlp.down_proj", h)
        return self._linear("model.embed_tokens" if self.config.is_tied else "lm_head", self._norm("model.norm", x[:, -last:]))

    def new_cache(self, capacity: int, batch: int = 1) -> Cache:
        if capacity > self.config.context:
            raise ValueError(f"{capacity} tokens are more than the model's context of {self.config.context}")
        shape, size = (batch, self.config.groups, 1), self.config.head_size
        return [(lw.zeros((*shape, size, capacity), dtype=lw.float32, device=self.device),
                 lw.zeros((*shape, capacity, size), dtype=lw.float32, device=self.device)) for _ in range(self.config.layers)]

    def logits(self, tokens: Sequence[Sequence[int]], cache: Cache, start: int = 0, last: int | None = None) -> lw.Array:
        given = lw.asarray(tokens, dtype=lw.int32, device=self.device)
        return self._forward(given, cache, lw.asarray(start), lw.asarray(start + given.shape[1]), last or given.shape[1])
