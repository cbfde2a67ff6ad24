import pickle

import lanewise as lw
import numpy as np
import pytest
from support import bits, normal


def test_orders_and_arguments():
    def function(x, y):
        return x * x * x * y
    assert lw.grad(lw.grad(function))(2.0, 5.0).item() == 60
    assert [g.item() for g in lw.grad(function, (1, 0))(2.0, 5.0)] == [8, 60]
    assert lw.grad(lambda y: lw.grad(function)(2.0, y))(5.0).item() == 12


def test_only_the_argument_counts():
    x = lw.asarray(3.0)
    assert lw.grad(lambda w: w * x)(x).item() == 3
    assert lw.grad(lambda x: x * lw.grad(lambda y: x + y)(x))(x).item() == 1
    assert lw.grad(lambda w: w * lw.stop_gradient(w))(x).item() == 3
    assert lw.grad(lambda w: x)(x).item() == 0


def test_nested_arguments_and_other_results():
    def function(tree):
        return lw.sum(tree["w"] * tree["more"][0]), {"twice": tree["w"] * 2}
    (value, aux), gradient = lw.value_and_grad(function, has_aux=True)({"w": lw.ones(2), "more": [4.0, lw.ones(1)]})
    assert (value.item(), aux["twice"].tolist()) == (8, [2, 2])
    assert (gradient["w"].tolist(), [g.tolist() for g in gradient["more"]]) == ([4, 4], [2, [0]])


def test_branches_and_masks_work_outside_compile():
    gradient = lw.grad(lambda x: lw.sum(x[x > 0] ** 2) if x[0] > 0 else -x[1])
    assert [gradient(lw.asarray(x)).tolist() for x in ([1.0, -2, 3], [-1.0, 2, 3])] == [[2, 0, 6], [0, -1, 0]]


@pytest.mark.parametrize("escape", [float, np.asarray, lambda x: x.tolist(), lambda x: pickle.loads(pickle.dumps(x)),
                                    lambda x: lw.linspace(x, x, 1)[0]])
def test_a_gradient_is_never_lost_in_silence(escape):
    with pytest.raises(TypeError, match="gradient would be lost"):
        lw.grad(lambda x: x * escape(lw.sincos(x)[0]))(1.0)
    assert lw.grad(lambda x: x * escape(lw.stop_gradient(x) + (x > 0)) * int(x))(2.0).item() == 6


def model(x):
    y = lw.concat([lw.tanh(x @ x.T), lw.sort(x, axis=1)[:, ::2]], axis=1)
    y[1:, 0] *= x[0, :2]
    y[[2, 0], [1, 1]] = x[1, 2:]
    return lw.logsumexp(lw.cumulative_sum(y, axis=1)[[0, 0, 2]]) + lw.var(y)


def test_against_differences():
    x, direction, step = normal(1, 3, 4, dtype=lw.float64), normal(2, 3, 4, dtype=lw.float64), 1e-6
    slope = (model(x + step * direction) - model(x - step * direction)) / (2 * step)
    assert lw.sum(lw.grad(model)(x) * direction).item() == pytest.approx(slope.item(), rel=1e-7)


@pytest.mark.parametrize("dtype", [lw.float16, lw.bfloat16, lw.float32])
def test_the_same_bits_inside_and_outside_compile(dtype):
    def step(x, c):
        # Merged into one value, these would make the gradient's terms add up in another order.
        a, b = lw.exp(c), lw.exp(c)
        value, gradient = lw.value_and_grad(lambda x: model(x) + lw.sum(lw.sin(x * a) + lw.cos(x * b)))(x * 0.5)
        return value, x - 0.1 * gradient

    x, c = normal(1, 3, 4, dtype=dtype), normal(2, 3, 4, dtype=dtype)
    assert bits(lw.compile(step)(x, c)) == bits(step(x, c))
    assert bits(lw.value_and_grad(lw.compile(model))(x)) == bits((model(x), lw.grad(model)(x)))


@pytest.mark.parametrize("function, argument, message", [
    (lambda x: x, lw.ones(2), "returns a 0-d array"), (lw.sum, lw.arange(2), "not by int64"),
    (lw.sum, 1, "not by <class")])
def test_errors(function, argument, message):
    with pytest.raises(TypeError, match=message):
        lw.grad(function)(argument)
