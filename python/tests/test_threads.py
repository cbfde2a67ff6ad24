import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import pytest
from support import bits, is_true_in_a_child, normal


def work(x):
    return lw.grad(lambda x: lw.sum(lw.tanh(x @ x.T)))(x) + lw.sort(x)


def test_threads_share_functions_and_trace_apart():
    compiled = lw.compile(work)
    arrays = [normal(i, 60 + i % 5, 300) for i in range(40)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda x: (compiled(x), work(x)), arrays))
    finally:
        sys.setswitchinterval(interval)
    assert bits(results) == bits([(work(x),) * 2 for x in arrays])


@pytest.mark.parametrize("call", [lw.exp, lw.sum, lw.sort, lw.compile(lw.exp)])
def test_long_calls_let_other_threads_run(call):
    x, may_run, has_run = normal(1, 1 << 16), threading.Event(), []
    call(x)
    thread = threading.Thread(target=lambda: has_run.append(may_run.wait()))
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so only a call that lets go of the GIL can give the thread a turn
    try:
        may_run.set()
        for _ in range(5000):
            if not has_run:
                call(x)
        assert has_run
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_amid_calls_computes_the_same():
    x, compiled, is_done = normal(1, 150, 600), lw.compile(work), threading.Event()
    expected = bits(compiled(x))

    def keep_busy():
        for rows in itertools.cycle(range(100, 150)):
            compiled(x[:rows])
            if is_done.is_set():
                return

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        try:
            for _ in range(20):
                assert is_true_in_a_child(lambda: bits(compiled(x)) == expected == bits(work(x)))
        finally:
            is_done.set()
        busy.result()
