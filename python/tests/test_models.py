"""Whole models are traced once, and have the bits of running them eagerly."""
import os

import lanewise as lw
import pytest
from support import bits, counted, normal

WIDTH, HEADS, SHARED_HEADS, WORDS, LONGEST = 24, 4, 2, 50, 12
HEAD = WIDTH // HEADS


def make_language_model():
    shapes = {"q": (WIDTH, WIDTH), "k": (SHARED_HEADS * HEAD, WIDTH), "v": (SHARED_HEADS * HEAD, WIDTH),
              "o": (WIDTH, WIDTH), "gate": (40, WIDTH), "up": (40, WIDTH), "down": (WIDTH, 40)}
    layers = [{name: normal(10 * layer + i, *shape, dtype=lw.bfloat16) / 4
               for i, (name, shape) in enumerate(shapes.items())} for layer in range(2)]
    return {"words": normal(99, WORDS, WIDTH, dtype=lw.bfloat16), "layers": layers}


def make_cache(device=None):
    shape = SHARED_HEADS, 1, LONGEST, HEAD
    return [[lw.zeros(shape, dtype=lw.float32, device=device) for _ in "kv"] for _ in range(2)]


def score(model, cache, tokens, start):
    count, end = len(tokens), start + len(tokens)
    places = lw.arange(LONGEST, device=tokens.device)
    positions = places[start:end, None]
    sin, cos = lw.sincos(positions.astype(lw.float32) * 1e4 ** (places[:HEAD:2].astype(lw.float32) / -HEAD))

    def heads(x):
        return x.reshape(count, SHARED_HEADS, -1, HEAD).transpose(1, 2, 0, 3)

    def rotated(x):
        a, b = x[..., :HEAD // 2], x[..., HEAD // 2:]
        return lw.concat([a * cos - b * sin, b * cos + a * sin], axis=-1)

    def norm(x):
        return x * lw.rsqrt(lw.mean(x * x, axis=-1, keepdims=True) + 1e-5)

    x = model["words"][tokens].astype(lw.float32)
    for layer, (keys, values) in zip(model["layers"], cache, strict=True):
        q, k, v = (heads(norm(x) @ layer[name].T) for name in "qkv")
        keys[:, :, start:end], values[:, :, start:end] = rotated(k), v
        scores = lw.where(places[:end] <= positions, rotated(q) @ keys[:, :, :end].mT, -lw.inf)
        mixed = lw.softmax(scores * HEAD**-0.5, axis=-1) @ values[:, :, :end]
        x += mixed.transpose(2, 0, 1, 3).reshape(count, WIDTH) @ layer["o"].T
        x += (lw.silu(norm(x) @ layer["gate"].T) * (norm(x) @ layer["up"].T)) @ layer["down"].T
    return norm(x) @ model["words"].T


@pytest.mark.parametrize("device", ["cpu", "opencl"] if os.environ.get("LANEWISE_TEST_FULL") else ["cpu"])
def test_a_language_model_token_by_token(device, request):
    device = request.getfixturevalue(device) if device == "opencl" else device
    model, tokens = make_language_model(), lw.random.randint(1, LONGEST, 0, WORDS)
    (compiled, traces), at_once, in_turn = counted(score), make_cache(), make_cache(device)
    moved, given = lw.tree_map(lambda x: x.to_device(device), (model, tokens))
    logits = lw.concat([compiled(moved, in_turn, given[i:i + 1], lw.asarray(i)) for i in range(LONGEST)])
    assert bits((logits, in_turn)) == bits((score(model, at_once, tokens, 0), at_once))
    assert len(traces) == 1 and lw.all(lw.isfinite(logits))


def loss_of(weights, x, labels, key):
    hidden = lw.relu(x @ weights["hidden"]["w"] + weights["hidden"]["b"])
    hidden = lw.where(lw.random.uniform(key, hidden.shape) < 0.9, hidden / 0.9, 0)
    scores = lw.log_softmax(hidden @ weights["out"]["w"] + weights["out"]["b"], axis=-1)
    return -lw.mean(lw.take_along_axis(scores, labels[:, None]))


def adam_step(state, x, labels):
    state["step"] += 1
    loss, gradients = lw.value_and_grad(loss_of)(state["weights"], x, labels, lw.random.fold_in(7, state["step"]))
    t = state["step"].astype(lw.float32)

    def update(w, g, mean, square):
        mean += 0.1 * (g - mean)
        square += 0.001 * (g * g - square)
        w -= 0.02 * mean / (1 - 0.9**t) / (lw.sqrt(square / (1 - 0.999**t)) + 1e-8)

    lw.tree_map(update, state["weights"], gradients, state["means"], state["squares"])
    return loss


def make_state():
    weights = {name: {"w": normal(m, m, n) / 3, "b": lw.zeros(n, dtype=lw.float32)}
               for name, m, n in (("hidden", 4, 16), ("out", 16, 4))}
    return {"weights": weights, "means": lw.tree_map(lw.zeros_like, weights),
            "squares": lw.tree_map(lw.zeros_like, weights), "step": lw.asarray(0)}


def test_adam_on_nested_dicts():
    x = normal(1, 64, 4)
    labels, (compiled, traces), eager, traced = lw.argmax(x, axis=1), counted(adam_step), make_state(), make_state()
    losses = [compiled(traced, x, labels) for _ in range(40)]
    assert bits((losses, traced)) == bits(([adam_step(eager, x, labels) for _ in range(40)], eager))
    assert len(traces) == 1 and losses[-1] < losses[0] / 3
