"""Turns any bytes into symbols, and back. The symbols are the model's tokens, and then the bytes that it lacks."""
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Tokenize = Callable[[str], Iterable[int]]

# A byte-level vocabulary writes the bytes that are not visible in Latin-1 as the characters from U+0100 on.
INVISIBLE = [*range(33), *range(127, 161), 173]
TO_LATIN_1 = dict(enumerate(INVISIBLE, 256))
TEXT = re.compile("([^\0-\x08\x0e-\x1f\udc80-\udcff]+)")  # no control codes, and no bytes that are invalid in UTF-8
MOST_SKIPPED = 32  # bytes, to find the place again after the tokenizer has changed the text


def read_spellings(tokenizer: dict[str, Any], size: int) -> list[bytes]:
    """The bytes of each of a model's `size` tokens, from its tokenizer.json."""
    if tokenizer.get("model", {}).get("type") != "BPE":
        raise ValueError("the model's tokenizer is not of the type BPE, and no other is supported")
    is_byte_level = '"ByteLevel"' in json.dumps(tokenizer.get("decoder"))

    def spell(piece: str) -> bytes:
        if is_byte_level:
            return piece.translate(TO_LATIN_1).encode("latin-1", "ignore")
        return bytes.fromhex(piece[3:5]) if re.fullmatch("<0x[0-9A-F]{2}>", piece) else piece.replace("▁", " ").encode()

    found = {token: spell(piece) for piece, token in tokenizer["model"]["vocab"].items()}
    found |= {added["id"]: added["content"].encode() for added in tokenizer.get("added_tokens", [])}
    return [found.get(token, b"") for token in range(size)]


class Vocabulary:
    def __init__(self, spellings: list[bytes]) -> None:
        singles, known = [bytes([byte]) for byte in range(256)], set(spellings)
        self.spellings = spellings + [single for single in singles if single not in known]
        symbols = {spelling: symbol for symbol, spelling in enumerate(self.spellings)}
        self.of_byte = [symbols[single] for single in singles]

    def join(self, symbols: Iterable[int]) -> bytes:
        return b"".join(self.spellings[symbol] for symbol in symbols)

    def split(self, data: bytes, tokenize: Tokenize) -> Iterator[int]:
        """The tokenizer only advises: a token is used where the data has its bytes, and the rest go one by one."""
        for i, text in enumerate(TEXT.split(data.decode(errors="surrogateescape"))):
            part, done = text.encode(errors="surrogateescape"), 0
            for token in tokenize(text) if i % 2 else ():
                spelling = self.spellings[token] if token < len(self.spellings) else b""
                if spelling and (found := part.find(spelling, done, done + MOST_SKIPPED + len(spelling))) >= 0:
                    yield from (self.of_byte[byte] for byte in part[done:found])
                    yield token
                    done = found + len(spelling)
            yield from (self.of_byte[byte] for byte in part[done:])
