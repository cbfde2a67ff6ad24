"""Arrays on an OpenCL device have the CPU's bits."""
import os
import pickle
import subprocess
import sys
from pathlib import Path

import lanewise as lw
import numpy as np
import pytest
from support import bits, check, counting, is_true_in_a_child, normal


def test_arrays_move_and_never_mix(opencl):
    x = lw.asarray(counting(3, 4).T, device="opencl")
    assert x.device is opencl and pickle.loads(pickle.dumps(x)).device is opencl
    check(x[::-1].to_device("cpu"), counting(3, 4).T[::-1])
    check(x[1], counting(3, 4).T[1])
    assert repr(x[1, 1]) == f"Array(5.0, dtype=float64, device={opencl!r})"
    here = lw.ones(3)
    for mix in (lambda: x + here, lambda: x @ here, lambda: x.__setitem__(0, here), lambda: lw.concat([x[0], here]),
                lambda: lw.compile(lw.add)(x, here), lambda: lw.evaluate("a + b", a=x, b=np.ones(3))):
        with pytest.raises(ValueError, match="different devices"):
            mix()


def test_work_that_depends_on_the_data(opencl):
    def function(x):
        x[[2, 0, 2]] = x[:3]
        return x[x > 0], x
    assert bits(function(normal(1, 9, device=opencl))) == bits(function(normal(1, 9)))


def test_a_cache_is_updated_at_a_position_on_the_host(opencl):
    @lw.compile
    def store(cache, position):
        cache[position:position + 2] += 1

    cache = lw.asarray([0.0] * 5, device=opencl)
    for position in 1, 2:
        store(cache, lw.asarray(position))
    assert cache.tolist() == [0, 1, 2, 1, 0]


def test_an_index_that_is_on_the_device(opencl):
    @lw.compile
    def bump(table, i):
        table[i] += table[i - 1]

    table = lw.asarray([1.0, 2, 4], device=opencl)
    for i in 1, 0:
        bump(table, lw.asarray(i, device=opencl))
    assert table.tolist() == [5, 3, 4]
    with pytest.raises(IndexError, match=r"^take: index 3"):
        table[[3]].tolist()


def test_the_example_trains_alike(opencl):
    example = Path(__file__).parents[2] / "examples" / "train.py"
    on_cpu, on_opencl = (subprocess.check_output([sys.executable, "-B", example, device])
                         for device in ("cpu", "opencl"))
    assert on_cpu == on_opencl


def test_new_sizes_and_values_build_no_kernel(opencl):
    def count_kernels():
        return len(list(Path(os.environ["POCL_CACHE_DIR"]).rglob("program.bc")))

    function = lw.compile(lambda x, k: lw.reshape(x[2:] * k, (-1, 2)) / x.shape[0])
    counts = [count_kernels()]
    if counts == [0]:
        pytest.skip("kernels are counted in PoCL's cache, and this driver is another")
    for n, k in (12, 0.5), (30, 3.0), (1002, 7.5):
        function(lw.asarray([1.0] * n, device=opencl), k).tolist()
        counts.append(count_kernels())
    assert counts[0] < counts[1] == counts[2] == counts[3]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_refused_opencl_and_keeps_the_cpu(opencl):
    kept = [lw.asarray([1.0, 2], device=opencl)]

    def child():
        for use in lambda: kept[0].tolist(), lambda: kept[0] + 1, lambda: lw.zeros(1, device=opencl):
            with pytest.raises(RuntimeError, match="fork"):
                use()
        kept.clear()
        return lw.sum(lw.ones(3)).item() == 3
    assert is_true_in_a_child(child)
    assert kept[0].tolist() == [1, 2]


def test_frombuffer_shares_with_any_cpu_and_copies_to_other_devices(opencl):
    data = bytearray(8)
    shared, copied = (lw.frombuffer(data, dtype=lw.uint8, device=device) for device in (lw.Device("cpu", 3), opencl))
    data[0] = 7
    assert (shared.device.threads, int(shared[0]), copied.device, int(copied[0])) == (3, 7, opencl, 0)
