"""The language model agrees with transformers, and its logits have the same bits however and wherever they are made."""
import json
import math
import subprocess
from collections import Counter
from pathlib import Path

import lanewise as lw
import pytest
from support import (
    CPU, CPU_PATHS, EMULATED, EXAMPLES, IS_FULL, NATIVE, OPENCL, THREADS, interrupted, on, published_model,
)
from tiny_llama import BASE, CONFIGS, Config, Llama, model_for, text, weights_for

from llama import sample  # isort: skip (tiny_llama finds the example)

HERE, CHAT = Path(__file__).parent, EXAMPLES / "llama" / "chat.py"
RECORDED = json.loads((HERE / "transformers_logits.json").read_text())
LONG_DIGEST, SHORT_DIGEST = "08c3fe2472e45b11 141 191 107 218", "5f84589f64fc09c0 63 53 50 207"


def at_once(model, *rows):
    return model.logits(rows, model.new_cache(len(rows[0]), len(rows)))


@pytest.mark.parametrize("name", CONFIGS)
def test_each_configuration_agrees_with_transformers(name):
    logits = at_once(model_for(CONFIGS[name]), text(300))[0]
    for position, token, expected in RECORDED[name]:
        assert abs(float(logits[position, token]) - expected) < 3e-5


@pytest.mark.parametrize("piece", [1, 7, 256])
def test_a_text_fed_in_pieces_has_the_bits_of_the_whole(piece):
    """It is longer than a run of the chain order, and than a block of the summation tree."""
    model, tokens = model_for(), text(1100)
    cache = model.new_cache(1200)
    pieces = [model.logits([tokens[at:at + piece]], cache, at) for at in range(0, len(tokens), piece)]
    assert b"".join(part.tobytes() for part in pieces) == at_once(model, tokens).tobytes()


def test_a_row_of_a_padded_batch_has_the_bits_that_it_has_alone():
    model, rows = model_for(), [text(length, length) for length in (300, 1, 65, 257)]
    together = at_once(model, *[row + [5] * (300 - len(row)) for row in rows])
    for i, row in enumerate(rows):
        assert together[i, :len(row)].tobytes() == at_once(model, row).tobytes()


def test_the_cache_is_updated_in_place_and_one_trace_serves_every_position(monkeypatch):
    traces, forward = [], Llama.forward
    monkeypatch.setattr(Llama, "forward", lambda *arguments: traces.append(0) or forward(*arguments))
    model = model_for()
    cache = model.new_cache(40)
    values = memoryview(cache[1][1])
    for position, token in enumerate(text(40)):
        assert values[0, 0, 0, position, 0] == 0
        model.logits([[token]], cache, position)
        assert values[0, 0, 0, position, 0] != 0
    assert len(traces) == 1


def test_samples_follow_the_softmax_of_the_likeliest():
    logits, draws = lw.asarray([1.0, -9, 3, 2, 0.5, 2.5], dtype=lw.float32), 4000
    counts = Counter(int(sample(logits, lw.random.key(seed), 2.0, 4)) for seed in range(draws))
    weights = {token: math.exp(float(logits[token]) / 2) for token in (0, 2, 3, 5)}
    assert counts.keys() == weights.keys()
    for token, weight in weights.items():
        expected = draws * weight / sum(weights.values())
        assert abs(counts[token] - expected) < 4 * math.sqrt(expected)
    assert {int(sample(logits, lw.random.key(seed), 0.0, 40)) for seed in range(20)} == {2}


def test_generation_continues_as_the_whole_text_would():
    model, prompt = model_for(), text(300)
    made = list(model.generate(prompt, 9, 0, 0.0, 1))
    assert made == lw.argmax(at_once(model, prompt + made)[0, 299:-1], axis=-1).tolist()
    assert list(model.generate(prompt, 9, 1, 1.0, 40)) != list(model.generate(prompt, 9, 2, 1.0, 40))


@pytest.mark.parametrize("change, message", [
    ({"model_type": "gemma"}, "model_type is 'gemma'"), ({"hidden_act": "gelu"}, "hidden_act"),
    ({"sliding_window": 8}, "sliding_window"), ({"quantization_config": {"bits": 4}}, "quantization_config"),
    ({"rope_scaling": {"type": "yarn", "factor": 2}}, "rope_type is 'yarn'"),
    ({"rope_scaling": {"type": "linear"}}, "no 'factor'"), ({"partial_rotary_factor": 0.5}, "partial_rotary_factor"),
    ({"model_type": "mistral"}, "sliding_window"), ({"num_key_value_heads": 4}, "6 heads .* 4 groups"),
    ({"num_hidden_layers": 1}, "model.layers.1"), ({"num_hidden_layers": 3}, "model.layers.2"),
    ({"num_attention_heads": 0}, "heads is 0"), ({"hidden_size": "48"}, "positive int"), ({"head_dim": 7}, "odd size"),
    ({"rope_theta": 0}, "rope_theta is 0"), ({"rms_norm_eps": None}, "rms_norm_eps"), ({"rope_scaling": 2}, "is 2"),
    ({"tie_word_embeddings": False}, "lm_head"), ({"intermediate_size": 8}, r"gate_proj.*\(300, 48\).*\(8, 48\)")])
def test_what_is_not_supported_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        Llama(Config.from_json(BASE | change), weights_for(BASE))


def test_bad_tokens_and_positions_are_refused():
    model = model_for()
    with pytest.raises(IndexError, match="301"):
        at_once(model, [3, 301])
    with pytest.raises(ValueError, match="2 tokens at position 3 of a cache for 4"):
        model.logits([[1, 2]], model.new_cache(4), 3)
    with pytest.raises(ValueError, match="context of 1200"):
        next(model.generate(text(1199), 2, 0, 1.0, 5))


@on(*NATIVE)
def test_the_tiny_model_has_one_digest(backend):
    assert backend.output(HERE / "tiny_llama.py", *backend.options, "--length", 300).strip() == LONG_DIGEST


@on(CPU, *EMULATED)
def test_its_short_form_has_one_digest(backend):
    assert backend.output(HERE / "tiny_llama.py", *backend.options, "--length", 19).strip() == SHORT_DIGEST


SCORE = """if True:
    import hashlib, json, sys, lanewise as lw, published
    model = published.load_model(published.find(sys.argv[1]), lw.Device(sys.argv[2], int(sys.argv[3])))
    tokens, places = json.load(sys.stdin)
    assert {weight.dtype for weight in model.weights.values()} == {lw.bfloat16}
    cache = model.new_cache(len(tokens))
    whole = model.logits([tokens], cache)
    for at in range(len(tokens) - 3, len(tokens)):
        assert model.logits([tokens[at:at + 1]], cache, at).tobytes() == whole[0, at].tobytes()
    digest = hashlib.sha256(whole.tobytes()).hexdigest()[:16]
    print(json.dumps([digest, [float(whole[0, i, j]) for i, j, _ in places]]))"""


def score(backend, tokens, places=()):
    python, folder = published_model()
    return json.loads(backend.output("-c", SCORE, folder, backend.selector, backend.threads, python=python,
                                     cwd=CHAT.parent, input=json.dumps([tokens, places])))


def test_the_published_model_agrees_with_transformers():
    _, logits = score(CPU, RECORDED["tokens"], RECORDED["published"])
    assert logits == pytest.approx([logit for _, _, logit in RECORDED["published"]], abs=2e-4, rel=0)


@on(*(NATIVE if IS_FULL else (*CPU_PATHS[1:], THREADS[1])))
def test_the_published_model_has_one_digest(backend):
    assert score(backend, RECORDED["tokens"][:24])[0] == "e0a33760cb887b22"


@on(CPU, *[OPENCL] * IS_FULL)
def test_the_answer_to_a_prompt(backend):
    python, folder = published_model()
    answer = backend.output(CHAT, "Why is the sky blue?", "--model", folder, "--tokens", 17, *backend.options,
                            python=python)
    assert answer == "The sky blue is a result of the interaction of light with the Earth's atmosphere.\n"


@pytest.mark.parametrize("damaged, message", [("config.json", "is not JSON"), ("model.safetensors", "is damaged"),
                                              ("tokenizer.json", "tokenizer.json")])
def test_a_damaged_model_gives_one_line(tmp_path, damaged, message):
    python, folder = published_model()
    for path in folder.iterdir():
        if path.name == damaged:
            with path.open("rb") as file:
                (tmp_path / damaged).write_bytes(file.read(500))
        else:
            (tmp_path / path.name).symlink_to(path)
    done = subprocess.run([*python, CHAT, "Hello", "--model", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and message in done.stderr


def test_a_prompt_that_is_not_text_is_refused():
    python, folder = published_model()
    done = subprocess.run([*python, "-X", "utf8", CHAT, b"caf\xe9", "--model", folder], capture_output=True, text=True)
    assert done.returncode == 2 and "the prompt is not valid utf-8" in done.stderr


def test_an_interrupted_answer_ends_quietly():
    python, folder = published_model()
    assert interrupted([*python, CHAT, "1, 2, 3,", "--raw", "--temperature", 0, "--model", folder]) == (130, "")
