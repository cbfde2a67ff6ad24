"""A multilayer perceptron with dropout, and Adam. Every random number is a function of the seed and the step."""
import itertools
import math
from dataclasses import dataclass

import lanewise as lw

# A batch is always cut into this many shards, whose gradients are summed in one order, whoever computed them.
SHARDS = 4
INITIALISE, SHUFFLE, DROP = range(3)  # the streams of random numbers
BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

Arrays = list[lw.Array]


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    widths: tuple[int, ...] = (784, 256, 128, 10)
    batch: int = 256
    dropout: float = 0.2
    rate: float = 0.001

    def key(self, stream: int, n: int | lw.Array) -> lw.Array:
        device = n.device if isinstance(n, lw.Array) else None
        return lw.random.fold_in(lw.random.fold_in(self.seed, stream, device=device), n)


@dataclass
class State:
    weights: Arrays  # each layer's matrix, then its biases as one row
    means: Arrays  # Adam's running means of the gradients
    squares: Arrays  # and of their squares
    step: lw.Array


def initial_state(settings: Settings, device: lw.Device) -> State:
    weights = []
    for layer, (n, m) in enumerate(itertools.pairwise(settings.widths)):
        matrix = lw.random.normal(settings.key(INITIALISE, layer), (n, m), device=device) * math.sqrt(2 / n)
        weights += [matrix, lw.zeros((1, m), dtype=lw.float32, device=device)]
    means, squares = ([lw.zeros_like(w) for w in weights] for _ in range(2))
    return State(weights, means, squares, lw.asarray(0, device=device))


def shuffled_batches(settings: Settings, epoch: int, examples: int, device: lw.Device) -> lw.Array:
    """Indices by [batch, shard, row]. Examples that do not fill a batch sit this epoch out."""
    order = lw.random.permutation(settings.key(SHUFFLE, epoch), examples, device=device)
    return order[:examples - examples % settings.batch].reshape(-1, SHARDS, settings.batch // SHARDS)


def logits(weights: Arrays, images: lw.Array, dropout: float = 0, keys: lw.Array | None = None) -> lw.Array:
    x = images.astype(lw.float32) * (1 / 255)
    for i in range(0, len(weights) - 2, 2):
        x = lw.relu(x @ weights[i] + weights[i + 1])
        if keys is not None:
            is_kept = lw.random.uniform(lw.random.fold_in(keys, i), x.shape[1:]) >= dropout
            x = lw.where(is_kept, x * (1 / (1 - dropout)), 0)
    return x @ weights[-2] + weights[-1]


@lw.compile
def gradients(settings: Settings, state: State, images: lw.Array, labels: lw.Array, batch: lw.Array,
              first: int, end: int) -> Arrays:
    """Those of the batch's mean loss, for each of the shards from `first` to below `end`, along a new first axis."""
    rows = batch[first:end]
    keys = lw.random.split(settings.key(DROP, state.step), SHARDS)[first:end]

    def loss(weights: Arrays) -> lw.Array:
        log_chances = lw.log_softmax(logits(weights, images[rows], settings.dropout, keys), axis=-1)
        is_right = labels[rows][..., None] == lw.arange(settings.widths[-1], device=labels.device)
        return -lw.sum(lw.where(is_right, log_chances, 0)) / settings.batch

    # Each shard gets a view of the weights of its own, and so a gradient of its own.
    result: Arrays = lw.grad(loss)([lw.broadcast_to(w, (end - first, *w.shape)) for w in state.weights])
    return result


@lw.compile
def update(settings: Settings, state: State, by_shard: Arrays) -> None:
    """One step of Adam, in place."""
    state.step += 1
    step = state.step.astype(lw.float32)  # Python's own ** would use the system's libm, whose bits vary
    rate, unbias = settings.rate / (1 - BETA1 ** step), lw.rsqrt(1 - BETA2 ** step)
    for w, mean, square, shards in zip(state.weights, state.means, state.squares, by_shard, strict=True):
        gradient = sum(shards[1:], shards[0])
        mean[...] = BETA1 * mean + (1 - BETA1) * gradient
        square[...] = BETA2 * square + (1 - BETA2) * gradient * gradient
        w -= rate * mean / (lw.sqrt(square) * unbias + EPSILON)


@lw.compile
def count_right(weights: Arrays, images: lw.Array, labels: lw.Array) -> lw.Array:
    return lw.count_nonzero(lw.argmax(logits(weights, images), axis=-1) == labels)
