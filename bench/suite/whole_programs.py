"""Work whose speed the compiler decides: batches of products, and what it fuses."""
from functools import partial
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, optional
from .single_ops import aligned, poison, random_f32

torch = optional("torch")


def attention(device: Device, heads: int, queries: int, keys: int, width: int) -> Iterator[Contest]:
    q, k = random_f32(1, heads, queries, width), random_f32(2, heads, keys, width)
    scores = aligned(q @ k.transpose(0, 2, 1))
    for text, a, b, right in (("a @ b.mT", q, k, k.transpose(0, 2, 1)), ("a @ b", scores, k, k)):
        expected = a.astype(np.float64) @ right
        y = aligned(expected.astype(np.float32))
        contenders: dict[str, Callable[[], Any]] = {"lanewise": device.program(text, {"a": a, "b": b}, {"out": y}),
                                                    "NumPy": partial(np.matmul, a, right, out=y)}
        if torch:
            contenders["PyTorch"] = partial(torch.bmm, *map(torch.from_numpy, (a, right)), out=torch.from_numpy(y))
        yield Contest(f"{heads} of {a.shape[1]}x{a.shape[2]} by {right.shape[1]}x{right.shape[2]}{text[5:]}", "f32",
                      a.size * right.shape[2], expected, 1e-4, contenders, partial(poison, y))


def batches(device: Device) -> Iterator[Contest]:
    for sizes in (9, 128, 128, 64), (32, 64, 64, 32), (9, 1, 512, 64), (1024, 16, 16, 16):
        yield from attention(device, *sizes)


def fused_or_not(device: Device, first: str, second: str, x: Array, w: Array) -> Contest:
    """`first` makes v from w, and `second` the result from v and x."""
    names = {"x": x, "w": w, "exp": np.exp, "tanh": np.tanh, "sin": np.sin, "sum": np.sum,
             "gelu_tanh": lambda a: a / 2 * (1 + np.tanh(0.7978845608 * (a + 0.044715 * a**3)))}
    v = aligned(eval(first, dict(names)))
    expected = eval(second, {**names, "v": v.astype(np.float64)})
    y = aligned(expected.astype(np.float32))
    inputs = {"x": x} if "x" in second else {}
    steps = device.program(first, {"w": w}, {"out": v}), device.program(second, {"v": v, **inputs}, {"out": y})
    whole = device.program(f"v = {first}; {second}", {"w": w, **inputs}, {"out": y})
    return Contest(f"v = {first}; {second}", "f32", max(x.size, w.size), expected, 1e-4,
                   {"lanewise": whole, "two programs": lambda: [step() for step in steps][1]}, lambda: poison(y))


def fusion(device: Device) -> Iterator[Contest]:
    x, row, column = random_f32(1, 1024, 1024), random_f32(2, 1024), random_f32(3, 1024, 1)
    for first, second, w in (("tanh(exp(w))", "x * v", row), ("sin(w)", "x * v", column), ("w * w + 1", "x * v", row),
                             ("1 / (w * w + 1)", "x + v", row), ("exp(w)", "sum(x * v, axis=1)", row),
                             ("exp(w)", "sum(x * v, axis=0)", column), ("exp(w)", "v[1:] - v[:-1]", x),
                             ("w * 2", "v[2:] + v[:-2] - v[1:-1]", x)):
        yield fused_or_not(device, first, second, x, w)
    yield fused_or_not(device, "gelu_tanh(w)", "sum(v * x, axis=-1)", random_f32(4, 3072), random_f32(5, 512, 3072))
