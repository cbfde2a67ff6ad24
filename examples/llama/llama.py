"""A Llama-style language model. A token's logits have the same bits however the text is fed, and on every device."""
import math
from collections.abc import Iterator, Sequence

import lanewise as lw
from configuration import Config

Cache = list[tuple[lw.Array, lw.Array]]  # each layer's keys and values
PIECE = 256  # tokens of a prompt at a time, which bounds the memory of their scores


class Llama:
    def __init__(self, config: Config, weights: dict[str, lw.Array]) -> None:
        config.check({name: weight.shape for name, weight in weights.items()})
        self.config, self.weights, self.device = config, weights, weights["model.norm.weight"].device
        self.frequencies = config.frequencies().to_device(self.device)
        self.positions = lw.arange(config.context, dtype=lw.int32, device=self.device)
        self.compiled = lw.compile(self.forward)

    def linear(self, name: str, x: lw.Array) -> lw.Array:
        y = x @ self.weights[f"{name}.weight"].T  # a bf16 weight is widened as it is read
        return y + self.weights[f"{name}.bias"] if f"{name}.bias" in self.weights else y

    def norm(self, name: str, x: lw.Array) -> lw.Array:
        scale = lw.rsqrt(lw.mean(x * x, axis=-1, keepdims=True) + self.config.epsilon)
        return x * scale * self.weights[f"{name}.weight"]

    def attend(self, name: str, x: lw.Array, keys: lw.Array, values: lw.Array, span: slice) -> lw.Array:
        batch, groups, _, size, _ = keys.shape
        here = self.positions[span, None]
        sin, cos = lw.sincos(here.astype(lw.float32) * self.frequencies)

        def heads(kind: str) -> lw.Array:
            y = self.linear(f"{name}.{kind}_proj", x)
            y = y.reshape(batch, len(x) // batch, groups, -1, size).transpose(0, 2, 3, 1, 4)
            a, b = y[..., :size // 2], y[..., size // 2:]
            return y if kind == "v" else lw.concat([a * cos - b * sin, b * cos + a * sin], axis=-1)

        keys[..., span], values[..., span, :] = heads("k").mT, heads("v")
        scores = heads("q") / math.sqrt(size) @ keys[..., :span.stop]
        shares = lw.softmax(lw.where(self.positions[:span.stop] <= here, scores, -lw.inf), axis=-1)
        mixed = (shares @ values[..., :span.stop, :]).transpose(0, 3, 1, 2, 4)
        return self.linear(f"{name}.o_proj", mixed.reshape(len(x), -1))

    def forward(self, tokens: lw.Array, cache: Cache, start: lw.Array, end: lw.Array, last: int) -> lw.Array:
        x = self.weights["model.embed_tokens.weight"][tokens.reshape(-1)].astype(lw.float32)
        for i, (keys, values) in enumerate(cache):
            layer = f"model.layers.{i}"
            h = self.norm(f"{layer}.input_layernorm", x)
            x = x + self.attend(f"{layer}.self_attn", h, keys, values, slice(start, end))
            h = self.norm(f"{layer}.post_attention_layernorm", x)
            h = lw.silu(self.linear(f"{layer}.mlp.gate_proj", h)) * self.linear(f"{layer}.mlp.up_proj", h)
            x = x + self.linear(f"{layer}.mlp.down_proj", h)
        table = "model.embed_tokens" if self.config.is_tied else "lm_head"
        return self.linear(table, self.norm("model.norm", x.reshape(*tokens.shape, -1)[:, -last:]))

    def new_cache(self, capacity: int, batch: int = 1) -> Cache:
        if capacity > self.config.context:
            raise ValueError(f"{capacity} tokens are more than the model's context of {self.config.context}")

        def room(*shape: int) -> lw.Array:
            return lw.zeros((batch, self.config.groups, 1, *shape), dtype=lw.float32, device=self.device)

        size = self.config.head_size
        return [(room(size, capacity), room(capacity, size)) for _ in range(self.config.layers)]

    def logits(self, rows: Sequence[Sequence[int]], cache: Cache, start: int = 0, last: int = 0) -> lw.Array:
        """Scores what follows each token, or each of the `last` few, and adds the tokens to the cache.

        The cache must hold the `start` tokens before. Pad a short row at its end, with any token.
        """
        tokens = lw.asarray(rows, dtype=lw.int32, device=self.device)
        end, capacity = start + tokens.shape[1], cache[0][0].shape[-1]
        if not 0 <= start < end <= capacity:
            raise ValueError(f"cannot put {end - start} tokens at position {start} of a cache for {capacity}")
        # As arrays, the positions can change without another trace.
        return self.compiled(tokens, cache, lw.asarray(start), lw.asarray(end), last)

    def generate(self, prompt: Sequence[int], count: int, seed: int, temperature: float, top_k: int) -> Iterator[int]:
        cache, fed, waiting = self.new_cache(len(prompt) + count), 0, list(prompt)
        while fed < len(prompt) + count - 1:
            piece, waiting = waiting[:PIECE], waiting[PIECE:]
            logits = self.logits([piece], cache, fed, last=1)[0, 0]
            fed += len(piece)
            if not waiting:
                waiting = [int(sample(logits, lw.random.fold_in(seed, fed, device=self.device), temperature, top_k))]
                yield waiting[0]


@lw.compile
def sample(logits: lw.Array, key: lw.Array, temperature: float, top_k: int) -> lw.Array:
    """With Gumbel noise on the logits, the greatest is a draw from their softmax."""
    best, tokens = lw.top_k(logits, min(top_k, logits.size))
    noise = -lw.log(-lw.log(lw.random.uniform(key, best.shape)))
    return tokens[lw.argmax(best + temperature * noise) if temperature else 0]
