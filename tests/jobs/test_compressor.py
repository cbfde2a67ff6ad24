"""examples/llama/compress.py. The files in stored/ are what users have on their disks: never make them again."""
import hashlib
import itertools
import json
import lzma
import math
import os
import pty
import random
import resource
import struct
import subprocess
import unicodedata

import lanewise as lw
import pytest
import tiny_llama  # it puts the example on the path
from archive import BLOCK, CHECKSUM_SIZE, HEADER, Archive, Block, checksum
from arithmetic import Decoder, Encoder
from codec import Codec, cumulative_frequencies, fingerprint
from configuration import Config
from llama import Llama
from support import CPU, EMULATED, EXAMPLES, IS_FULL, NATIVE, llama_python, on, published_model
from tiny_codec import SAMPLE, SPELLINGS, STORED, TOKENS, WORDS, codec_for, settings_for, tokenize
from vocabulary import INVISIBLE, Vocabulary, read_spellings

COMPRESS = EXAMPLES / "llama" / "compress.py"
TINY_DIGEST = "bf09e1e88e99da82"
LONG_DIGEST = "68c555f86a0c2e31"
PUBLISHED_DIGEST = "b20c07c7272ca1a5"
PUBLISHED_SAMPLE = "A file made on one device opens on another, café and all.<|im_end|>\n".encode() + b"\0\x04\xff"


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def words(count, seed=0):
    return b"".join(random.Random(seed).choices(WORDS, k=count))


def resealed(body):
    return body + checksum(body)


@pytest.fixture(scope="module")
def codec():
    return codec_for()


def round_trip(codec, data, **options):
    file = codec.compress(data, tokenize).to_bytes()
    assert codec.restore(Archive.from_bytes(file), **options) == data
    return Archive.from_bytes(file)


# ---- One file on every device ----

@on(*NATIVE, *EMULATED)
def test_every_backend_makes_the_same_file_and_restores_the_stored_one(backend):
    made, restored = map(bytes.fromhex, backend.output(STORED.parents[1] / "tiny_codec.py", *backend.options).split())
    assert restored == SAMPLE
    assert digest(made) == digest(STORED.read_bytes()) == TINY_DIGEST
    assert [block.symbol_count for block in Archive.from_bytes(made).blocks] == [16, 0, 5]


@on(CPU, *(NATIVE if IS_FULL else ()))
def test_the_published_model_makes_and_restores_the_stored_file(backend, tmp_path):
    (python, _), stored = published_model(), STORED.with_name("smollm2.lwz")
    backend.output(COMPRESS, "--restore", stored, tmp_path / "text", *backend.options, python=python)
    assert (tmp_path / "text").read_bytes() == PUBLISHED_SAMPLE
    backend.output(COMPRESS, tmp_path / "text", tmp_path / "made", *backend.options, python=python)
    made = (tmp_path / "made").read_bytes()
    assert digest(made) == digest(stored.read_bytes()) == PUBLISHED_DIGEST
    assert len(Archive.from_bytes(made).blocks[0].payload) < len(PUBLISHED_SAMPLE) * 2 / 3


# ---- The coder and the frequencies ----

def test_the_coder_is_within_a_byte_of_the_information():
    draw = random.Random(1)
    for length in [0, 1, 2, 3, 50, 1024] * 20:
        bounds = [0, *itertools.accumulate(draw.choice([1, 1, 3, 1000, 1 << 29]) for _ in range(draw.randint(1, 7)))]
        symbols = draw.choices(draw.choice([range(len(bounds) - 1), [0], [len(bounds) - 2]]), k=length)
        encoder = Encoder()
        for symbol in symbols:
            encoder.encode(bounds, symbol)
        decoder = Decoder(code := encoder.finish())
        assert [decoder.decode(bounds) for _ in symbols] == symbols
        assert len(code) <= sum(math.log2(bounds[-1] / (bounds[s + 1] - bounds[s])) for s in symbols) / 8 + 1.001


def test_any_code_decodes_to_symbols():
    decoder = Decoder(b"\xff" * 40)
    assert [decoder.decode([0, 1, 3]) for _ in range(100)] == [1] * 100


def test_every_symbol_has_a_frequency_whatever_the_logits():
    logits = lw.asarray([[0, 0, 0, 0], [1e30, 0, -1e30, -lw.inf], [lw.nan, 0, 0, 0], [lw.inf, 0, 0, 0], [-lw.inf] * 4],
                        dtype=lw.float32)
    bounds = cumulative_frequencies(logits, 1)
    assert bounds[:, 0].tolist() == [0] * 5
    tokens = [[2**28 + 1] * 4, [2**30 + 1, 1, 1, 1]] + [[1] * 4] * 3
    assert lw.diff(bounds).tolist() == [[*row, 2**14] for row in tokens]


def test_the_size_is_the_models_surprise():
    codec, tokens = codec_for(300), tokenize(words(300).decode())
    scores = lw.log_softmax(codec.model.logits([[TOKENS[b"\n"], *tokens[:-1]]], codec.model.new_cache(300))[0], axis=-1)
    bits = -sum(row[token] for row, token in zip(scores.tolist(), tokens)) / math.log(2)
    (block,) = codec.compress(words(300), tokenize).blocks
    assert abs(len(block.payload) - bits / 8) < 2


# ---- Any bytes ----

ODD = {"NULs": bytes(40), "invalid UTF-8": b"\x80\xc3(\xed\xa0\x80\xe2\x82", "a special token": b"<|endoftext|>" * 3,
       "bytes without tokens": b"\x04\xff\xc0" + "\U00040000".encode(), "every byte": bytes(range(256)),
       "line ends": b"\r\n\r\x1a\n\xef\xbb\xbf", "a run": b"a" * 200}


@pytest.mark.parametrize("odd", ODD.values(), ids=ODD)
def test_any_bytes_come_back(codec, odd):
    round_trip(codec, odd)
    among_words = words(4) + b"".join(odd[i:i + 4] + words(4, i) for i in range(0, len(odd), 4))
    assert all(block.symbol_count for block in round_trip(codec, among_words).blocks[:-1])


@pytest.mark.parametrize("count", [0, 1, 15, 16, 17, 32])
def test_lengths_around_a_block(codec, count):
    assert sum(block.symbol_count for block in round_trip(codec, WORDS[0] * count).blocks) == count


@pytest.mark.parametrize("batch", [1, 3, 100])
def test_the_batch_does_not_matter(codec, batch):
    round_trip(codec, words(70) + bytes(range(128, 170)) + words(30), batch=batch)


def test_a_file_longer_than_the_context_goes_in_windows_and_reports_its_progress():
    codec, data, made, restored = codec_for(1200), b"".join(WORDS[:42]) * 50, [], []
    archive = codec.compress(data, tokenize, made.append)
    assert [block.symbol_count for block in archive.blocks] == [1024, 1024, 52]
    assert digest(archive.to_bytes()) == LONG_DIGEST
    assert codec.restore(archive, 2, restored.append) == data
    for fractions in made, restored:
        assert fractions == sorted(set(fractions)) and fractions[0] == 0 and 0.9 < fractions[-1] < 1


def test_noise_grows_by_less_than_a_hundredth():
    codec, noise = codec_for(1200), random.Random(1).randbytes(8000)
    assert len(round_trip(codec, noise).to_bytes()) - len(round_trip(codec, b"").to_bytes()) < 1.01 * len(noise)


ADVISERS = {"silent": lambda text: [], "wrong": lambda text: [300, 7, 10**6, 260, 65] * 9,
            "adds a prefix": lambda text: tokenize("<|endoftext|> " + text), "drops": lambda text: tokenize(text)[::2],
            "normalises": lambda text: tokenize(unicodedata.normalize("NFD", text))}


@pytest.mark.parametrize("adviser", ADVISERS.values(), ids=ADVISERS)
def test_no_tokenizer_can_change_the_data(codec, adviser):
    assert codec.restore(codec.compress(SAMPLE + words(40), adviser)) == SAMPLE + words(40)


def test_tokens_are_used_again_after_what_the_tokenizer_cannot_spell():
    vocabulary = Vocabulary(SPELLINGS)
    for odd in b"\xff" * 100, b"\x04" * 100, "\U00040000".encode():
        assert len(list(vocabulary.split(words(9) + odd + words(9), tokenize))) == 18 + len(odd)


def test_spellings():
    byte_level = {"model": {"type": "BPE", "vocab": {"Ġa": 0, "ĊĀ": 1, "Ã©ġłŃ": 2, "<0x41>": 3}},
                  "decoder": {"type": "ByteLevel"}, "added_tokens": [{"id": 5, "content": "<é>"}]}
    assert read_spellings(byte_level, 6) == [b" a", b"\n\0", b"\xc3\xa9\x7f\xa0\xad", b"<0x41>", b"", "<é>".encode()]
    assert read_spellings({"model": {"type": "BPE", "vocab": {"▁é": 0, "<0xFF>": 1}}}, 2) == [" é".encode(), b"\xff"]
    with pytest.raises(ValueError, match="BPE"):
        read_spellings({"model": {"type": "Unigram", "vocab": []}}, 1)


# ---- Files that must be refused ----

def test_every_flipped_bit_and_every_cut_is_noticed_without_a_model():
    file = STORED.read_bytes()
    flipped = [(int.from_bytes(file) ^ 1 << bit).to_bytes(len(file)) for bit in range(8 * len(file))]
    for damaged in *flipped, *(file[:size] for size in range(len(file))), file + b"\0", file + file:
        with pytest.raises(ValueError, match="damaged"):
            Archive.from_bytes(damaged)


@pytest.mark.parametrize("change, message", [
    (lambda body: body[:4] + b"\2", "format 2.*newer release"),
    (lambda body: body[:5] + struct.pack("<H", 999) + body[7:], f"numerics version 999.* has {lw.numerics_version}"),
    (lambda body: body[:HEADER.size - 1], "past its end"),
    (lambda body: body[:-1], "past its end"),
    (lambda body: body + BLOCK.pack(1025, 0, 0), "1025 symbols")])
def test_a_right_checksum_is_not_enough(change, message):
    with pytest.raises(ValueError, match=message):
        Archive.from_bytes(resealed(change(STORED.read_bytes()[:-CHECKSUM_SIZE])))


def test_the_fingerprint_covers_what_decides_the_bits():
    def of(changes=(), spellings=SPELLINGS, weights=()):
        settings = settings_for() | dict(changes)
        model = Llama(Config.from_json(settings), tiny_llama.weights_for(settings) | dict(weights))
        return fingerprint(model, spellings)

    norm = tiny_llama.weights_for(settings_for())["model.norm.weight"]
    norm.view(lw.uint16)[-1] ^= 1
    found = [of(), of({"rms_norm_eps": 1e-6}), of({"rope_theta": 500.0}), of(spellings=SPELLINGS[::-1]),
             of({"num_attention_heads": 3, "num_key_value_heads": 1}), of(weights={"model.norm.weight": norm})]
    assert len(set(found)) == len(found)
    assert of({"max_position_embeddings": 99, "transformers_version": "9"}) == found[0]


def test_a_model_that_computes_other_bits_is_noticed(codec):
    class Careless(Llama):
        def logits(self, *arguments):
            return lw.nextafter(super().logits(*arguments), lw.inf)

    other = Codec("tiny", Careless(codec.model.config, codec.model.weights), SPELLINGS)
    with pytest.raises(ValueError, match="other bits"):
        other.restore(Archive.from_bytes(STORED.read_bytes()))


def test_a_block_that_is_kept_as_it_is_has_its_crc_checked(codec):
    with pytest.raises(ValueError, match="damaged"):
        Archive.from_bytes(Archive("tiny", codec.fingerprint, [Block(0, b"text", 1)]).to_bytes())


# ---- The command ----

def publish(folder, seed):
    """Writes the tiny model's files. Its words are added tokens."""
    folder.mkdir()
    header, data = {}, b""
    for name, weight in tiny_llama.weights_for(settings_for(), seed).items():
        header[name] = {"dtype": "BF16", "shape": weight.shape, "data_offsets": [len(data), len(data) + weight.nbytes]}
        data += weight.tobytes()
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + data)
    (folder / "config.json").write_text(json.dumps(settings_for()))
    vocab = {chr(256 + INVISIBLE.index(byte) if byte in INVISIBLE else byte): token
             for token, (byte,) in enumerate(SPELLINGS[:-len(WORDS)])}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    (folder / "tokenizer.json").write_text(json.dumps({
        "version": "1.0", "model": {"type": "BPE", "vocab": vocab, "merges": []}, "pre_tokenizer": byte_level,
        "decoder": byte_level, "added_tokens": [{"id": TOKENS[w], "content": w.decode(), **flags} for w in WORDS]}))
    return folder


@pytest.fixture
def command(tmp_path):
    """Runs compress.py in a folder that holds the file `text`, with the tiny model."""
    python = llama_python()
    model, folder = publish(tmp_path / "tiny", 1), tmp_path / "work"
    folder.mkdir()
    (folder / "text").write_bytes(SAMPLE)

    def run(*arguments, stderr=subprocess.PIPE, **options):
        return subprocess.run([python, COMPRESS, "--model", model, *arguments], cwd=folder, text=True,
                              stdout=subprocess.PIPE, stderr=stderr, **options)

    run.folder = folder
    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_command_reports_sizes_keeps_files_private_and_replaces_when_asked(command):
    (command.folder / "text").chmod(0o600)
    (command.folder / "back").write_bytes(b"old")
    done, stored = command("text", "made"), STORED.read_bytes()
    assert done.stdout == f"{len(SAMPLE)} bytes became {len(stored)}; xz makes {len(lzma.compress(SAMPLE))}\n"
    assert done.stderr == ""
    assert command("--restore", "--force", "made", "back").returncode == 0
    assert contents(command.folder) == {"text": SAMPLE, "made": stored, "back": SAMPLE}
    assert {path.stat().st_mode & 0o777 for path in command.folder.iterdir()} == {0o600}


def test_the_command_shows_progress_on_a_terminal(command):
    screen, terminal = pty.openpty()
    assert command("text", "made", stderr=terminal).returncode == 0
    os.close(terminal)
    with open(screen, "rb", buffering=0) as file:
        assert b" 43%\r" in file.read(4096)


@pytest.mark.parametrize("arguments, message", [
    (["text", "cut"], "pass --force"),
    (["--force", "text", "text"], "is the input"),
    (["--force", "text", "link"], "not a plain file"),
    (["text", "absent/out"], "absent is not a folder"),
    (["absent", "out"], "No such file"),
    (["--restore", "text", "out"], "not made by this compressor"),
    (["--restore", "--force", "cut", "text"], "cut short"),
    (["--restore", "--model", "../other", STORED, "out"], "needs the model 'tiny'")], ids=lambda value: str(value)[:20])
def test_the_command_refuses_and_writes_nothing(command, arguments, message):
    publish(command.folder.parent / "other", 2)
    (command.folder / "cut").write_bytes(STORED.read_bytes()[:-1])
    (command.folder / "link").symlink_to("cut")
    before, done = contents(command.folder), command(*arguments)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert contents(command.folder) == before


def test_a_write_that_fails_leaves_the_old_file(command):
    (command.folder / "out").write_bytes(b"old")
    done = command("--force", "text", "out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert done.returncode == 1 and "too large" in done.stderr
    assert contents(command.folder) == {"text": SAMPLE, "out": b"old"}
