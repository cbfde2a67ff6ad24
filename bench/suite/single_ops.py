"""Single ops, beside PyTorch's. All contenders work on the same memory."""
from typing import Any, Callable, Iterator

import numpy as np

from .binding import Array, Device
from .contest import Contest, as_numbers, optional, peers_on_one_thread

torch = optional("torch")
SIDE = 4096
TOLERANCES = {"f32": 1e-5, "f16": 2e-3, "bf16": 2e-2}


def aligned(array: Array) -> Array:
    """A copy that starts on a cache line, as PyTorch's and JAX's own arrays do."""
    memory = np.empty(array.nbytes + 64, np.uint8)
    start = -memory.ctypes.data % 64
    copy = memory[start:start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def random_f32(seed: int, *shape: int) -> Array:
    return aligned(np.random.default_rng(seed).uniform(-4, 4, shape).astype(np.float32))


def poison(array: Array) -> None:
    array.reshape(-1).view(np.uint8).fill(0 if array.dtype == bool else 0xff)


def stored_as(type_name: str, x: Array) -> Array:
    if type_name == "bf16":
        return aligned((x.view(np.uint32) >> 16).astype(np.uint16))
    return aligned(x.astype({"f32": np.float32, "f16": np.float16, "i32": np.int32, "i16": np.int16}[type_name]))


def tensor(array: Array) -> Any:
    is_bf16 = array.dtype == np.uint16
    return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16) if is_bf16 else torch.from_numpy(array)


def against_torch(device: Device, work: str, type_name: str, text: str, inputs: dict[str, Array], out: Array,
                  expected: Any, theirs: Callable[..., Any]) -> Contest:
    tensors, result = [tensor(x) for x in inputs.values()], tensor(out)
    contenders = {"lanewise": device.program(text, inputs, {"out": out}),
                  "PyTorch": lambda: theirs(*tensors, out=result)}
    return Contest(work, type_name, inputs["a"].size, expected, TOLERANCES[type_name], contenders, lambda: poison(out))


def torch_cast(a: Any, out: Any) -> Any:
    return out.copy_(a)


def torch_sum(a: Any, out: Any) -> Any:
    return torch.sum(a, (0, 1), out=out)


def is_zero(device: Device, type_name: str, zeros: Array) -> Contest:
    """Nobody can stop early on zeros. Which of PyTorch's three forms is fastest depends on the type."""
    out, a = np.zeros((), bool), tensor(zeros)
    contenders = {"lanewise": device.program("is_zero(a)", {"a": zeros}, {"out": out}),
                  "PyTorch, any": lambda: not torch.any(a),
                  "PyTorch, count_nonzero": lambda: not torch.count_nonzero(a),
                  "PyTorch, aminmax": lambda: not any(torch.aminmax(a))}
    return Contest("is_zero", type_name, zeros.size, np.array(True), 0, contenders, lambda: poison(out))


def large_in(device: Device, type_name: str) -> Iterator[Contest]:
    a, b = (stored_as(type_name, random_f32(seed, SIDE, SIDE)) for seed in (1, 2))
    x, y, out = as_numbers(a).astype(np.float64), as_numbers(b), aligned(a)
    yield against_torch(device, "add", type_name, "a + b", {"a": a, "b": b}, out, x + y, torch.add)
    if type_name == "f32":
        yield against_torch(device, "add a transpose", type_name, "a + b", {"a": a, "b": b.T}, out, x + y.T, torch.add)
    yield against_torch(device, "exp", type_name, "exp(a)", {"a": a}, out, np.exp(x), torch.exp)
    yield against_torch(device, "sum", type_name, "sum(a)", {"a": a}, np.zeros((), a.dtype), x.sum(), torch_sum)
    if type_name == "f32":
        yield against_torch(device, "cast to i32", type_name, "i32(a)", {"a": a}, stored_as("i32", a), np.trunc(x),
                            torch_cast)
    else:
        wide = stored_as("f32", x)
        yield against_torch(device, "cast from f32", type_name, f"{type_name}(a)", {"a": wide}, out, x, torch_cast)
        yield against_torch(device, "cast to f32", type_name, "f32(a)", {"a": a}, wide, x, torch_cast)
    a.fill(0)
    yield is_zero(device, type_name, a)


def large(device: Device) -> Iterator[Contest]:
    for type_name in TOLERANCES if torch else []:
        yield from large_in(device, type_name)


def activations(device: Device) -> Iterator[Contest]:
    """Long enough that Python's cost per call does not count, and short enough for the cache."""
    if not torch:
        return
    a = random_f32(1, 1 << 16)
    with peers_on_one_thread():
        for name, theirs in {"sigmoid": torch.sigmoid, "silu": torch._C._nn.silu, "gelu": torch._C._nn.gelu}.items():
            yield against_torch(device, name, "f32", f"{name}(a)", {"a": a}, aligned(a),
                                theirs(tensor(a).double()).numpy(), theirs)
