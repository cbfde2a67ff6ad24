import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import pytest
from support import bits, normal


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
def test_a_forked_child_computes_the_same():
    x, compiled = normal(1, 300, 600), lw.compile(work)
    expected = bits(compiled(x))
    if (child := os.fork()) == 0:
        try:
            os._exit(bits(compiled(x)) != expected or bits(work(x)) != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
