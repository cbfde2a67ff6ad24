"""The step of examples/training, beside eager PyTorch and jax.jit, each on all cores.

The peers take a batch whole, since they do not promise one result for any number of ranks.
"""
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .binding import Array
from .contest import Timing, is_chosen, optional, race

sys.path.append(str(Path(__file__).parents[2] / "examples" / "training"))
import dataset  # noqa: E402
import lanewise as lw  # noqa: E402
import network  # noqa: E402

jax, torch = optional("jax"), optional("torch")
EPOCHS, TIMED_STEPS = 10, 8
ACCURACY_SLACK = 0.01  # seeds differ by about a third of this


class Trainer(NamedTuple):
    train: Callable[[Array], None]  # takes a step for each row of indices, and waits for the last
    weights: Callable[[], list[Any]]


def in_lanewise(settings: network.Settings, images: lw.Array, labels: lw.Array) -> Trainer:
    state = network.initial_state(settings, images.device)

    def train(batches: Array) -> None:
        for batch in lw.asarray(batches).reshape(len(batches), network.SHARDS, -1):
            network.update(settings, state,
                           network.gradients(settings, state, images, labels, batch, 0, network.SHARDS))
    return Trainer(train, lambda: state.weights)


def first_weights(settings: network.Settings) -> list[Array]:
    weights = network.initial_state(settings, lw.Device()).weights
    return [np.array(w[0] if i % 2 else w) for i, w in enumerate(weights)]


def in_torch(settings: network.Settings, images: lw.Array, labels: lw.Array) -> Trainer:
    functional = torch.nn.functional
    torch.manual_seed(settings.seed)
    inputs, targets = torch.tensor(np.asarray(images)) / 255, torch.tensor(np.asarray(labels)).long()
    weights = [torch.tensor(w, requires_grad=True) for w in first_weights(settings)]
    adam = torch.optim.Adam(weights, settings.rate, (network.BETA1, network.BETA2), network.EPSILON, fused=True)

    def train(batches: Array) -> None:
        for rows in torch.from_numpy(batches):
            x = inputs.index_select(0, rows)
            for w, b in zip(weights[:-2:2], weights[1:-2:2]):
                x = torch.addmm(b, x, w).relu_()
                # This is faster than PyTorch's own dropout.
                x = x * torch.rand(x.shape).ge_(settings.dropout).mul_(1 / (1 - settings.dropout))
            adam.zero_grad()
            functional.cross_entropy(torch.addmm(weights[-1], x, weights[-2]), targets[rows]).backward()
            adam.step()
    return Trainer(train, lambda: [w.detach() for w in weights])


def in_jax(settings: network.Settings, images: lw.Array, labels: lw.Array) -> Trainer:
    jnp = jax.numpy

    def loss(weights: Any, x: Any, y: Any, key: Any) -> Any:
        for i in range(0, len(weights) - 2, 2):
            x = jax.nn.relu(x @ weights[i] + weights[i + 1])
            is_kept = jax.random.bernoulli(jax.random.fold_in(key, i), 1 - settings.dropout, x.shape)
            x = jnp.where(is_kept, x * (1 / (1 - settings.dropout)), 0)
        log_chances = jax.nn.log_softmax(x @ weights[-2] + weights[-1])
        return -jnp.sum(log_chances * jax.nn.one_hot(y, settings.widths[-1])) / settings.batch

    def step(state: Any, inputs: Any, targets: Any, rows: Any) -> Any:
        weights, means, squares, count = state
        key, count = jax.random.fold_in(jax.random.key(settings.seed), count), count + 1
        gradients = jax.grad(loss)(weights, inputs[rows] * (1 / 255), targets[rows], key)
        rate, unbias = settings.rate / (1 - network.BETA1 ** count), jax.lax.rsqrt(1 - network.BETA2 ** count)
        means = [network.BETA1 * m + (1 - network.BETA1) * g for m, g in zip(means, gradients)]
        squares = [network.BETA2 * v + (1 - network.BETA2) * g * g for v, g in zip(squares, gradients)]
        weights = [w - rate * m / (jnp.sqrt(v) * unbias + network.EPSILON) for w, m, v in zip(weights, means, squares)]
        return [weights, means, squares, count]

    compiled = jax.jit(step, donate_argnums=0)
    inputs, targets = jnp.array(np.asarray(images)), jnp.array(np.asarray(labels))
    state = [*([make(w) for w in first_weights(settings)] for make in (jnp.array, jnp.zeros_like, jnp.zeros_like)),
             jnp.int32(0)]

    def train(batches: Array) -> None:
        for rows in batches.astype(np.int32):
            state[:] = compiled(state, inputs, targets, rows)
        jax.block_until_ready(state)
    return Trainer(train, lambda: list(state[0]))


def batches_of(settings: network.Settings, epoch: int, examples: int) -> Array:
    return np.array(network.shuffled_batches(settings, epoch, examples, lw.Device())).reshape(-1, settings.batch)


def trained(settings: network.Settings) -> dict[str, Trainer]:
    """Each after a whole run from the same weights, and checked by its accuracy."""
    (images, labels), (test_images, test_labels) = (dataset.load(dataset.DEBIAN_FOLDER, part, settings.widths[-1])
                                                    for part in ("train", "t10k"))
    makers = {"lanewise": in_lanewise, "PyTorch": torch and in_torch, "JAX": jax and in_jax}
    trainers = {who: make(settings, images, labels) for who, make in makers.items() if make}
    accuracies = {}
    for who, trainer in trainers.items():
        for epoch in range(EPOCHS):
            trainer.train(batches_of(settings, epoch, len(images)))
        weights = [lw.asarray(np.array(np.asarray(w))) for w in trainer.weights()]
        accuracies[who] = int(network.count_right(weights, test_images, test_labels)) / len(test_labels)
        print(f"{who} reaches a test accuracy of {accuracies[who]:.2%}", file=sys.stderr)
    if max(accuracies.values()) - min(accuracies.values()) > ACCURACY_SLACK:
        raise SystemExit("they do not train the same network")
    return trainers


def steps() -> Iterator[Timing]:
    settings, work = network.Settings(), "training step"
    if is_chosen(work):
        batches = batches_of(settings, EPOCHS, 60_000)[:TIMED_STEPS]
        runs = {who: partial(trainer.train, batches) for who, trainer in trained(settings).items()}
        for who, seconds in race(runs, calls=1, is_brief=False).items():
            yield Timing("training", work, "f32", "cpu", settings.batch, who, seconds / TIMED_STEPS)
