"""Reads Fashion-MNIST (Zalando SE, MIT licence), or any set of images with MNIST's file names and format."""
import gzip
import math
import struct
import zlib
from pathlib import Path

import lanewise as lw

DEBIAN_FOLDER = Path("/usr/share/datasets/fashion-mnist")


def read_idx(path: Path, rank: int, most: int | None) -> lw.Array:
    """Up to `most` items of a compressed IDX file of bytes, one in each row."""
    try:
        with gzip.open(path) as file:
            kind, count, *shape = struct.unpack(f">{1 + rank}I", file.read(4 + 4 * rank))
            if kind != 0x800 + rank:
                raise ValueError(f"{path} is not an IDX file of bytes with {rank} axes")
            size = math.prod(shape)
            is_part = most is not None and most < count
            count = min(count, most or count)
            data = file.read(count * size if is_part else -1)  # at the end, gzip tests its checksum
    except FileNotFoundError:
        raise ValueError(f"{path} is missing: install Debian's dataset-fashion-mnist, or give --data") from None
    except (gzip.BadGzipFile, EOFError, struct.error, zlib.error) as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if not data or len(data) != count * size:
        raise ValueError(f"{path} is damaged: it has {len(data)} bytes for {count} items of {size}")
    return lw.frombuffer(data, dtype=lw.uint8).reshape(count, size)


def load(folder: Path, part: str, classes: int, most: int | None = None) -> tuple[lw.Array, lw.Array]:
    """The images and labels of the part 'train' or 't10k'."""
    images = read_idx(folder / f"{part}-images-idx3-ubyte.gz", 3, most)
    labels = read_idx(folder / f"{part}-labels-idx1-ubyte.gz", 1, most)[:, 0]
    if len(images) != len(labels) or labels.max() >= classes:
        raise ValueError(f"the part '{part}' of {folder} does not have one label below {classes} for each image")
    return images, labels
