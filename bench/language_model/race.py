"""Times the example's language model beside llama.cpp and on OpenCL, and prints lines of JSON. bench/run starts it."""
import functools
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lanewise as lw
import numpy as np
import published
from llama import PIECE, Llama
from llama_cpp_peer import Peer, convert

Pieces = Sequence[Sequence[int]]
ROUNDS = 5
PROMPT = "Write a long story about a river."


def report(bench: str, work: str, who: str, figure: float) -> None:
    print(json.dumps({"bench": bench, "work": work, "type": "f32", "device": "cpu", "elements": 0, "who": who,
                      "seconds": figure}), flush=True)


def ours(model: Llama) -> Callable[[Pieces], Any]:
    cache = model.new_cache(512)

    def last_logits(pieces: Pieces) -> Any:
        start = 0
        for part in (piece[at:at + PIECE] for piece in pieces for at in range(0, len(piece), PIECE)):
            logits = model.logits([part], cache, start, last=1).to_device(host)
            start += len(part)
        return np.asarray(logits)[0, 0]

    host = model.device if model.device.selector.startswith("cpu") else "cpu"
    return last_logits


def race(bench: str, contenders: list[tuple[str, Callable[[Pieces], Any]]], tokens: list[int]) -> None:
    """As llama-bench does, it takes the last logits of a prompt, and feeds 128 tokens singly to an empty cache."""
    for work, pieces in ("prompt of 512", [tokens[:512]]), ("generation of 128", [[token] for token in tokens[:128]]):
        expected, *others = (run(pieces).copy() for _, run in contenders)
        if any(np.abs(logits - expected).max() > 0.03 * np.abs(expected).max() for logits in others):
            raise SystemExit(f"the logits differ for the {work}")
        best = [float("inf")] * len(contenders)
        for _ in range(ROUNDS):
            for i, (_, run) in enumerate(contenders):
                time.sleep(0.05)  # the last contender's idle threads spin for a while
                start = time.perf_counter()
                run(pieces)
                best[i] = min(best[i], time.perf_counter() - start)
        for (who, _), seconds in zip(contenders, best, strict=True):
            report(bench, work, who, seconds)


def measure_chat() -> tuple[float, int]:
    """The seconds to the first token, and the peak of resident bytes, of chat.py as a user runs it."""
    script = "import chat; chat.main(); print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", script, PROMPT], stdout=subprocess.PIPE) as chat:
        assert chat.stdout and chat.stdout.read(1)
        seconds = time.perf_counter() - start
        return seconds, int(chat.stdout.read().split()[-1]) << 10


def report_chat(model: Llama) -> None:
    seconds, peak = map(min, zip(*(measure_chat() for _ in range(3)), strict=True))
    cache = model.new_cache(256 + 38)  # for the default count of tokens, and that prompt
    needed = sum(x.size * x.dtype.itemsize for x in [*model.weights.values(), *(x for pair in cache for x in pair)])
    report("chat", "Seconds from start to the first token; target under 2", "lanewise", seconds)
    report("chat", "Peak memory over that of the weights and the cache; target at most 1.3", "lanewise", peak / needed)


def main() -> None:
    logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
    folder, threads = published.find(published.DEFAULT), len(os.sched_getaffinity(0))
    model = published.load_model(folder, lw.Device("cpu", threads))
    tokens = published.load_tokenizer(folder).encode((Path(__file__).parents[2] / "README.md").read_text("utf-8")).ids
    if sys.argv[1] == "opencl":
        on_opencl = published.load_model(folder, lw.Device("opencl"))
        race("opencl language model", [("lanewise", ours(on_opencl)), ("CPU backend", ours(model))], tokens)
        return
    report_chat(model)
    with tempfile.TemporaryDirectory() as scratch:
        contenders = [("lanewise", ours(model))]
        for dtype in lw.float16, lw.bfloat16:
            convert(model, dtype, path := Path(scratch, f"{dtype}.gguf"))
            peer = functools.partial(Peer, path, threads, vocabulary=model.config.vocabulary)
            contenders += [(f"llama.cpp, {dtype}", peer(has_flash).last_logits) for has_flash in (False, True)]
        race("language model", contenders, tokens)


main()
