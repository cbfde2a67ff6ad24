"""Arithmetic coding with a language model's predictions.

Compressing scores many tokens at once. Restoring goes token by token, in a batch, and perhaps on another device. One
different bit in a logit could garble the rest of a block.
"""
import hashlib
import struct
import zlib
from collections.abc import Callable, Sequence

import lanewise as lw
from archive import WINDOW, Archive, Block
from arithmetic import Decoder, Encoder
from llama import Cache, Llama
from vocabulary import Tokenize, Vocabulary

Progress = Callable[[float], None]  # is told the fraction that is done
PIECE = 128  # tokens to score at once, each with a table as large as the vocabulary
SCALE = 2.0 ** 30  # the frequency of a certain token
LACKING_FREQUENCY = 1 << 14  # of each byte that has no token


@lw.compile
def cumulative_frequencies(logits: lw.Array, lacking: int) -> lw.Array:
    """Every symbol has at least 1, even if the logits are NaN, which is cast to 0."""
    tokens = (lw.softmax(logits, axis=-1) * SCALE).astype(lw.int32) + 1
    others = lw.full((len(logits), lacking), LACKING_FREQUENCY, dtype=lw.int32, device=logits.device)
    return lw.cumulative_sum(lw.concat([tokens, others], axis=-1), axis=-1, dtype=lw.int32, include_initial=True)


def fingerprint(model: Llama, spellings: list[bytes]) -> bytes:
    """A hash of what decides the predictions and their meaning, whichever files it came from."""
    config = model.config
    digest = hashlib.sha256(struct.pack("<2Id?", config.heads, config.groups, config.epsilon, config.is_tied))
    digest.update(config.frequencies().tobytes())
    for name in sorted(model.weights):
        digest.update(name.encode() + struct.pack("<Q", model.weights[name].nbytes))
        digest.update(model.weights[name].tobytes())
    digest.update(b"".join(struct.pack("<I", len(spelling)) + spelling for spelling in spellings))
    return digest.digest()[:8]


class Codec:
    def __init__(self, name: str, model: Llama, spellings: list[bytes]) -> None:
        self.name, self.model, self.vocabulary = name, model, Vocabulary(spellings)
        self.fingerprint = fingerprint(model, spellings)
        self.newline = self.vocabulary.of_byte[ord("\n")] if b"\n" in spellings else 0

    def predict(self, rows: Sequence[Sequence[int]], cache: Cache, start: int) -> list[Sequence[int]]:
        """The coder's bounds for what follows each symbol. The model reads a byte that it lacks as a newline."""
        size = self.model.config.vocabulary
        logits = self.model.logits([[s if s < size else self.newline for s in row] for row in rows], cache, start)
        bounds = cumulative_frequencies(logits.reshape(-1, size), len(self.vocabulary.spellings) - size)
        return [memoryview(row) for row in bounds.to_device("cpu")]

    def compress(self, data: bytes, tokenize: Tokenize, progress: Progress = lambda _: None) -> Archive:
        symbols, blocks = list(self.vocabulary.split(data, tokenize)), []
        window = min(WINDOW, self.model.config.context)
        cache = self.model.new_cache(min(window, len(symbols)))
        for first in range(0, len(symbols), window):
            block, encoder = symbols[first:first + window], Encoder()
            before = [self.newline, *block[:-1]]
            for start in range(0, len(block), PIECE):
                progress((first + start) / len(symbols))
                for i, bounds in enumerate(self.predict([before[start:start + PIECE]], cache, start)):
                    encoder.encode(bounds, block[start + i])
            code, original = encoder.finish(), self.vocabulary.join(block)
            count, payload = (len(block), code) if len(code) < len(original) else (0, original)
            blocks.append(Block(count, payload, zlib.crc32(original)))
        return Archive(self.name, self.fingerprint, blocks)

    def decode(self, blocks: list[Block], report: Callable[[int], None]) -> list[bytes]:
        """The blocks, longest first, share each pass over the weights."""
        cache = self.model.new_cache(blocks[0].symbol_count, len(blocks))
        decoders, rows = [Decoder(block.payload) for block in blocks], [[self.newline] for _ in blocks]
        for step in range(blocks[0].symbol_count):
            report(sum(len(row) - 1 for row in rows))
            active = sum(step < block.symbol_count for block in blocks)
            cache = [(keys[:active], values[:active]) for keys, values in cache]
            for i, bounds in enumerate(self.predict([row[-1:] for row in rows[:active]], cache, step)):
                rows[i].append(decoders[i].decode(bounds))
        return [self.vocabulary.join(row[1:]) for row in rows]

    def restore(self, archive: Archive, batch: int = 8, progress: Progress = lambda _: None) -> bytes:
        if archive.fingerprint != self.fingerprint:
            raise ValueError(f"the file needs the model {archive.model!r} with the fingerprint "
                             f"{archive.fingerprint.hex()}, and {self.name!r} has {self.fingerprint.hex()}")
        coded = sorted((block for block in archive.blocks if block.symbol_count), key=lambda block: -block.symbol_count)
        originals, done, total = {}, 0, sum(block.symbol_count for block in coded)

        def report(count: int) -> None:
            progress((done + count) / total)

        for first in range(0, len(coded), batch):
            blocks = coded[first:first + batch]
            for block, original in zip(blocks, self.decode(blocks, report), strict=True):
                if zlib.crc32(original) != block.crc:
                    raise ValueError("a block was restored wrongly: the model's code or the device gives other bits "
                                     "than those that made the file")
                originals[block], done = original, done + block.symbol_count
        return b"".join(originals.get(block, block.payload) for block in archive.blocks)
