"""Memory is shared with NumPy 2, PyTorch and JAX."""
import gc
import weakref

import jax
import jax.numpy as jnp
import lanewise as lw
import numpy as np
import pytest
import torch

jax.config.update("jax_enable_x64", True)

TYPES = ("bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 complex64 "
         "complex128").split()
WAYS_IN = [lw.asarray, lw.from_dlpack]


def counting(name):
    return lw.arange(24).reshape(4, 6).astype(getattr(lw, name))


@pytest.mark.parametrize("take_in", WAYS_IN)
@pytest.mark.parametrize("name", TYPES)
def test_pytorch_both_ways(name, take_in):
    ours = counting(name)
    theirs = torch.from_dlpack(ours[1:, ::2].T)
    back = take_in(theirs[1:])
    assert (theirs.dtype, theirs.stride(), back.dtype) == (getattr(torch, name), (2, 6), ours.dtype)
    ours[2, 2] = back[1, 0] = 0
    assert ours[1, 4].item() == 0 and theirs.tolist() == ours[1:, ::2].T.tolist()
    assert back.tolist() == theirs[1:].tolist()


@pytest.mark.parametrize("take_in", WAYS_IN)
def test_tensors_whose_memory_is_not_their_value(take_in):
    z = torch.tensor([1 + 2j])
    for theirs in z.conj(), z.conj().imag, torch.ones(1, requires_grad=True):
        with pytest.raises(BufferError):
            take_in(theirs)


@pytest.mark.parametrize("take_in", WAYS_IN)
@pytest.mark.parametrize("name", TYPES)
def test_jax_both_ways(name, take_in):
    ours = counting(name)
    theirs = jnp.from_dlpack(ours, copy=False)
    back = take_in(theirs)
    assert (theirs.dtype.name, back.dtype) == (name, ours.dtype) and theirs.tolist() == ours.tolist()
    ours[1, 1] = 0
    assert back.tolist() == ours.tolist()
    with pytest.raises(ValueError, match="read-only"):
        back[0] = 1


def test_numpy_keeps_the_read_only_flag_through_dlpack():
    theirs = np.arange(3.0)
    assert np.from_dlpack(lw.from_dlpack(theirs)).flags.writeable
    theirs.flags.writeable = False
    ours = lw.from_dlpack(theirs)
    back = np.from_dlpack(ours)
    assert not back.flags.writeable and np.shares_memory(back, theirs)
    with pytest.raises(ValueError, match="read-only"):
        ours[0] = 1


def test_numpy_has_bfloat16_from_ml_dtypes():
    ours = counting("bfloat16")
    theirs = np.asarray(ours.T)
    lw.asarray(theirs)[0, 1] = -1
    assert theirs.dtype.name == "bfloat16" and theirs[0, 1] == ours[1, 0].item() == -1
    assert repr(lw.asarray(theirs[0, 1])) == "Array(-1.0, dtype=bfloat16)"


@pytest.mark.parametrize("give_out", [np.from_dlpack, torch.from_dlpack, jnp.from_dlpack])
def test_our_memory_lives_as_long_as_their_array(give_out):
    ours = lw.arange(100_000)
    is_alive, theirs = weakref.ref(ours), give_out(ours[8:])
    del ours
    lw.zeros(100_000, dtype=lw.int64)
    assert is_alive() is not None and theirs[-1] == 99_999
    del theirs
    gc.collect()
    assert is_alive() is None


@pytest.mark.parametrize("take_in", WAYS_IN)
@pytest.mark.parametrize("library", [torch, jnp])
def test_their_memory_lives_as_long_as_our_array(library, take_in):
    memory = lw.arange(100_000)
    is_alive, ours = weakref.ref(memory), take_in(library.from_dlpack(memory))[8:]
    del memory
    gc.collect()
    assert is_alive() is not None and ours[-1] == 99_999
    del ours
    gc.collect()
    assert is_alive() is None


def test_random_numbers_are_jaxs():
    theirs, ours = jax.random.fold_in(jax.random.key(42), 7), lw.random.fold_in(42, 7)
    for their_key, our_key in zip(jax.random.split(theirs, 3), lw.random.split(ours, 3), strict=True):
        assert lw.random.bits(our_key, (2, 3)).tolist() == jax.random.bits(their_key, (2, 3), "uint32").tolist()
        assert lw.random.uniform(our_key, 5).tolist() == jax.random.uniform(their_key, 5, "float32").tolist()
