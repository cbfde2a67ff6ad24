"""The processes that share a run. MPI only moves bytes: its own sums have an order that depends on the ranks."""
import lanewise as lw
from network import SHARDS


class Alone:
    is_first = True
    shards = 0, SHARDS  # this process has those from the first number to below the second

    def gather(self, mine: lw.Array) -> lw.Array:
        """Every shard's array, from those of this process."""
        return mine

    def broadcast(self, data: bytes) -> bytes:
        """What the first process gave."""
        return data


class Ranks(Alone):
    def __init__(self) -> None:
        from mpi4py import MPI
        self.world = MPI.COMM_WORLD
        rank, count = self.world.rank, self.world.size
        if SHARDS % count:
            raise ValueError(f"{count} ranks cannot share {SHARDS} shards evenly")
        self.is_first = rank == 0
        self.shards = SHARDS // count * rank, SHARDS // count * (rank + 1)

    def gather(self, mine: lw.Array) -> lw.Array:
        whole = lw.empty((SHARDS, *mine.shape[1:]), dtype=mine.dtype)
        self.world.Allgather(mine.to_device("cpu").ravel(), whole)
        return whole.to_device(mine.device)

    def broadcast(self, data: bytes) -> bytes:
        return bytes(self.world.bcast(data))
