"""Compares every logit with the transformers library's in f32 and f64, and records a sample for test_llama.py.

Run it with a Python that has torch and transformers, and PYTHONPATH=build/python.
"""
import copy
import json
from pathlib import Path

import lanewise as lw
import torch
import transformers
from tiny_llama import CONFIGS, model_for, text

import published  # isort: skip (tiny_llama finds the example)

PROMPT = ("A river carries more than water. It moves gravel, sand and seeds from the hills to the sea, and in 10,000 "
          "years it can cut a valley a mile wide. ") * 9


def sample_of(name, ours, theirs, tokens):
    got = torch.from_dlpack(ours.logits([tokens], ours.new_cache(len(tokens))))[0]
    with torch.no_grad():
        single, double = (theirs.to(kind)(torch.tensor([tokens])).logits[0] for kind in (torch.float32, torch.float64))
    print(f"{name}: logits up to {single.abs().max():.1f} differ by {(got - single).abs().max():.1e}; from its f64, "
          f"ours by {(got - double).abs().max():.1e} and its f32 by {(single - double).abs().max():.1e}")
    places = [(position, token) for position in (0, 1, 70, len(tokens) - 1)
              for token in (int(single[position].argmax()), 7 + position % 100)]
    return [[*place, round(float(single[place]), 6)] for place in places]


def tiny_sample(name, settings):
    ours = model_for(settings)
    theirs = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(**copy.deepcopy(settings)))
    weights = {name: torch.from_dlpack(weight).float() for name, weight in ours.weights.items()}
    theirs.load_state_dict({"lm_head.weight": weights["model.embed_tokens.weight"]} | weights)
    return sample_of(name, ours, theirs.eval(), text(300))


folder = published.find(published.DEFAULT)
tokens = transformers.AutoTokenizer.from_pretrained(folder)(PROMPT).input_ids
samples = {name: tiny_sample(name, settings) for name, settings in CONFIGS.items()}
samples["published"] = sample_of("published", published.load_model(folder, lw.Device()),
                                 transformers.AutoModelForCausalLM.from_pretrained(folder), tokens)
record = {"transformers": transformers.__version__, "tokens": tokens, **samples}
Path(__file__).with_name("transformers_logits.json").write_text(
    "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in record.items()) + "\n}\n")
