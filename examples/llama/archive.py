"""The compressed file, as docs/compressor.md lays it out. Files of format 1 must open in every later release."""
import hashlib
import struct
import zlib
from typing import NamedTuple

import lanewise as lw

MAGIC, FORMAT = b"\x89LWZ", 1
HEADER = struct.Struct("<4sBH8sB")  # magic, format, numerics version, the model's fingerprint, the size of its name
BLOCK = struct.Struct("<HHI")  # count, the size of the payload, crc
CHECKSUM_SIZE = 8
WINDOW = 1024  # the most symbols in a block


class Block(NamedTuple):
    symbol_count: int  # 0 if the payload is the original bytes
    payload: bytes
    crc: int  # of the original bytes


def checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:CHECKSUM_SIZE]


class Archive(NamedTuple):
    model: str
    fingerprint: bytes
    blocks: list[Block]

    def to_bytes(self) -> bytes:
        name = self.model.encode(errors="replace")[:255]
        body = HEADER.pack(MAGIC, FORMAT, lw.numerics_version, self.fingerprint, len(name)) + name
        body += b"".join(BLOCK.pack(count, len(payload), crc) + payload for count, payload, crc in self.blocks)
        return body + checksum(body)

    @staticmethod
    def from_bytes(file: bytes) -> "Archive":
        """Makes every check that needs no model."""
        body = file[:-CHECKSUM_SIZE]
        if not file.startswith(MAGIC):
            raise ValueError("the file was not made by this compressor, or its start is damaged")
        if len(body) <= len(MAGIC) or checksum(body) != file[-CHECKSUM_SIZE:]:
            raise ValueError("the file is damaged or cut short: its checksum is wrong")
        if (version := body[len(MAGIC)]) != FORMAT:
            raise ValueError(f"the file has format {version}, and this program reads {FORMAT}: use a newer release")
        position = 0

        def take(size: int) -> bytes:
            nonlocal position
            if (position := position + size) > len(body):
                raise ValueError("the file is damaged: a part of it runs past its end")
            return body[position - size:position]

        _, _, numerics, fingerprint, size = HEADER.unpack(take(HEADER.size))
        if numerics != lw.numerics_version:
            raise ValueError(f"the file needs a lanewise with numerics version {numerics}, "
                             f"and this one has {lw.numerics_version}")
        name, blocks = take(size).decode(errors="replace"), []
        while position < len(body):
            count, size, crc = BLOCK.unpack(take(BLOCK.size))
            if count > WINDOW:
                raise ValueError(f"the file is damaged: a block has {count} symbols, and the most is {WINDOW}")
            blocks.append(Block(count, take(size), crc))
            if not count and zlib.crc32(blocks[-1].payload) != crc:
                raise ValueError("the file is damaged: a block's CRC is wrong")
        return Archive(name, fingerprint, blocks)
