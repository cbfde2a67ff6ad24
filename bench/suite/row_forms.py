"""The peers' faster forms of the functions in whole_arrays.py. Each takes that row's inputs by name, and `out`."""
from functools import cache, partial
from typing import Any, Callable

import numpy as np

from .binding import Array
from .contest import optional

torch = optional("torch")
Form = Callable[..., Any]


@cache
def scratch(shape: tuple[int, ...], dtype: Any) -> Array:
    return np.empty(shape, dtype)


def row_sums(x: Array) -> Any:
    """On short rows this is faster than np.sum."""
    return np.einsum("...i->...", x)


def row_squares(x: Array) -> Any:
    return np.einsum("...i,...i", x, x) if x.ndim > 1 else np.dot(x, x)


def variance(x: Array, out: Array) -> Any:
    d = np.subtract(x, row_sums(x)[..., None] / x.shape[-1], out=scratch(x.shape, x.dtype))
    return np.divide(row_squares(d), x.shape[-1], out=out)


def logsumexp(x: Array, out: Array) -> Any:
    top, e = x.max(-1), scratch(x.shape, x.dtype)
    return np.add(np.log(row_sums(np.exp(np.subtract(x, top[..., None], out=e), out=e))), top, out=out)


def flat_add_at(x: Array, i: Array, v: Array, out: Array) -> Array:
    """add.at has a fast loop for one axis alone."""
    np.copyto(out, x)
    width = x[0].size
    np.add.at(out.reshape(-1), (i[:, None] * width + np.arange(width)).reshape(-1) if width > 1 else i, v.reshape(-1))
    return out


IN_NUMPY: dict[str, dict[str, Form]] = {
    "var": {"formula": variance},
    "std": {"formula": lambda x, out: np.sqrt(variance(x, out), out=out)},
    "logsumexp": {"formula": logsumexp},
    "index_add": {"NumPy, flat": flat_add_at},
}

IN_TORCH: dict[str, Form] = {
    "var": lambda x, out: torch.var(x, -1, correction=0, out=out),
    "std": lambda x, out: torch.std(x, -1, correction=0, out=out),
    "vector_norm": lambda x, out: torch.linalg.vector_norm(x, dim=-1, out=out),
    "logsumexp": lambda x, out: torch.logsumexp(x, -1, out=out),
    "softmax": lambda x, out: torch.softmax(x, -1, out=out),
    "log_softmax": lambda x, out: torch.log_softmax(x, -1, out=out),
    "uniform": lambda x, key, out: out.uniform_(),
    "normal": lambda x, key, out: out.normal_(),
    "cumulative_sum": lambda x, out: torch.cumsum(x, -1, out=out),
    "top_k": lambda x, out: torch.topk(x, 40)[1],
    "take": lambda x, i, out: torch.index_select(x, 0, i, out=out),
    "index_add": lambda x, i, v, out: torch.index_add(x, 0, i, v, out=out),
}


def other_forms(name: str, inputs: dict[str, Array], out: Array) -> dict[str, Callable[[], Any]]:
    arrays = {**inputs, "out": out}
    forms: dict[str, Callable[[], Any]] = {who: partial(form, **arrays) for who, form in IN_NUMPY.get(name, {}).items()}
    if torch and name in IN_TORCH:
        forms["PyTorch"] = partial(IN_TORCH[name], **{key: torch.from_numpy(array) for key, array in arrays.items()})
    return forms
