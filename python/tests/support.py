"""What the tests share. NumPy is the reference, and only where its results are exact."""
import os
import signal
import subprocess
import sys

import lanewise as lw
import numpy as np


def bits(tree):
    """Equal exactly if the nesting, types, shapes and bits are."""
    if isinstance(tree, lw.Array):
        return tree.dtype, tree.shape, tree.tobytes()
    if isinstance(tree, dict):
        return {key: bits(value) for key, value in tree.items()}
    return type(tree), [bits(item) for item in tree] if isinstance(tree, list | tuple) else tree


def check(ours, expected):
    expected = np.asarray(expected)
    assert (str(ours.dtype), ours.shape) == (expected.dtype.name, expected.shape)
    np.testing.assert_array_equal(np.asarray(ours), expected)


def normal(seed, *shape, dtype=lw.float32, device=None):
    return lw.asarray(lw.random.normal(seed, shape, dtype=dtype), device=device)


def counting(*shape):
    return np.arange(np.prod(shape, dtype=int), dtype=np.float64).reshape(shape)


def run_python(code):
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def is_true_in_a_child(function):
    if (child := os.fork()) == 0:
        try:
            signal.alarm(120)  # ends a deadlock
            os._exit(not function())
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


def counted(function):
    traces = []
    return lw.compile(lambda *args: (traces.append(1), function(*args))[1]), traces
