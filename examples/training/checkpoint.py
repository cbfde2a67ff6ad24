"""A run's state in a file. docs/training.md describes the format."""
import hashlib
import json
import os
from pathlib import Path

import lanewise as lw
from network import State

MAGIC, VERSION = b"lanewise training checkpoint", b"1"
CHECKSUM_BYTES = 32

Run = dict[str, object]  # all that decides the bits of the next step, besides the state


def arrays_of(state: State) -> list[lw.Array]:
    return [state.step, *state.weights, *state.means, *state.squares]


def save(path: Path, run: Run, state: State) -> None:
    """Whenever this is interrupted, `path` has the old checkpoint or the new."""
    arrays = b"".join(x.tobytes() for x in arrays_of(state))
    body = b"\n".join([MAGIC, VERSION, json.dumps(run, sort_keys=True).encode(), arrays])
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(body + hashlib.sha256(body).digest())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(f"cannot write the checkpoint {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path, run: Run) -> bytes:
    """The bytes of the state, if the file is whole and comes from the same run."""
    data = path.read_bytes()
    if not data.startswith(MAGIC + b"\n"):
        raise ValueError(f"{path} is not a training checkpoint")
    version, has_more, _ = data[len(MAGIC) + 1:].partition(b"\n")
    if has_more and version.isdigit() and version != VERSION:
        raise ValueError(f"{path} has format {version.decode()}, and this program reads {VERSION.decode()}")
    body, checksum = data[:-CHECKSUM_BYTES], data[-CHECKSUM_BYTES:]
    if hashlib.sha256(body).digest() != checksum:
        raise ValueError(f"{path} is damaged: its checksum is wrong")
    _, _, header, arrays = body.split(b"\n", 3)
    theirs, ours = json.loads(header), json.loads(json.dumps(run))
    if changes := [f"{name} was {theirs.get(name)}, and is now {ours.get(name)}"
                   for name in sorted(theirs | ours) if theirs.get(name) != ours.get(name)]:
        raise ValueError(f"{path} is from another run: {'; '.join(changes)}")
    return arrays


def restore(state: State, data: bytes) -> None:
    if len(data) != sum(x.nbytes for x in arrays_of(state)):
        raise ValueError("the checkpoint is of another network")
    rest = memoryview(data)
    for x in arrays_of(state):
        x[...] = lw.frombuffer(rest[:x.nbytes], dtype=x.dtype).reshape(x.shape).to_device(x.device)
        rest = rest[x.nbytes:]
