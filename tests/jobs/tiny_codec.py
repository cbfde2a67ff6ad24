"""The compressor on a small model with seeded weights. Run as a script, it compresses a sample and restores a file."""
import argparse
import re
from pathlib import Path

import lanewise as lw
import tiny_llama
from archive import Archive
from codec import Codec

LACKING = b"\x04\xc0\xf1\xff"
WORDS = [f" word{i:02}".encode() for i in range(47)] + [" café".encode(), b"<|endoftext|>"]
SPELLINGS = [bytes([byte]) for byte in range(256) if byte not in LACKING] + WORDS
TOKENS = {spelling: token for token, spelling in enumerate(SPELLINGS)}
PIECES = re.compile(b"|".join(map(re.escape, WORDS)) + b"|.", re.DOTALL)
# In blocks of 16 symbols: one that is coded, one that is kept as it is, and a short one that is coded.
SAMPLE = b"".join([*WORDS[:10], b"\0\xff\n\x04", *WORDS[-2:], bytes(range(200, 216)), *WORDS[20:25]])
STORED = Path(__file__).parent / "stored" / "tiny.lwz"


def tokenize(text):
    return [TOKENS[piece] for piece in PIECES.findall(text.encode()) if piece in TOKENS]


def settings_for(context=16):
    return tiny_llama.BASE | {"max_position_embeddings": context}


def codec_for(context=16, seed=1, device="cpu"):
    return Codec("tiny", tiny_llama.model_for(settings_for(context), seed, device), SPELLINGS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--device")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    codec = codec_for(device=lw.Device(options.device, options.threads))
    print(codec.compress(SAMPLE, tokenize).to_bytes().hex())
    print(codec.restore(Archive.from_bytes(STORED.read_bytes())).hex())
