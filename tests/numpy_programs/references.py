"""What scans, sorts and sums at indices must give, bit for bit, written from the manual."""
import numpy as np

RUN = 256


def start_of(function, dtype):
    return np.array(1 if function is np.multiply else -0.0).astype(dtype)


def chain_scan(function, x):
    """Along the last axis. Each result is a sum of finished runs and of its own run so far, at every level."""
    if x.shape[-1] <= RUN:
        return function.accumulate(x, -1, x.dtype)
    runs = -(-x.shape[-1] // RUN)
    padded = np.full((*x.shape[:-1], runs * RUN), start_of(function, x.dtype))
    padded[..., :x.shape[-1]] = x
    y = function.accumulate(padded.reshape(*x.shape[:-1], runs, RUN), -1, x.dtype).reshape(padded.shape)
    span = RUN
    while span < x.shape[-1]:
        finished = np.full((*x.shape[:-1], -(-y.shape[-1] // span // RUN) * RUN + 1), start_of(function, x.dtype))
        totals = y[..., span - 1::span]
        finished[..., 1:1 + totals.shape[-1]] = totals
        before = finished[..., :-1].reshape(*x.shape[:-1], -1, RUN)
        before[..., 0] = start_of(function, x.dtype)
        carries = function.accumulate(before, -1, x.dtype).reshape(*x.shape[:-1], -1)
        y = function(carries[..., np.arange(y.shape[-1]) // span], y)
        span *= RUN
    return y[..., :x.shape[-1]]


def chain_sum(terms):
    """Along the first axis, straight from the definition."""
    while len(terms) > RUN:
        terms = np.array([chain_sum(terms[at:at + RUN]) for at in range(0, len(terms), RUN)])
    return np.add.accumulate(terms, 0, terms.dtype)[-1]


def index_add(x, indices, values, axis=0):
    x = np.moveaxis(np.array(x), axis, 0)
    axis %= x.ndim
    rest = x.shape[1:]
    values = np.broadcast_to(values, rest[:axis] + np.shape(indices) + rest[axis:]).astype(x.dtype)
    values = np.moveaxis(values.reshape(*rest[:axis], np.size(indices), *rest[axis:]), axis, 0)
    destinations = np.arange(len(x))[np.ravel(indices)]
    order = np.argsort(destinations, kind="stable")
    found, starts = np.unique(destinations[order], return_index=True)
    for destination, positions in zip(found, np.split(order, starts[1:])):
        x[destination] += chain_sum(values[positions])
    return np.moveaxis(x, 0, axis)


def argsort(x, axis=-1, descending=False):
    """Stable, with -0 below +0 and NaN greatest."""
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape) * 2
    if x.dtype.kind == "f":
        ranks -= (x == 0) & np.signbit(x)
    return np.argsort(-ranks if descending else ranks, axis, kind="stable")
