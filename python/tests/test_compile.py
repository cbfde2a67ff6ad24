"""A compiled function does exactly what the function does."""
import collections
import contextlib
import dataclasses
import functools
import random
import types
import weakref

import lanewise as lw
import numpy as np
import pytest
from support import bits, counted, normal


def check_same(function, make_arguments, calls=2):
    compiled, eager_arguments, traced_arguments = lw.compile(function), make_arguments(), make_arguments()
    for _ in range(calls):
        assert bits(compiled(*traced_arguments)) == bits(function(*eager_arguments))
        assert bits(traced_arguments) == bits(eager_arguments)


STEPS = [
    "a + b", "a * b - 0.1", "a / (abs(b) + 1)", "a ** 2", "lw.tanh(a) * 3", "lw.where(a > b, a, 0.3)", "(a > 0) * 0.1",
    "a - lw.mean(b, axis=0)", "lw.sum(a, axis=1, keepdims=True) + b", "a @ b.T", "lw.softmax(a, axis=-1)", "a.T",
    "a[::-1]", "lw.cumulative_sum(a, axis=1)", "lw.sort(a, axis=0)", "lw.concat([a[2:], b[:2]])", "lw.roll(a, 3)",
    "lw.var(a, axis=0, correction=1) * b", "a.astype(lw.int8) * 100 / 7", "lw.sqrt(lw.abs(a.astype(lw.int32)))",
    "a.astype(lw.float16)", "a.astype(lw.bfloat16)", "a.astype(lw.float32)", "lw.clip(a, -0.7, 0.1)", "lw.sincos(a)[1]",
    "a[lw.argmax(b, axis=0)]", "lw.reshape(lw.reshape(a, -1), (4, 4))", "a * lw.linspace(0, 1, 4, dtype=a.dtype)",
    "a.__iadd__(b)", "(a[1:].__imul__(b[:3]), a)[1]", "(a.__setitem__(a < b, 0.1), a)[1]", "a.copy()",
    "(a.T.__setitem__((1, slice(None, None, 2)), b[0, :2]), b)[1]", "(a.__setitem__([3, 0, 3], b[:3]), a)[1]",
]


@pytest.mark.parametrize("seed", range(60))
def test_random_functions_have_the_eager_bits(seed):
    chooser = random.Random(seed)
    steps = [(chooser.choice(STEPS), chooser.randrange(3 + i), chooser.randrange(3 + i)) for i in range(14)]
    dtypes = chooser.choices([lw.float16, lw.bfloat16, lw.float32, lw.float64], k=3)

    def function(*values):
        values = list(values)
        for text, a, b in steps:
            values.append(eval(text, {"lw": lw, "a": values[a], "b": values[b]}))
        return values[seed % 14:]
    check_same(function, lambda: [normal(i, 4, 4, dtype=dtype) for i, dtype in enumerate(dtypes)])


@pytest.mark.parametrize("first", [lw.int8, lw.uint32, lw.float16, lw.float64, lw.complex64], ids=str)
@pytest.mark.parametrize("second", [lw.int16, lw.int64, lw.bfloat16, lw.float64, lw.complex128], ids=str)
def test_each_step_has_its_eager_type(first, second):
    def function(a, b):
        before = a * lw.fft.fft(b), a * lw.complex(b.real, b.real) * (1 << 25 | 1), a * lw.sqrt(b * b)
        with contextlib.suppress(TypeError):
            a *= b
        return before, a / 3
    check_same(function, lambda: [(abs(normal(i, 8, dtype=lw.float64)) * 50 + 1).astype(dtype)
                                  for i, dtype in enumerate((first, second))], calls=1)


Pair = collections.namedtuple("Pair", "left right")


@dataclasses.dataclass(frozen=True)
class Layer:
    weights: lw.Array
    name: str


def test_nested_arguments_and_results():
    @lw.compile
    def function(tree, *, layer):
        return {"pair": Pair(tree["a"][0] + tree["b"].right, None), "layer": Layer(-layer.weights, layer.name + "!")}

    one = lw.ones(2)
    result = function({"a": [np.ones(2)], "b": Pair(3, one)}, layer=Layer(one, "top"))
    assert (result["pair"].left.tolist(), result["pair"].right) == ([2, 2], None)
    assert (result["layer"].weights.tolist(), result["layer"].name) == ([-1, -1], "top!")


def test_trees_are_matched_by_key():
    one, two = lw.asarray(1), lw.asarray(2)
    first = {"a": [one, None], "b": Layer(two, "kept")}
    result = lw.tree_map(lw.subtract, first, {"b": Layer(10, "other"), "a": [two, None]})
    assert [x.item() for x in lw.tree_leaves(result)] == [-1, -8] and result["b"].name == "kept"
    for other, message in (({"a": 1}, "keys"), ({**first, "a": [one]}, "2 items"), ({**first, "a": (1, 2)}, "tuple")):
        with pytest.raises(ValueError, match=message):
            lw.tree_map(lw.subtract, first, other)


def test_no_leaf_is_passed_over_in_silence():
    def step(weights):
        return lw.tree_map(lambda w, g: w - g, weights, lw.grad(lambda w: lw.sum(w["a"] * 3))(weights))

    for function in step, lw.compile(step):
        assert function({"a": np.ones(2)})["a"].tolist() == [-2, -2]
        with pytest.raises(ValueError, match="float.* where another has an array"):
            function({"a": 1.0})
    for function in lw.tree_leaves, lambda tree: lw.compile(lambda: tree)():
        with pytest.raises(TypeError, match="defaultdict.* cannot be reached"):
            function(collections.defaultdict(list, a=[lw.ones(2)]))


def test_a_changed_argument_is_never_stale():
    def function(x, k):
        return 1 / (x * k[0]) + x.shape[0], x * k[0]

    compiled, k = lw.compile(function), [None]
    for x in lw.arange(1, 4), lw.arange(2, 5), lw.arange(1, 9), lw.arange(1, 9)[::-1], lw.ones(8, dtype=lw.float32):
        for k[0] in 1, 1.0, True, 0.0, -0.0, 2, lw.asarray(3), np.float32(4):
            assert bits(compiled(x, k)) == bits(function(x, k))


def test_new_values_are_not_traced_again():
    compiled, traces = counted(lambda x, key: x + lw.random.uniform(key, x.shape))
    for seed in range(3):
        x = normal(seed, 3)
        assert bits(compiled(x, lw.random.key(seed))) == bits(x + lw.random.uniform(seed, 3))
    assert len(traces) == 1


def test_captured_arrays_are_read_and_written_in_each_call():
    scale, total = lw.ones(2), lw.zeros(2)

    @lw.compile
    def add(x):
        total[...] += x * (scale * 2)

    add(lw.ones(2))
    scale[0] = 10
    add(lw.ones(2))
    assert total.tolist() == [22, 4]


def scaled(x):
    return x * RATE


class Base:
    shift = 0

    @property
    def twice(self):
        return 2 * self.options.rate

    def __call__(self, x):
        return x * self.twice + self.shift


class Model(Base):
    def __init__(self):
        self.options, self.layers, self.calls = types.SimpleNamespace(rate=1), [{"w": lw.ones(2)}], 0

    def __call__(self, x):
        return super().__call__(sum(x * layer["w"] for layer in self.layers))


@pytest.mark.parametrize("wrap", [lambda f: f, lambda f: f.__call__, lambda f: lambda x: f(x), functools.partial,
                                  lw.compile, lambda f: lw.grad(lambda x: lw.sum(f(x) ** 2))])
def test_what_an_object_holds_is_never_stale(wrap, monkeypatch):
    model, x = Model(), lw.ones(2)
    function, results = wrap(model), []
    compiled = lw.compile(function)
    for change in (lambda: None, lambda: setattr(model.options, "rate", 3), lambda: model.layers.append({"w": x}),
                   lambda: model.layers[0].update(w=x * 5), lambda: monkeypatch.setattr(Base, "shift", 1),
                   lambda: setattr(model, "shift", 2), lambda: model.layers.pop()):
        change()
        results.append(compiled(x).tolist()[0])
        assert bits(compiled(x)) == bits(function(x))
    assert len(set(results)) == 7


def test_variables_that_are_bound_anew_are_never_stale():
    global RATE
    x = lw.ones(2)

    def shifted(x):
        return scaled(x) + shift

    class Options:
        pass

    direct, given = lw.compile(shifted), lw.compile(lambda f, options, x: f(x) * options.sign)
    for RATE, shift, Options.sign in (1, x, 1), (2, x, 1), (2, x * 2, 1), (2, 0, 1), (2, 0, -1):  # noqa: B007
        assert bits((direct(x), given(shifted, Options, x))) == bits((shifted(x), shifted(x) * Options.sign))


@pytest.mark.parametrize("make, read, change", [
    (lambda: collections.deque([1, 2], 2), lambda c: c[0], lambda c: c.append(3)),
    (lambda: {1}, max, lambda c: (c.clear(), c.add(2))),
    (lambda: {"a": 1, "b": 2}, lambda c: next(iter(c.values())), lambda c: c.update(a=c.pop("a"))),
    (lambda: collections.OrderedDict(a=1, b=2), lambda c: next(iter(c.values())), lambda c: c.move_to_end("a")),
    (lambda: collections.ChainMap({}, {"a": 1}), lambda c: c["a"], lambda c: c.update(a=2)),
    (lambda: collections.UserDict(a=1), lambda c: c["a"], lambda c: c.update(a=2)),
    (lambda: collections.UserList([1, 2]), lambda c: c[0], lambda c: c.reverse()),
    (lambda: collections.defaultdict(int, a=1), lambda c: c["a"], lambda c: c.update(a=2)),
    (lambda: [1] * 20000, lambda c: c[-1], lambda c: c.__setitem__(-1, 2)),
    (lambda: [[1] for _ in range(20000)], lambda c: c[-1][0], lambda c: c[-1].insert(0, 2)),
    (types.SimpleNamespace, lambda c: getattr(c, "a", 1), lambda c: setattr(c, "a", 2)),
])
def test_no_container_is_stale(make, read, change):
    container, x = make(), lw.ones(1)
    compiled, traces = counted(lambda x: x * read(container))
    assert [compiled(x).item(), compiled(x).item(), len(traces)] == [1, 1, 1]
    change(container)
    assert [compiled(x).item(), compiled(x).item(), len(traces)] == [2, 2, 2]


@pytest.mark.parametrize("view, read", [(types.MappingProxyType, lambda v: v["a"]), (dict.values, max),
                                        (dict.items, lambda v: min(v)[1]), (dict.keys, len),
                                        (lambda d: d.get, lambda get: get("a")),
                                        (lambda d: collections.ChainMap(d).get, lambda get: get("a"))])
def test_no_view_of_a_dict_is_stale(view, read):
    options, x = {"a": 1}, lw.ones(1)
    seen = view(options)
    compiled = lw.compile(lambda x: x * read(seen))
    assert compiled(x).item() == 1
    options.update(a=2, b=0)
    assert compiled(x).item() == 2


def test_what_the_trace_sets_first_and_methods_are_never_stale():
    class Lazy:
        def __init__(self):
            self.late, self.memo = None, {"calls": 0, "rate": 1}

        @functools.cached_property
        def cached(self):
            return 1

        @property
        def computed(self):
            return 1

        def method(self):
            return 1

        def __call__(self, x):
            self.memo["calls"] += 1
            if self.late is None:
                self.late = self.memo["made"] = 1
            items = self.memo["rate"] * self.memo["made"] * self.memo.get("new", 1)
            return x * self.cached * self.late * items * self.computed * self.method()

    for change in (lambda m: setattr(m, "cached", 2), lambda m: setattr(m, "late", 2), lambda m: m.memo.update(rate=2),
                   lambda m: m.memo.update(made=2), lambda m: m.memo.update(new=2),
                   lambda m: setattr(m, "method", lambda: 2)):
        model, x = Lazy(), lw.ones(1)
        compiled = lw.compile(model.__call__)
        assert [compiled(x).item(), compiled(x).item(), model.memo["calls"]] == [1, 1, 1]
        change(model)
        assert [compiled(x).item(), compiled(x).item(), model.memo["calls"]] == [2, 2, 2]
    Lazy.computed = property(lambda self: 3)
    assert compiled(x).item() == 6


def test_a_list_that_the_trace_adds_to_may_be_cleared():
    compiled, traces = counted(lambda x: x + 1)
    compiled(lw.ones(1))
    traces.clear()
    compiled(lw.ones(1))
    assert not traces


def test_the_keys_of_a_dict_may_hide_its_methods():
    class Options(dict):
        def __init__(self, **items):
            super().__init__(**items)
            self.__dict__ = self

    options = Options(scale=2, values=[1])
    assert lw.compile(lambda x: x * options["scale"])(lw.ones(1)).item() == 2


def test_a_function_that_reaches_too_much_runs_eagerly():
    rates, x = [1] * 100000, lw.ones(1)
    compiled = lw.compile(lambda x: x * rates[-1])
    with pytest.warns(RuntimeWarning, match="run eagerly"):
        assert compiled(x).item() == 1
    rates[-1] = 2
    assert compiled(x).item() == 2


def test_what_is_not_read_causes_no_trace_and_old_arrays_are_let_go():
    model, count = Model(), 0

    @lw.compile
    def function(x):
        nonlocal count
        count += 1
        return model.__call__(x)

    for model.calls in range(3):
        function(lw.ones(2)), function(lw.ones((3, 2)))
    assert count == 2
    old = weakref.ref(model.layers[0]["w"])
    model.layers[0]["w"] = lw.zeros(2)
    function(lw.ones(2)), function(lw.ones((3, 2)))
    assert count == 4 and old() is None


def test_the_state_of_a_library_is_not_checked(monkeypatch):
    compiled, traces = counted(lambda x: x * np.pi if pytest else x)
    for value in range(2):
        monkeypatch.setattr(pytest, "approx", value)
        compiled(lw.ones(2))
    assert len(traces) == 1


def test_arrays_made_inside_are_new_in_each_call():
    def function(x):
        made, listed = lw.zeros(3), lw.asarray([1.0, 2, 3])
        made[1:] += x
        listed *= x
        return made, listed, lw.ones(int(lw.sum(lw.arange(3))))
    check_same(function, lambda: [lw.asarray(2.0)])


def test_results_that_are_views_of_arguments_stay_so():
    x = lw.zeros((3, 2))[1:]
    same, column = lw.compile(lambda x: (x, x.T[1]))(x)
    column += 1
    assert same is x and x.tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize("second", [np.s_[:4], np.s_[1:5], np.s_[4:]])
def test_updates_of_arguments_that_overlap(second):
    def function(a, b):
        a += 1
        return a * b

    def make():
        whole = normal(1, 8)
        return whole[:4], whole[second]
    check_same(function, make)
    check_same(function, lambda: make()[:1] * 2)


def test_a_traced_position_is_not_traced_again():
    def function(cache, position, row):
        cache[:, position:position + 2] = row
        cache[1, position - 1] *= 2
        return cache[:, position] + 1

    compiled, traces = counted(function)
    eager, traced = normal(1, 2, 9), normal(1, 2, 9)
    for position in 1, 4, 7, 2:
        arguments = lw.asarray(position), normal(position, 2)
        assert bits((compiled(traced, *arguments), traced)) == bits((function(eager, *arguments), eager))
    assert len(traces) == 1
    with pytest.raises(ValueError, match="broadcast"):
        compiled(traced, lw.asarray(8), normal(1, 2))
    assert bits(traced) == bits(eager)


def test_a_traced_bound_that_changes_a_shape():
    def function(x, n):
        return lw.sum(x) / x[:n].shape[0], x[:n][lw.argmin(x[:n]):]
    compiled = lw.compile(function)
    for seed, n in enumerate([2, 5, 2, -1, 99]):
        assert bits(compiled(normal(seed, 7), lw.asarray(n))) == bits(function(normal(seed, 7), lw.asarray(n)))


LOOSE_STEPS = [
    "a + b", "a.__iadd__(b)", "a[1:]", "a[-1] * b", "a[:, ::-1].astype(lw.float64)", "a.T.T", "lw.softmax(a, axis=0)",
    "(a @ b.T) @ b", "lw.concat([a, b])", "lw.repeat(a, 2, axis=0)", "a / a.shape[0]", "a if len(a) % 2 else -a",
    "lw.reshape(a, (-1, 3))", "(a.__setitem__(slice(-2, None), b[:1]), a)[1]", "lw.zeros_like(a) + b[0]", "lw.tril(a)",
    "a[:2]", "a[n - 1:]", "lw.mean(a, axis=0, keepdims=True)", "a[lw.argmax(a[:, 0])] + b", "lw.sort(a, axis=0)",
    "lw.grad(lambda c: lw.sum(lw.sin(c) * c[0]))(a)", "lw.fft.ifft(a + 1j, axis=0).imag", "a.copy()", "lw.roll(a, 1)",
]


@pytest.mark.parametrize("seed", range(60))
def test_random_functions_of_slices_with_traced_bounds(seed):
    chooser = random.Random(seed)
    steps = [(chooser.choice(LOOSE_STEPS), chooser.randrange(2 + i), chooser.randrange(2 + i)) for i in range(4)]

    def function(x, n):
        values = [x[:n], x[7 - n:] * 2]
        for text, a, b in steps:
            values.append(eval(text, {"lw": lw, "a": values[a], "b": values[b], "n": n}))
        return values[1:], x

    def outcome(function, n):
        try:
            return bits(function(normal(n, 7, 3), lw.asarray(n)))
        except (ValueError, IndexError):
            return "refused"

    compiled = lw.compile(function)
    for n in chooser.sample(range(8), 8):
        assert outcome(compiled, n) == outcome(function, n), (steps, n)


def test_a_growing_cache_is_traced_once():
    def attend(keys, values, query, position):
        keys[:, position], values[:, position] = query[::2], -query[1::2]
        k, v = (lw.repeat(cache[:, :position + 1].astype(lw.float32), 2, axis=0) for cache in (keys, values))
        scores = query[:, None] @ k.mT
        scores /= 8 ** 0.5
        logits = (lw.softmax(scores, axis=-1) @ v).reshape(-1)
        best, tokens = lw.top_k(logits, 3)
        return scores, tokens[lw.argmax(best * lw.random.uniform(position, 3))]

    compiled, traces = counted(attend)
    eager, traced = ([lw.zeros((2, 20, 8), dtype=lw.bfloat16) for _ in range(2)] for _ in range(2))
    for position in range(20):
        arguments = normal(position, 4, 8), lw.asarray(position)
        assert bits((compiled(*traced, *arguments), traced)) == bits((attend(*eager, *arguments), eager))
    assert len(traces) == 1
    with pytest.raises(IndexError, match="20"):
        compiled(*traced, normal(1, 4, 8), lw.asarray(20))
    assert bits(traced) == bits(eager)


@pytest.mark.parametrize("shape", [(3, 5), (40, 12), (2, 700), (1, 1 << 17)])
def test_transforms_of_parts_that_are_laid_out_differently(shape):
    def function(x, y):
        z = lw.complex(x, y.T)
        return (lw.fft.fft(z), lw.fft.ifft(x + 1j, axis=0), lw.fft.irfft(z), lw.fft.fft(-z).imag.T + 0,
                lw.fft.rfft(x).real)
    check_same(function, lambda: [normal(1, *shape), normal(2, *shape[::-1])])


def test_more_numbers_and_sizes_than_a_program_has_inputs():
    def function(x, y):
        for i in range(4200):
            x = x + i / 7 if i % 3 else x * 0.5 + y[i]
        return x
    check_same(function, lambda: [normal(1, 2), normal(2, 4200)], calls=1)


def test_programs_and_compiled_functions_inside():
    def function(x):
        y, z = lw.evaluate("x[0] += 1  # {0}\nsum = sum(x, axis=1, keepdims=true)\n"
                           "x, v0 = (x /\n sum), x.T * 1e-1", x=x)
        return lw.compile(lw.exp)(y) + lw.evaluate("n = 2; x * k / n", x=z, k=0.1), x
    check_same(function, lambda: [normal(1, 3, 3, dtype=lw.float16)])


@pytest.mark.parametrize("function", [lambda x: x if x[0] > 0 else -x, lambda x: float(x[0]), lambda x: x[x > 0],
                                      lw.unique_values, lambda x: x.tolist(), np.asarray, np.from_dlpack])
def test_looking_at_a_traced_value_is_refused(function):
    with pytest.raises(TypeError, match="cannot look at the value of a traced array"):
        lw.compile(function)(lw.ones(2))
    assert lw.sum(lw.ones(2)).item() == 2


def test_what_would_be_lost_or_stale_is_refused():
    with pytest.raises(TypeError, match="would go unnoticed"):
        lw.compile(lambda settings: None)(random.Random())
    with pytest.raises(TypeError, match="the caller would not see"):
        lw.compile(lambda state: state.update(w=state["w"] + 1))({"w": lw.ones(2)})
    kept = []
    lw.compile(lambda x: kept.append(x + 1))(lw.ones(2))
    for use in lw.exp, lw.sum, lw.sort, lw.ravel, lw.compile(lw.exp), lambda x: x[0], lambda x: x.tolist():
        with pytest.raises(TypeError, match="traced array"):
            use(kept[0])
