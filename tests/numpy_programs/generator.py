"""Random programs over views, updates, products and indices. They are valid NumPy, which is their reference."""
import math
import re
import types

import numpy as np

from references import index_add

MOST_ELEMENTS = 20000


def pad(x, widths, mode):
    """Old versions of NumPy lose the period where the two widths differ and one is longer than the axis."""
    widths = np.broadcast_to(widths, (x.ndim, 2))
    most = widths.max(axis=1, keepdims=True)
    padded = np.pad(x, most.repeat(2, axis=1), mode)
    return padded[tuple(slice(cut[0], extent - cut[1]) for cut, extent in zip(most - widths, padded.shape))]


NUMPY = {"np": np, "sliding_window_view": np.lib.stride_tricks.sliding_window_view, "pad": pad,
         "index_add": index_add}


def run_in_numpy(text, inputs):
    """Every name's last value. An update makes a new array, and a 0-d integer acts as a Python integer."""
    names = {name: int(value) if name in "ij" else value for name, value in inputs.items()}
    exec(re.sub(r"^(\w+)\[", r"\1 = np.array(\1); \1[", text, flags=re.M), dict(NUMPY), names)
    return {name: np.asarray(value) for name, value in names.items()}


class Generator:
    """Tries each statement on an example, and keeps those that NumPy takes. Unless the program `is_smooth`, every
    value is a small integer, so that no order of summation matters."""

    def __init__(self, rng, is_smooth=False):
        self.rng, self.is_smooth, self.lines = rng, is_smooth, []
        self.dtype = "float64" if is_smooth else rng.choice(["float32", "float32", "float64", "int32", "float16"])
        self.sizes = [rng.choice([1, 2, 3, 4, 5, 6] if is_smooth else [1, 2, 3, 4, 6, 7, 12, 33]) for _ in range(3)]
        full = [rng.randrange(3) for _ in range(rng.randint(1, 3))]
        self.outlines = {f"x{k}": full[rng.randrange(len(full)) if k and rng.random() < 0.4 else 0:]
                         for k in range(rng.randint(1, 3))}
        self.example = self.draw_inputs(self.sizes)
        self.values = run_in_numpy("", self.example)
        self.recent = list(self.outlines)

    def draw_inputs(self, sizes):
        draws = np.random.default_rng(self.rng.getrandbits(32))
        inputs = {}
        for name, outline in self.outlines.items():
            shape = [sizes[symbol] for symbol in outline]
            inputs[name] = (draws.uniform(-1, 1, shape) if self.is_smooth
                            else draws.integers(-4, 5, shape).astype(self.dtype))
        return {**inputs, "i": np.array(self.rng.randint(-2, 3), "int64"),
                "j": np.array(self.rng.randint(0, 3), "int32")}

    def operand(self):
        name = self.recent[-1] if self.rng.random() < 0.5 else self.rng.choice(self.recent)
        return types.SimpleNamespace(name=name, shape=self.values[name].shape, rank=self.values[name].ndim)

    def axis(self, a, added=0):
        return self.rng.randrange(-a.rank - added, a.rank + added) if a.rank + added else 1

    def integer(self, a, axis):
        return self.rng.choice([0, 1, 1, 2, -1, -1, -2, 3, 9, -9, "i", "j", "i + j", f"{a.name}.shape[{axis}] // 2",
                                f"{a.name}.shape[{axis}] - 1"])

    def slice(self, a, axis):
        ends = [self.integer(a, axis) if self.rng.random() < 0.4 else "" for _ in range(2)]
        return f"{ends[0]}:{ends[1]}" + self.rng.choice(["", "", "", "", ":2", ":-1", ":-1", ":-3", ":i"])

    def subscript(self, a):
        axes = list(range(a.rank))[:self.rng.randint(1, 3)]
        from_end = self.rng.random() < 0.3
        items = [str(self.integer(a, axis)) if self.rng.random() < 0.2 else self.slice(a, axis) for axis in axes]
        if self.rng.random() < 0.2:
            items.insert(self.rng.randint(0, len(items)), "None")
        return ", ".join(["..."] * (from_end or not items) + items)

    def new_shape(self, a):
        extents = [f"{a.name}.shape[{axis}]" for axis in range(a.rank)] or ["1"]
        at = self.rng.randrange(len(extents))
        choices = [["-1"], extents[::-1], extents[:at] + ["-1"], ["-1"] + extents[at + 1:] + ["1"],
                   extents[:at] + [self.rng.choice("23"), "-1"] + extents[at + 1:]]
        return f"({', '.join(self.rng.choice(choices))},)"

    def view(self, a):
        rng, axis = self.rng, self.axis(a)
        widths = tuple((rng.choice([0, 1, 2, 8]), rng.choice([0, 1, 3])) for _ in range(a.rank))
        return rng.choice([
            f"{a.name}[{self.subscript(a)}]", f"{a.name}[{self.subscript(a)}]", f"{a.name}.T",
            f"np.transpose({a.name}, {tuple(rng.sample(range(a.rank), a.rank))})",
            f"np.reshape({a.name}, {self.new_shape(a)})", f"{a.name}.T.reshape({self.new_shape(a)})",
            f"np.moveaxis({a.name}, {axis}, {self.axis(a)})", f"np.flip({a.name}, {axis})",
            f"np.expand_dims({a.name}, {self.axis(a, 1)})", f"np.squeeze({a.name}[..., :1], -1)",
            f"np.broadcast_to({a.name}, (2,) + {a.name}.shape)",
            f"sliding_window_view({a.name}, {rng.choice([1, 2, 3, 5, 'j'])}, axis={axis})",
            f"np.roll({a.name}, {self.integer(a, axis)}, {rng.choice([axis, None])})",
            f"pad({a.name}, {rng.choice([widths, widths, 1, 'j'])}, "
            f"mode='{rng.choice(['constant', 'edge', 'reflect', 'symmetric', 'wrap'])}')"])

    def elementwise(self, a):
        b, axis = self.operand(), self.axis(a)
        shifted = f"{a.name}[1:] - {a.name}[:-1]"
        ramp = f"(np.arange({a.name}.shape[-1]) % 9).astype({a.name}.dtype)"
        if self.is_smooth:
            return self.rng.choice([f"{a.name} * {b.name}", f"np.sin({a.name} + {b.name})", f"np.sin({shifted})",
                                    f"np.cos({a.name} * {ramp})", f"np.prod({a.name}, axis={axis})"])
        return self.rng.choice([f"{a.name} + {b.name}", f"{a.name} * {b.name} % 7", f"({shifted}) % 5", shifted,
                                f"np.where({a.name} > 0, {b.name}, -{a.name})", f"({a.name} + {ramp}) % 9",
                                f"{a.name} // 2", f"{a.name} - np.max({a.name}, axis={axis}, keepdims=True)"])

    def combination(self, a):
        b, axis = self.operand(), self.axis(a)
        wide = "" if self.is_smooth else ".astype('float32')"
        total = self.rng.choice([f"np.sum({a.name}{wide}, axis={axis}, keepdims={self.rng.random() < 0.5})",
                                 f"{a.name}{wide} @ {b.name}", f"{a.name}{wide} @ np.swapaxes({b.name}, -1, 0)",
                                 f"np.tensordot({a.name}{wide}, {b.name}, ([{axis}], [{self.axis(b)}]))"])
        return self.rng.choice([f"np.concatenate([{a.name}, {b.name}, {a.name}], {axis})",
                                f"np.stack([{a.name}, {b.name}], {self.axis(a, 1)})",
                                *[total if self.is_smooth else f"(({total}) % 11).astype('{self.dtype}')"] * 3])

    def indices(self, a, axis):
        """Some that are in range, of either sign."""
        extent, b = f"{a.name}.shape[{axis}]", self.operand()
        count = f"np.minimum({extent}, 1) * {self.rng.choice([1, 2, 5, 9])}"
        source = self.rng.choice([f"np.arange({count})"] + [f"{b.name}.ravel()[:{count}].astype('int64')"] * 2
                                 * (not self.is_smooth))
        return f"({source} * 3 % np.maximum(2 * {extent}, 1) - {extent})"

    def lookup(self, a):
        axis = self.axis(a)
        at, order = self.indices(a, axis), f"np.argsort({a.name} + 0, axis={axis}, kind='stable')"
        picked = f"np.take({a.name}, {at}, axis={axis})"
        wide = a.name if self.is_smooth else f"{a.name}.astype('float32')"
        totals = [f"np.cumsum({wide}, axis={axis})", f"index_add({wide}, {at}, np.flip({picked}), axis={axis})"]
        if self.is_smooth:
            return self.rng.choice([picked, *totals, f"np.cumprod({a.name}, axis={axis})"])
        return self.rng.choice([picked, picked, f"{a.name}[..., {self.indices(a, -1)}]", f"np.sort({a.name}, {axis})",
                                f"{a.name}[{self.indices(a, 0)}[:, None], {self.indices(a, 1)}]",
                                f"np.take_along_axis({self.operand().name}, {order}, {axis})",
                                f"np.searchsorted(np.sort({self.operand().name}, None), {a.name}).astype('int32') % 5",
                                *(f"({total} % 11).astype('{self.dtype}')" for total in totals)])

    def update(self, a):
        b, part = self.operand(), self.subscript(a)
        source = self.rng.choice([f"{b.name}[{part}]", f"{b.name}[{self.subscript(b)}]", f"{a.name}[{part}] * 2",
                                  b.name, f"np.flip({a.name}[{part}])", f"np.flip({a.name})[{part}]", "3"])
        return a.name, f"{a.name}[{part}] {self.rng.choice(['=', '=', '+='])} {source}"

    def try_statement(self):
        kinds = [self.view] * 3 + [self.elementwise] * 2 + [self.combination, self.lookup, self.update, self.update]
        a, kind = self.operand(), self.rng.choice(kinds)
        name = f"v{len(self.lines)}"
        name, line = kind(a) if kind == self.update else (name, f"{name} = {kind(a)}")
        try:
            values = run_in_numpy(line, self.values)
        except (ValueError, IndexError, TypeError):
            return
        result = values[name]
        is_dull = result.size == 0 and self.rng.random() < 0.9
        if not is_dull and result.dtype == self.dtype and result.ndim <= 5 and result.size <= MOST_ELEMENTS:
            self.values = values
            self.lines.append(line)
            self.recent.append(name)

    def program(self, statements):
        while len(self.lines) < statements:
            self.try_statement()
        return "\n".join(self.lines)

    def outputs(self):
        assigned = sorted({re.match(r"\w+", line)[0] for line in self.lines})
        count = math.ceil(len(assigned) * self.rng.random() ** 2)
        return sorted({self.recent[-1], *self.rng.sample(assigned, count),
                       *(name for name in assigned if name[0] == "x")})


def inputs_of(text, inputs):
    return {name: value for name, value in inputs.items() if re.search(rf"(?<![\w.']){name}\b", text)}
