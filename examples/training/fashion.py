"""Trains a small network on Fashion-MNIST, and prints a hash of its weights.

The hash is the same on every device, with any threads, after a stop and a resume, and on 1, 2 or 4 MPI ranks.

    python fashion.py --checkpoint run.checkpoint
    mpiexec -n 4 python -m mpi4py fashion.py --mpi --threads 1
"""
import argparse
import dataclasses
import hashlib
import math
import os
import sys
from pathlib import Path

import checkpoint
import dataset
import lanewise as lw
import network
from network import SHARDS, Settings
from ranks import Alone, Ranks

CLASSES = 10


def digest(arrays: list[lw.Array]) -> str:
    return hashlib.sha256(b"".join(x.tobytes() for x in arrays)).hexdigest()[:16]


def train(options: argparse.Namespace) -> None:
    ranks = Ranks() if options.mpi else Alone()
    device = lw.Device(options.device, options.threads)
    images, labels, test_images, test_labels = (
        x.to_device(device) for part in ("train", "t10k")
        for x in dataset.load(options.data, part, CLASSES, options.examples))
    settings = Settings(options.seed, (images.shape[1], *options.hidden, CLASSES), options.batch, options.dropout,
                        options.rate)
    steps_in_epoch = len(images) // settings.batch
    if steps_in_epoch == 0:
        raise ValueError(f"{len(images)} examples do not fill a batch of {settings.batch}")
    run = {**dataclasses.asdict(settings), "data": digest([images, labels]), "shards": SHARDS,
           "numerics": lw.numerics_version}

    state = network.initial_state(settings, device)
    path = options.checkpoint if ranks.is_first else None
    if saved := ranks.broadcast(checkpoint.read(path, run) if path and path.exists() else b""):
        checkpoint.restore(state, saved)
    if path and not os.access(path.parent, os.W_OK):
        raise ValueError(f"cannot write the checkpoint {path}: its folder is missing or read-only")
    start, end = int(state.step), options.steps or options.epochs * steps_in_epoch
    if start > end:
        raise ValueError(f"the checkpoint is at step {start}, past the last step, {end}")

    for step in range(start, end):
        epoch, position = divmod(step, steps_in_epoch)
        if position == 0 or step == start:
            batches = network.shuffled_batches(settings, epoch, len(images), device)
        mine = network.gradients(settings, state, images, labels, batches[position], *ranks.shards)
        network.update(settings, state, [ranks.gather(gradient) for gradient in mine])
        if ranks.is_first and (position + 1 == steps_in_epoch or step + 1 == end):
            if path:
                checkpoint.save(path, run, state)
            right = int(network.count_right(state.weights, test_images, test_labels))
            print(f"epoch {epoch + 1}, step {step + 1}: test accuracy {right / len(test_labels):.2%}", flush=True)
    if ranks.is_first:
        print("weights", digest(state.weights))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--device", default="cpu", help="a selector, such as cpu:avx2 or opencl")
    add("--threads", type=int, default=0, help="by default, one for each core")
    add("--mpi", action="store_true", help="share the work among the ranks of mpiexec")
    add("--checkpoint", type=Path, help="resume from this file if it exists, and save to it after each epoch")
    add("--epochs", type=positive, default=10)
    add("--steps", type=positive, help="stop after this step instead")
    add("--data", type=Path, default=dataset.DEBIAN_FOLDER, help="the folder of the four .gz files")
    add("--examples", type=positive, help="use only the first so many, for training and for testing")
    add("--seed", type=int, default=Settings.seed)
    add("--hidden", type=positive, nargs="+", default=Settings.widths[1:-1], help="the widths of the hidden layers")
    add("--batch", type=positive, default=Settings.batch)
    add("--dropout", type=float, default=Settings.dropout)
    add("--rate", type=float, default=Settings.rate, help="Adam's learning rate")
    options = parser.parse_args()
    if options.batch % SHARDS:
        parser.error(f"--batch must be a multiple of {SHARDS}")
    if not 0 <= options.dropout < 1:
        parser.error("--dropout must be from 0 to below 1")
    if not 0 < options.rate < math.inf:
        parser.error("--rate must be positive and finite")
    return options


if __name__ == "__main__":
    try:
        train(parse_options())
    except KeyboardInterrupt:
        sys.exit(130)
    except (ImportError, MemoryError, OSError, RuntimeError, ValueError) as error:
        sys.exit(f"error: {error}")
