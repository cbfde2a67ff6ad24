"""The Python package, beside NumPy, jax.jit and the C interface. Its results are new arrays, as are NumPy's."""
import functools
import itertools
import re
from typing import Any, Callable, Iterator

import lanewise as lw
import numpy as np

from .binding import Array, Device
from .contest import Contest, optional
from .single_ops import aligned, poison, random_f32

jax = optional("jax")

ARITHMETIC = ["x + y", "x * 2.5", "x / y", "x > y", "xp.where(mask, x, y)", "xp.maximum(x, y)", "x.astype(xp.int32)"]
FUNCTIONS = ["xp.sqrt(y)", "xp.exp(x)", "xp.log(y)", "xp.sin(x)", "xp.tanh(x)", "y ** x"]
REDUCTIONS = ["xp.sum(y)", "xp.mean(y)", "xp.max(x)", "xp.argmax(x)", "xp.sum(y, axis=0)", "xp.sum(y, axis=1)"]
OTHERS = ["x @ y", "x[1:]", "x.T", "xp.reshape(x, (2, 8))", "xp.zeros((4, 4))", "xp.concat([x, y])", "xp.sort(x)",
          "x[rows]", "x[mask]", "xp.clip(x, 0, 1)", "xp.std(x)", "xp.arange(16)"]


def eager(texts: list[str], side: int, dtype: str) -> Iterator[Contest]:
    x, y = random_f32(1, side, side).astype(dtype), np.abs(random_f32(2, side, side)).astype(dtype) + 1
    theirs = {"x": aligned(x), "y": aligned(y), "mask": x > y - 3, "rows": np.array([3, 0, 0, 1])}
    ours = {name: lw.asarray(array) for name, array in theirs.items()}
    for text in texts:
        contenders = {"lanewise": eval(f"lambda: {text}", {"xp": lw, **ours}),
                      "NumPy": eval(f"lambda: {text}", {"xp": np, **theirs})}
        # NumPy's methods skip a layer of Python that its functions have.
        if (method := re.sub(r"xp\.(sum|mean|max|argmax|std|clip|reshape)\((\w)(?:, )?", r"\2.\1(", text)) != text:
            contenders["NumPy, method"] = eval(f"lambda: {method}", dict(theirs))
        yield Contest(text.replace("xp.", ""), dtype.replace("float", "f"), x.size, contenders["NumPy"]() * 1, 1e-4,
                      contenders)


def small() -> Iterator[Contest]:
    return eager(ARITHMETIC + FUNCTIONS[1:2] + REDUCTIONS[::2] + OTHERS, 4, "float32")


def large() -> Iterator[Contest]:
    for dtype in "float32", "float64":
        yield from eager(ARITHMETIC + FUNCTIONS + REDUCTIONS, 1024, dtype)


def bell(xp: Any, a: Any, b: Any) -> Any:
    return a * b + xp.exp(-a * a)


def distance(xp: Any, a: Any, b: Any) -> Any:
    return xp.sum((a - b) ** 2)


def layer(xp: Any, a: Any, b: Any) -> Any:
    return xp.tanh(a @ b.T / 64 + b[0])


def against_c(device: Device) -> Iterator[Contest]:
    """The C program writes into the same array each time."""
    for function, text, side in ((bell, "a*b + exp(-a*a)", 1024), (distance, "sum((a - b)**2)", 1024),
                                 (layer, "tanh(a @ b.T / 64 + b[0])", 256)):
        a, b = random_f32(1, side, side), random_f32(2, side, side)
        expected = function(np, a.astype(np.float64), b)
        y = aligned(np.asarray(expected, np.float32))
        compiled = lw.compile(functools.partial(function, lw))
        yield Contest(text, "f32", 1 << 20, expected, 1e-4,
                      {"lanewise": functools.partial(compiled, lw.asarray(a), lw.asarray(b)),
                       "C": device.program(text, {"a": a, "b": b}, {"out": y})}, functools.partial(poison, y))


def descend(xp: Any, weights: dict[str, Any], x: Any) -> Any:
    def loss(weights: dict[str, Any]) -> Any:
        return xp.mean((xp.tanh(x @ weights["w"] + weights["b"]) - x) ** 2)
    gradients = (lw if xp is lw else jax).grad(loss)(weights)
    return weights["w"] - 0.1 * gradients["w"] + gradients["b"]


def small_functions(xp: Any) -> dict[str, tuple[Callable[..., Any], tuple[Any, Any]]]:
    a, b = xp.asarray(random_f32(1, 4, 4)), xp.asarray(random_f32(2, 4, 4) / 4)
    return {"a*b + exp(-a*a)": (functools.partial(bell, xp), (a, b)),
            "a layer": (functools.partial(layer, xp), (a, b)),
            "a step of gradient descent": (functools.partial(descend, xp), ({"w": b, "b": a[0]}, a))}


def against_jax(make_run: Callable[..., Callable[[], Any]]) -> Iterator[Contest]:
    """`make_run` takes the compiler, the function and its arguments."""
    if not jax:
        return
    theirs = small_functions(jax.numpy)
    for work, (function, arguments) in small_functions(lw).items():
        expected: Array = np.asarray(theirs[work][0](*theirs[work][1]))
        in_jax = make_run(jax.jit, *theirs[work])
        yield Contest(work, "f32", 16, expected, 1e-4, {"lanewise": make_run(lw.compile, function, arguments),
                                                        "JAX": functools.partial(finished, in_jax)})


def finished(run: Callable[[], Any]) -> Any:
    return run().block_until_ready()


def later_calls() -> Iterator[Contest]:
    return against_jax(lambda compiler, function, arguments: functools.partial(compiler(function), *arguments))


def first_calls() -> Iterator[Contest]:
    def make_run(compiler: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[[], Any]:
        # Neither side may find the program in a cache, so each ends in other steps, which change no value.
        steps: list[Callable[[Any], Any]] = [lambda y: y + 0, lambda y: y - 0, lambda y: y * 1, lambda y: y / 1]
        endings = itertools.cycle(itertools.product(steps, repeat=4))

        def run() -> Any:
            a, b, c, d = next(endings)
            return compiler(lambda *args: d(c(b(a(function(*args))))))(*arguments)
        return run
    return against_jax(make_run)
