"""lanewise.evaluate"""
import functools
import itertools
import re
from collections.abc import Sequence
from typing import Any

from . import _core, _dtypes
from ._conversion import asarray
from ._core import Array, Device, Program

# A string, a comment, a continued line, a number, an attribute, a name, or any other character.
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|#.*|\\\r?\n|\.?\d[\w.]*|\.\s*[A-Za-z_]\w*|[A-Za-z_]\w*|[=!<>]=|\n|\S""")


@functools.lru_cache(maxsize=128)
def _parse(device: Device, text: str, inputs: tuple[str, ...], outputs: tuple[str, ...] | None) -> Program:
    program = Program(device, text, inputs, outputs, True)
    known = program.names()[0]
    for name in inputs:
        if name not in known:
            raise TypeError(f"the program has no input {name!r}; its inputs are {', '.join(known) or 'none'}")
    return program


def _as_template(text: str, program: Program, given: Sequence[str]) -> str:
    """The same statements, with names that cannot meet those of the trace around them."""
    inputs, assigned, outputs = program.names()
    renamed = {name: f"{{y}}_v{i}" for i, name in enumerate(dict.fromkeys(inputs + assigned))}
    tokens = [match for match in _TOKEN.finditer(text + "\n\n") if match[0][0] not in "#\\"]
    statements = [f"{renamed[name]} = {{{i}}}" for i, name in enumerate(given)]
    words: list[str] = []
    depth, assigns = 0, False
    for token, following in itertools.pairwise(tokens):
        word = token[0]
        depth += (word in "([") - (word in ")]")
        assigns |= word == "=" and depth == 0
        if word in ";\n" and depth == 0:
            if words:
                statements.append(("" if assigns else f"{renamed['out']} = ") + "".join(words))
            words, assigns = [], False
        elif word != "\n":
            is_variable = word in renamed and following[0] != "(" and not (depth > 0 and following[0] == "=")
            words.append((renamed[word] if is_variable else word) + " " * (token.end() < following.start()))
    return "\n".join(statements + [f"{{y}}_{i} = {renamed[name]}" for i, name in enumerate(outputs)])


def _as_input(value: Any) -> Array:
    if isinstance(value, float):
        return _core.number(value, None)
    if isinstance(value, int | complex):
        is_huge = isinstance(value, int) and value >= 1 << 63
        return _core.number(value, _dtypes.uint64 if is_huge else _core.dtype_beside(value, None))
    return asarray(value)


def evaluate(text: str, outputs: str | Sequence[str] | None = None, /, **inputs: Any) -> Any:
    """Runs a program of lanewise's language on named inputs, which may be any library's arrays, or numbers.

    Gives the values of the names in `outputs`, by default those of the last statement: an array, or a tuple for
    several. A Python float takes the float type that it meets, and an integer is int64. No input is changed.
    """
    if not isinstance(text, str):
        raise TypeError(f"evaluate needs the text of a program, not {type(text)}")
    arrays = tuple([x if type(x) is Array else _as_input(x) for x in inputs.values()])
    device = _core.as_device(next((x.device for x in arrays if x.device is not None), None))
    names = (outputs,) if isinstance(outputs, str) else None if outputs is None else tuple(outputs)
    program = _parse(device, text, tuple(inputs), names)
    if (trace := _core.current_trace()) is None:
        results = program.run(arrays)
    else:
        # Without their data, no array's present value can decide a shape.
        layouts = program.layouts(tuple([x if x.device is None else _core.traced(x, None) for x in arrays]))
        results = trace.call(_as_template(text, program, list(inputs)), layouts, arrays)
    return results[0] if len(results) == 1 and (outputs is None or isinstance(outputs, str)) else results
