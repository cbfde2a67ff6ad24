"""Small Llama-style models with seeded weights, which need no download and no package but lanewise.

Run as a script, it prints digests of one model's logits and sampled tokens.
"""
import argparse
import hashlib
import sys
from pathlib import Path

import lanewise as lw

sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "llama"))
from configuration import Config  # noqa: E402
from llama import Llama  # noqa: E402

BASE = {"model_type": "llama", "hidden_size": 48, "intermediate_size": 300, "num_hidden_layers": 2, "vocab_size": 301,
        "num_attention_heads": 6, "num_key_value_heads": 2, "max_position_embeddings": 1200, "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True, "rope_theta": 10000.0}
CONFIGS = {
    "plain": BASE,
    "untied, with biases": BASE | {"tie_word_embeddings": False, "attention_bias": True, "mlp_bias": True,
                                   "num_key_value_heads": 6, "head_dim": 12},
    "llama 3": BASE | {"rope_scaling": {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0,
                                        "high_freq_factor": 4.0, "original_max_position_embeddings": 128}},
    "slowed": BASE | {"rope_parameters": {"rope_type": "linear", "factor": 3.0, "rope_theta": 500.0}},
    "mistral": BASE | {"model_type": "mistral", "sliding_window": None, "num_key_value_heads": 1},
    "qwen 2": BASE | {"model_type": "qwen2", "sliding_window": 4, "use_sliding_window": False},
}


def weights_for(settings, seed=1, device="cpu"):
    shapes = Config.from_json(settings).shapes()
    biased = ["_proj."] * ("mlp_bias" in settings) + ["q_proj", "k_proj", "v_proj"] * ("qwen2" in settings.values())
    shapes |= {name.replace("weight", "bias"): shape[:1] for name, shape in shapes.items()
               if any(part in name for part in biased)}
    return {name: (lw.random.normal(lw.random.fold_in(seed, i), shape) / 6 + ("norm" in name))
            .astype(lw.bfloat16).to_device(device) for i, (name, shape) in enumerate(shapes.items())}


def model_for(settings=BASE, seed=1, device="cpu"):
    return Llama(Config.from_json(settings), weights_for(settings, seed, device))


def text(length, seed=2):
    return lw.random.randint(seed, length, 0, BASE["vocab_size"]).tolist()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--device")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--length", type=int)
    options = parser.parse_args()
    model, tokens = model_for(device=lw.Device(options.device, options.threads)), text(options.length)
    print(hashlib.sha256(model.logits([tokens], model.new_cache(len(tokens))).tobytes()).hexdigest()[:16],
          *model.generate(tokens, 4, 3, 0.8, 40))
