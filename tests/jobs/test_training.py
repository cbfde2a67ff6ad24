"""examples/training ends with one hash of its weights, however and wherever it runs."""
import gzip
import resource
import shutil
import sys
from pathlib import Path

import lanewise as lw
import numpy as np
import pytest
from support import ARM, CPU, CPU_PATHS, EXAMPLES, IS_FULL, NATIVE, NVIDIA, OPENCL, interrupted, on, venv

sys.path.append(str(EXAMPLES / "training"))
import dataset  # noqa: E402
import network  # noqa: E402

FASHION = EXAMPLES / "training" / "fashion.py"
# Both cross the end of an epoch twice. The short form is large enough for threads to share its products.
TINY = "--examples 32 --hidden 4 --batch 16 --steps 5".split()
SHORT = "--examples 512 --hidden 64 32 --batch 128 --steps 10".split()
TINY_DIGEST, SHORT_DIGEST, FULL_DIGEST = "74ae41193a96a59b", "00115390544f5111", "a776d55b31fcc06d"
# Stored data, written after step 3 of the tiny form. It is never made again: a new format gets a file of its own.
FORMAT_1 = Path(__file__).with_name("training_format_1.checkpoint")


@pytest.fixture(autouse=True)
def data():
    if not dataset.DEBIAN_FOLDER.exists():
        pytest.skip("training needs Debian's dataset-fashion-mnist")


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "run"))


def train(backend, *arguments):
    return backend.output(FASHION, *backend.options, *arguments)


def on_ranks(count, *arguments, backend=CPU_PATHS[-1]):
    programs = venv("mpi", "mpi4py==4.1.2", "mpich==5.0.2") / "bin"
    return backend.run("-m", "mpi4py", FASHION, "--mpi", *backend.options, *arguments, timeout=800,
                       python=[programs / "mpiexec", "-genv", "UCX_TLS", "self,sm", "-n", count, programs / "python"])


def digest_in(output):
    word, digest = output.splitlines()[-1].split()
    assert word == "weights"
    return digest


def refusal(*arguments, **options):
    done = CPU.run(FASHION, *arguments, **options)
    assert done.returncode != 0 and "Traceback" not in done.stderr and "weights" not in done.stdout
    return done.stderr


@on(*NATIVE, *ARM)
def test_the_short_form_has_one_digest(backend):
    assert digest_in(train(backend, *SHORT)) == SHORT_DIGEST


@on(CPU, NVIDIA)
def test_the_tiny_form_has_one_digest(backend):
    assert digest_in(train(backend, *TINY)) == TINY_DIGEST


if IS_FULL:
    @on(*CPU_PATHS[1:], CPU, OPENCL)
    def test_the_whole_run_has_one_digest(backend):
        output = train(backend)
        assert digest_in(output) == FULL_DIGEST and "step 2340: test accuracy 88.32%" in output

    def test_the_whole_run_has_that_digest_on_two_ranks():
        assert digest_in(on_ranks(2).stdout) == FULL_DIGEST


def test_steps_equal_backpropagation_and_adam_in_numpy():
    settings, device = network.Settings(3, (784, 20, 12, 10), 32, 0.25, 0.01), lw.Device()
    images, labels = dataset.load(dataset.DEBIAN_FOLDER, "train", 10, 100)
    state = network.initial_state(settings, device)
    weights = [np.array(w, np.float64) for w in state.weights]
    means, squares, masks = [0] * 6, [0] * 6, []
    batches = network.shuffled_batches(settings, 0, 100, device)
    assert len(np.unique(batches)) == 96 and (batches != network.shuffled_batches(settings, 1, 100, device)).any()
    for step, batch in enumerate(batches, 1):
        rows, keys = np.ravel(batch), lw.random.split(settings.key(network.DROP, step - 1), network.SHARDS)
        inputs = [np.asarray(images)[rows] / 255]
        for i in 0, 2:
            draws = np.asarray(lw.random.uniform(lw.random.fold_in(keys, i), (8, weights[i].shape[1])))
            masks.append(draws.reshape(32, -1) >= 0.25)
            inputs.append(np.maximum(inputs[-1] @ weights[i] + weights[i + 1], 0) * masks[-1] / 0.75)
        chances = np.exp(inputs[-1] @ weights[4] + weights[5])
        delta = (chances / chances.sum(1, keepdims=True) - np.eye(10)[np.asarray(labels)[rows]]) / 32
        gradients = []
        for x, w in zip(inputs[::-1], weights[4::-2]):
            gradients = [x.T @ delta, delta.sum(0, keepdims=True), *gradients]
            delta = delta @ w.T * (x > 0) / 0.75
        for i, gradient in enumerate(gradients):
            means[i], squares[i] = 0.9 * means[i] + 0.1 * gradient, 0.999 * squares[i] + 0.001 * gradient**2
            weights[i] -= 0.01 * means[i] / (1 - 0.9**step) / (np.sqrt(squares[i] / (1 - 0.999**step)) + 1e-8)
        network.update(settings, state, network.gradients(settings, state, images, labels, batch, 0, network.SHARDS))
    for ours, expected in zip(state.weights, weights):
        np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-5)
    assert len({mask.tobytes() for mask in masks}) == 6


@pytest.mark.parametrize("count", [1, 2, 4])
def test_ranks_change_nothing(count):
    done = on_ranks(count, *SHORT)
    assert (done.returncode, done.stdout) == (0, train(CPU, *SHORT)), done.stderr


def test_ranks_that_cannot_share_the_shards_are_refused():
    done = on_ranks(3, *TINY)
    assert done.returncode != 0 and "3 ranks cannot share 4 shards" in done.stderr


def test_an_error_in_one_rank_stops_the_others(stored):
    done = on_ranks(2, *TINY, "--seed", 1, "--checkpoint", stored)
    assert done.returncode != 0 and "seed was 0, and is now 1" in done.stderr


def test_a_run_resumes_anywhere(tmp_path):
    run = *SHORT, "--checkpoint", tmp_path / "run"
    train(CPU, *run, "--steps", 4)
    assert train(CPU_PATHS[0], *run, "--steps", 6).startswith("epoch 2, step 6:")
    assert on_ranks(2, *run, "--steps", 9).stdout.startswith("epoch 2, step 8:")
    output = train(CPU, *run)
    assert output.startswith("epoch 3, step 10:") and digest_in(output) == SHORT_DIGEST
    assert train(CPU, *run) == f"weights {SHORT_DIGEST}\n"
    assert list(tmp_path.iterdir()) == [tmp_path / "run"]


@on(CPU, *[OPENCL] * IS_FULL)
def test_a_checkpoint_of_format_1_resumes(backend, stored):
    output = train(backend, *TINY, "--checkpoint", stored)
    assert output.startswith("epoch 2, step 4:") and digest_in(output) == TINY_DIGEST


def test_a_failed_write_keeps_the_old_checkpoint(stored):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    assert "cannot write the checkpoint" in refusal(*TINY, "--checkpoint", stored, preexec_fn=fill_the_disk)
    assert stored.read_bytes() == FORMAT_1.read_bytes() and list(stored.parent.iterdir()) == [stored]


@pytest.mark.parametrize("change, message", [
    (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "is damaged"),
    (lambda data: data.replace(b'"batch": 16', b'"batch": 12'), "is damaged"),
    (lambda data: data[:-1], "is damaged"),
    (lambda data: data[:30], "is damaged"),
    (lambda data: data.replace(b"\n1\n", b"\n2\n", 1), "has format 2, and this program reads 1"),
    (lambda data: b"", "is not a training checkpoint"),
    (lambda data: b"my notes\n", "is not a training checkpoint")])
def test_a_damaged_checkpoint_is_refused_and_left_alone(stored, change, message):
    stored.write_bytes(damaged := change(stored.read_bytes()))
    assert f"{stored} {message}" in refusal(*TINY, "--checkpoint", stored)
    assert stored.read_bytes() == damaged


@pytest.mark.parametrize("option, value, message", [
    ("--hidden", 5, "widths was [784, 4, 10], and is now [784, 5, 10]"), ("--rate", 0.5, "rate was 0.001"),
    ("--examples", 33, "another run: data was"), ("--steps", 2, "at step 3, past the last step, 2")])
def test_a_checkpoint_of_another_run_is_refused_and_left_alone(stored, option, value, message):
    assert message in refusal(*TINY, "--checkpoint", stored, option, value)
    assert stored.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("option, value, message", [
    ("--batch", 18, "multiple of 4"), ("--batch", 64, "32 examples do not fill a batch"),
    ("--dropout", 1, "below 1"), ("--rate", "nan", "positive and finite"), ("--device", "cpu:abacus", "abacus"),
    ("--hidden", 10 ** 12, "out of memory"), ("--checkpoint", "missing/run", "folder is missing")])
def test_bad_options_are_refused(option, value, message):
    assert message in refusal(*TINY, option, value)


def test_an_interrupted_run_ends_quietly():
    assert interrupted([sys.executable, FASHION, *TINY, "--steps", 10 ** 9]) == (130, "")


def test_damaged_data_is_refused(tmp_path):
    images, labels = tmp_path / "train-images-idx3-ubyte.gz", tmp_path / "train-labels-idx1-ubyte.gz"
    two_images = bytes([0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3, *range(6)])
    with pytest.raises(ValueError, match="is missing: install"):
        dataset.load(tmp_path, "train", 10)
    labels.write_bytes(gzip.compress(bytes([0, 0, 8, 1, 0, 0, 0, 2, 7, 9])))
    for data, message in [(two_images, "is damaged"), (gzip.compress(two_images)[:-3], "is damaged"),
                          (gzip.compress(two_images[:-1]), "5 bytes for 2 items"),
                          (gzip.compress(bytes(99)), "not an IDX file"), (gzip.compress(two_images), "label below 9")]:
        images.write_bytes(data)
        with pytest.raises(ValueError, match=message):
            dataset.load(tmp_path, "train", 9)
    assert [x.tolist() for x in dataset.load(tmp_path, "train", 10)] == [[[0, 1, 2], [3, 4, 5]], [7, 9]]
