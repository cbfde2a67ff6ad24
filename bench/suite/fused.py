"""Five fused programs, beside NumPy, numexpr, jax.jit, PyTorch and torch.compile, each in its fastest form."""
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, optional
from .single_ops import SIDE, aligned, poison, random_f32

numexpr, jax, torch = optional("numexpr"), optional("jax"), optional("torch")
Run = Callable[[], Any]
Rows = list[slice]  # NumPy takes the arrays in these parts
BLOCK = 8  # rows that stay in the cache


def by_parts(step: Callable[..., Any], result: Array, *arrays: Array) -> Callable[[Rows], Array]:
    def run(parts: Rows) -> Array:
        for part in parts:
            step(result[part], *(x[part] for x in arrays))
        return result
    return run


def contest(work: str, expected: Any, reset: Callable[[], object], ours: Run, numpy: Callable[[Rows], Any],
            numexpr_run: Run, make_jax: Callable[[], Run], torch_run: Run,
            make_compiled: Callable[[], Run]) -> Contest:
    blocks = [slice(first, first + BLOCK) for first in range(0, SIDE, BLOCK)]
    contenders = {"lanewise": ours, "NumPy": lambda: numpy([slice(0, SIDE)]), "NumPy, in blocks": lambda: numpy(blocks),
                  "numexpr": numexpr and numexpr_run, "JAX": jax and make_jax(),
                  "PyTorch": torch and torch_run, "PyTorch, compiled": torch and make_compiled()}
    return Contest(work, "f32", SIDE * SIDE, expected, 1e-4, {who: run for who, run in contenders.items() if run},
                   reset)


def jitted(function: Callable[..., Any], inputs: list[Array], state: list[Array]) -> Run:
    """`function` takes the state and the inputs, and gives the next state, in the buffers of the last."""
    compiled = jax.jit(function, donate_argnums=0, keep_unused=True)
    constants, held = [jax.numpy.array(x) for x in inputs], [jax.numpy.array(x) for x in state]

    def run() -> Any:
        held[:] = compiled(held, *constants)
        return jax.block_until_ready(held)[0]
    return run


def torch_compiled(function: Callable[..., Any], inputs: list[Array], state: list[Array]) -> Run:
    """The same, and the compiler writes the next state over the last."""
    def update(state: list[Any], inputs: list[Any]) -> None:
        for old, new in zip(state, function(state, *inputs)):
            old.copy_(new)

    compiled = torch.compile(update, dynamic=False, fullgraph=True)
    arguments = [[torch.from_numpy(x) for x in arrays] for arrays in (state, inputs)]

    def run() -> Any:
        compiled(*arguments)
        return state[0]
    return run


def evaluate(text: str, out: Array, **names: Any) -> Any:
    """Constants go by name, because a literal would make numexpr compute in f64."""
    constants = {name: np.float32(value) for name, value in names.items() if isinstance(value, float)}
    return numexpr.evaluate(text, {**names, **constants}, out=out)


def bell(device: Device, a: Array, b: Array, c: Array, y: Array, t: Array) -> Contest:
    text = "a*b + exp(-c*c)"

    def eager(module: Any, a: Any, b: Any, c: Any, y: Any, t: Any) -> Any:
        module.exp(module.negative(module.multiply(c, c, out=y), out=y), out=y)
        return np.add(y, np.multiply(a, b, out=t), out=y) if module is np else y.addcmul_(a, b)
    return contest(text, np.float64(1) * a * b + np.exp(-np.square(c, dtype=np.float64)), lambda: poison(y),
                   device.program(text, {"a": a, "b": b, "c": c}, {"out": y}),
                   by_parts(lambda y, a, b, c: eager(np, a, b, c, y, t[:len(y)]), y, a, b, c),
                   lambda: evaluate(text, y, a=a, b=b, c=c),
                   lambda: jitted(lambda _, a, b, c: [a * b + jax.numpy.exp(-c * c)], [a, b, c], [y]),
                   lambda: eager(torch, *map(torch.from_numpy, (a, b, c, y, t))),
                   lambda: torch_compiled(lambda _, a, b, c: [a * b + torch.exp(-c * c)], [a, b, c], [y]))


def gelu(device: Device, x: Array, y: Array) -> Contest:
    def formula(module: Any, x: Any) -> Any:
        return 0.5 * x * (1 + module.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))

    def eager(y: Array, x: Array) -> Any:
        np.multiply(np.multiply(np.multiply(0.044715, x, out=y), x, out=y), x, out=y)
        np.tanh(np.multiply(0.7978845608, np.add(x, y, out=y), out=y), out=y)
        return np.multiply(0.5, np.multiply(x, np.add(1, y, out=y), out=y), out=y)
    return contest("GELU written out", formula(np, x.astype(np.float64)), lambda: poison(y),
                   device.program("0.5*x * (1 + tanh(0.7978845608 * (x + 0.044715*x*x*x)))", {"x": x}, {"out": y}),
                   by_parts(eager, y, x),
                   lambda: evaluate("h*x * (1 + tanh(s * (x + k*x*x*x)))", y, x=x, h=0.5, s=0.7978845608, k=0.044715),
                   lambda: jitted(lambda _, x: [formula(jax.numpy, x)], [x], [y]),
                   lambda: torch._C._nn.gelu(torch.from_numpy(x), approximate="tanh", out=torch.from_numpy(y)),
                   lambda: torch_compiled(lambda _, x: [formula(torch, x)], [x], [y]))


def distance(device: Device, a: Array, b: Array, t: Array) -> Contest:
    text, total = "sum((a-b)**2)", np.zeros((), np.float32)

    def eager(parts: Rows) -> float:
        differences = (np.subtract(a[part], b[part], out=t[:part.stop - part.start]).reshape(-1) for part in parts)
        # One dot of all the elements would be too inaccurate.
        return sum(float(np.dot(d, d) if len(parts) > 1 else np.square(d, out=d).sum()) for d in differences)

    # numexpr's own sum runs on one thread, and is slower than this.
    return contest(text, np.square(a - b).sum(dtype=np.float64), lambda: poison(total),
                   device.program(text, {"a": a, "b": b}, {"out": total}),
                   eager,
                   lambda: evaluate("(a-b)**2", t, a=a, b=b).sum(),
                   lambda: jitted(lambda _, a, b: [((a - b)**2).sum()], [a, b], [total]),
                   lambda: torch.nn.functional.mse_loss(torch.from_numpy(a), torch.from_numpy(b), reduction="sum"),
                   lambda: torch_compiled(lambda _, a, b: [((a - b)**2).sum()], [a, b], [total]))


def adam(device: Device, g: Array, t: Array) -> Contest:
    step, rate = 10, 0.1
    size, unbias = rate / (1 - 0.9**step), (1 - 0.999**step)**-0.5
    start = [random_f32(4, SIDE, SIDE), random_f32(5, SIDE, SIDE), np.abs(random_f32(6, SIDE, SIDE)) + 1]
    state = p, m, v = [aligned(x) for x in start]

    def formula(module: Any, state: list[Any], g: Any) -> list[Any]:
        m, v = 0.9 * state[1] + 0.1 * g, 0.999 * state[2] + 0.001 * g * g
        return [state[0] - size * m / (module.sqrt(v) * unbias + 1e-8), m, v]

    def eager(p: Array, m: Array, v: Array, g: Array, t: Array) -> Any:
        np.add(np.multiply(0.9, m, out=m), np.multiply(0.1, g, out=t), out=m)
        np.add(np.multiply(0.999, v, out=v), np.multiply(np.multiply(0.001, g, out=t), g, out=t), out=v)
        np.add(np.multiply(np.sqrt(v, out=t), unbias, out=t), 1e-8, out=t)
        return np.subtract(p, np.multiply(size, np.divide(m, t, out=t), out=t), out=p)

    def in_numexpr() -> Any:
        evaluate("b*m + c*g", m, m=m, g=g, b=0.9, c=0.1)
        evaluate("b*v + c*g*g", v, v=v, g=g, b=0.999, c=0.001)
        return evaluate("p - s*m / (sqrt(v)*u + e)", p, p=p, m=m, v=v, s=size, u=unbias, e=1e-8)

    def restore() -> None:
        for now, first in zip(state, start):
            np.copyto(now, first)

    def in_torch() -> Any:
        torch._fused_adam_(*([torch.from_numpy(x)] for x in (p, g, m, v)), [], [torch.tensor(float(step))], lr=rate,
                           beta1=0.9, beta2=0.999, weight_decay=0, eps=1e-8, amsgrad=False, maximize=False)
        return p
    text = f"m = 0.9*m + 0.1*g; v = 0.999*v + 0.001*g*g; p = p - {size}*m / (sqrt(v)*{unbias} + 1e-8)"
    return contest("Adam step", formula(np, [x.astype(np.float64) for x in start], g)[0], restore,
                   device.program(text, {"p": p, "m": m, "v": v, "g": g}, {"p": p, "m": m, "v": v}),
                   by_parts(lambda p, m, v, g: eager(p, m, v, g, t[:len(p)]), p, m, v, g),
                   in_numexpr, lambda: jitted(lambda state, g: formula(jax.numpy, state, g), [g], start),
                   in_torch, lambda: torch_compiled(lambda state, g: formula(torch, state, g), [g], state))


def softmax(device: Device, x: Array, y: Array) -> Contest:
    def eager(y: Array, x: Array) -> Any:
        np.exp(np.subtract(x, x.max(1, keepdims=True), out=y), out=y)
        return np.divide(y, y.sum(1, keepdims=True), out=y)

    def in_numexpr() -> Any:
        evaluate("exp(x - top)", y, x=x, top=x.max(1, keepdims=True))
        return evaluate("y / total", y, y=y, total=y.sum(1, keepdims=True))
    text = "e = exp(x - max(x, axis=-1, keepdims=true)); e / sum(e, axis=-1, keepdims=true)"
    powers = np.exp(x, dtype=np.float64)
    return contest("row softmax", powers / powers.sum(1, keepdims=True), lambda: poison(y),
                   device.program(text, {"x": x}, {"out": y}), by_parts(eager, y, x), in_numexpr,
                   lambda: jitted(lambda _, x: [jax.nn.softmax(x)], [x], [y]),
                   lambda: torch.softmax(torch.from_numpy(x), -1, out=torch.from_numpy(y)),
                   lambda: torch_compiled(lambda _, x: [torch.softmax(x, -1)], [x], [y]))


def programs(device: Device) -> Iterator[Contest]:
    a, b, c, y, t = (random_f32(seed, SIDE, SIDE) for seed in range(5))
    yield bell(device, a, b, c, y, t)
    yield gelu(device, a, y)
    yield distance(device, a, b, t)
    yield adam(device, a, t)
    yield softmax(device, a, y)
