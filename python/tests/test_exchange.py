"""Arrays going in and out: buffers, DLPack, pickles and text."""
import array
import copy
import gc
import operator
import pickle
import weakref

import lanewise as lw
import numpy as np
import pytest
from support import bits, check, counting, normal, run_python

TYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128".split()


@pytest.mark.parametrize("name", TYPES)
def test_buffers_share_memory_and_strides(name):
    theirs = counting(4, 6).astype(name)[::-1, 1::2].T
    ours = lw.asarray(theirs, copy=False)
    ours[0, 1] = 0
    check(ours, theirs)
    back = np.asarray(ours[1:])
    assert theirs[0, 1] == 0 and back.strides == theirs.strides and back.ctypes.data == theirs[1:].ctypes.data


def test_dlpack_shares_memory():
    ours = lw.asarray(counting(3, 4), copy=True)
    there = np.from_dlpack(ours[::-1, ::2])
    here = lw.from_dlpack(source := counting(2, 3).T)
    ours[2, 2] = source[1, 1] = -1
    assert there[0, 1] == -1
    check(here, source)


def test_read_only_memory_stays_so():
    theirs = counting(3)
    theirs.flags.writeable = False
    ours = lw.asarray(theirs)
    for write in (lambda: ours[1:].__setitem__(0, 1), lambda: ours.__iadd__(1), lambda: ours.__setitem__([0], 1),
                  lambda: lw.compile(lambda x: x.__imul__(2))(ours)):
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert not np.asarray(ours).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        ours.__dlpack__()
    check(ours, counting(3))


@pytest.mark.parametrize("take_in", [lw.asarray, lw.from_dlpack])
@pytest.mark.parametrize("give_out", [memoryview, lambda x: x.__dlpack__(max_version=(1, 0)), lambda x: x[None].T])
def test_memory_lives_exactly_as_long_as_its_views(take_in, give_out):
    theirs = counting(100)
    is_alive = weakref.ref(theirs)
    last = give_out(take_in(theirs)[10:])
    del theirs
    assert is_alive() is not None
    del last
    assert is_alive() is None


def test_compile_and_grad_keep_no_argument():
    gc.disable()
    try:
        compiled = lw.compile(lambda x, i: (x[i:i + 1] * 2, x[1:], x.__iadd__(1)))
        for function in lambda x: compiled(x, lw.asarray(1)), lw.grad(lambda x: lw.sum(x[1:] * x[0])):
            theirs = counting(100)
            is_alive = weakref.ref(theirs)
            function(lw.asarray(theirs))
            del theirs
            assert is_alive() is None
    finally:
        gc.enable()


def test_awkward_buffers_are_copied():
    packed = np.zeros(3, dtype=[("tag", "u1"), ("value", "f8")])
    packed["value"] = [1, 2, 3]
    for theirs in packed["value"], np.array([1.0, 2, 3], dtype=">f8"), np.array([1 + 2j], dtype=">c8"):
        assert lw.asarray(theirs).tolist() == theirs.tolist()
        with pytest.raises(ValueError, match="copy is False"):
            lw.asarray(theirs, copy=False)
    assert lw.frombuffer(memoryview(b"\0\x80\x3f\0\x40")[1:], dtype=lw.bfloat16).tolist() == [1, 2]
    check(lw.asarray(array.array("h", [1, -2])), np.array([1, -2], "int16"))


def test_numpy_leaves_mixed_arithmetic_to_us():
    x = lw.ones(2, dtype=lw.float32)
    for result in np.ones(2, "float32") + x, np.float32(2) * x, np.ones((2, 2), "float32") @ x:
        check(result, np.full(2, 2, "float32"))
        assert isinstance(result, lw.Array)


def test_numpy_is_not_needed():
    run_python("import sys, lanewise as lw; str(lw.compile(lw.exp)(lw.ones(3))); assert 'numpy' not in sys.modules")


IN_PLACE = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]


@pytest.mark.parametrize("name", [*IN_PLACE, "matmul", "lt", "le", "gt", "ge", "eq", "ne"])
def test_an_operator_with_numpy_on_its_left_is_ours(name):
    a = np.array([[7, 2], [3, 5]], "float32" if name in ("truediv", "pow") else "int32")
    x, function = lw.asarray(a.T.copy()), getattr(operator, f"__{name}__")
    for left in [a] if name == "matmul" else [a, a[0, 0]]:
        result = function(left, x)
        assert type(result) is lw.Array and bits(result) == bits(function(lw.asarray(left), x))


@pytest.mark.parametrize("name", IN_PLACE + ["matmul"] * (np.lib.NumpyVersion(np.__version__) >= "1.25.0"))
def test_an_update_of_a_numpy_array_reaches_its_memory(name):
    whole = np.arange(1, 9, dtype="float32" if name in ("truediv", "pow") else "int32").reshape(2, 4)
    part = whole[:, ::2]
    x = lw.asarray(part.T.copy())
    expected = getattr(operator, f"__{name}__")(lw.asarray(part), x)
    assert getattr(operator, f"__i{name}__")(part, x) is part
    assert whole[:, ::2].tolist() == expected.tolist() and whole[:, 1::2].tolist() == [[2, 4], [6, 8]]


def test_an_update_reaches_memory_that_cannot_be_shared():
    for a in np.ones(3, [("a", "i1"), ("b", "f4")])["b"], np.ones(3, ">f4"):
        view = a[1:]
        view += lw.ones(2, dtype=lw.float32)
        assert a.tolist() == [1, 2, 2]


@pytest.mark.parametrize("wrap", [lw.compile, lw.grad])
def test_a_trace_refuses_to_update_a_numpy_array(wrap):
    with pytest.raises(TypeError, match="cannot update a NumPy array"):
        wrap(lambda x: operator.iadd(np.zeros(2), x).sum())(lw.ones(2))


def test_a_numpy_scalar_compares_alike_on_either_side():
    x, scalar = lw.asarray(0.1, dtype=lw.float32), np.float64(0.1)
    assert [bool(scalar == x), bool(scalar < x)] == [bool(x == scalar), bool(x > scalar)] == [True, False]


def test_a_mask_is_not_dropped():
    assert np.add(np.ma.array([1.0, 1.0], mask=[0, 1]), lw.ones(2)).tolist() == [2, None]


def test_other_ufuncs_are_numpys_and_write_to_no_array_of_ours():
    x = lw.asarray([1.0, 4.0])
    for result, expected in ((np.sqrt(x), [1, 2]), (np.add(x, 1), [2, 5]), (np.add.accumulate(x), [1, 5]),
                             (np.add(np.ones(2), x, out=np.zeros(2), where=x > 1), [0, 5])):
        assert type(result) is np.ndarray and result.tolist() == expected
    for write in lambda: np.sqrt(x, out=x), lambda: np.add.at(x, [0], 1):
        with pytest.raises(TypeError):
            write()
    assert (np.float64(2) * lw.ones(2, dtype=lw.float32)).dtype is lw.float32


@pytest.mark.parametrize("dtype", [lw.bfloat16, lw.float64])
@pytest.mark.parametrize("key", [np.s_[::-1, 1:], (1, 1), np.s_[:0]])
def test_pickles_and_copies_are_independent(dtype, key):
    x = normal(1, 3, 4, dtype=dtype)[key]
    for twin in pickle.loads(pickle.dumps(x)), copy.copy(x), copy.deepcopy(x):
        assert bits(twin) == bits(x) and twin.device is x.device
        twin += 1
    assert bits(x) == bits(normal(1, 3, 4, dtype=dtype)[key])
    assert pickle.loads(pickle.dumps((lw.exp, lw.sum, dtype))) == (lw.exp, lw.sum, dtype)


RELEASED_PICKLE = bytes.fromhex(
    "800495e4000000000000005d94288c116c616e65776973652e5f7069636b6c6573948c046c6f6164949394284308c03f00c000004040944b"
    "024b0286948c086c616e6577697365948c0862666c6f617431369493948c03637075944b00749452946803284308f9ffffffffffffff9429"
    "68068c05696e7436349493948c03637075944b007494529468032843080000803f00000040944b01859468068c09636f6d706c6578363494"
    "93948c0a6370753a7363616c6172944b017494529468068c07666c6f617433329493948c086c616e6577697365948c064465766963659493"
    "948c03637075944b0086945294652e")


def test_a_pickle_of_release_1_2_opens():
    found = pickle.loads(RELEASED_PICKLE)
    assert [(x.tolist(), x.dtype) for x in found[:3]] == [
        ([[1.5, -2], [0, 3]], lw.bfloat16), (-7, lw.int64), ([1 + 2j], lw.complex64)]
    assert (found[0].device, found[2].device) == (lw.Device(), lw.Device("cpu:scalar", 1))
    assert found[3:] == [lw.float32, lw.Device()]


def test_a_pickle_from_a_missing_device_opens_on_the_cpu():
    with pytest.warns(UserWarning, match="pickled on 'opencl:999' is loaded on the CPU"):
        found = pickle.loads(pickle.dumps(lw.ones(1, device="cpu:scalar")).replace(b"cpu:scalar", b"opencl:999"))
    assert (found.tolist(), found.device) == ([1], lw.Device())


def test_printing():
    assert repr(lw.asarray([[0.1, -20], [lw.nan, 3e20]], dtype=lw.float32)) == (
        "Array([[  0.1, -20.0],\n"
        "       [  nan, 3e+20]], dtype=float32)")
    assert repr(lw.arange(2000)) == "Array([   0,    1,    2, ..., 1997, 1998, 1999], shape=(2000,), dtype=int64)"
    assert repr(lw.zeros((0, 2), device="cpu:scalar")) == (
        "Array([], shape=(0, 2), dtype=float64, device=Device('cpu:scalar'))")
    assert (str(lw.asarray([1 - 0.1j], dtype=lw.complex64)), f"{lw.asarray(2 / 3):.2f}") == ("[1.0-0.1j]", "0.67")
