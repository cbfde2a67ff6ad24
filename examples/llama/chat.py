"""Answers a prompt with a language model. The same seed gives the same answer on every device."""
import argparse
import sys
from pathlib import Path

import lanewise as lw
import published
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment


def as_chat(folder: Path, prompt: str) -> str | None:
    """The prompt as a user's turn, or None if the model was not taught to chat."""
    settings = published.read_json(path) if (path := folder / "tokenizer_config.json").exists() else {}
    template = settings.get("chat_template")
    if isinstance(template, list):
        template = {each["name"]: each["template"] for each in template}.get("default")
    if (path := folder / "chat_template.jinja").exists():
        template = path.read_text("utf-8")
    if not template:
        return None
    marks = {name: token["content"] if isinstance(token, dict) else token
             for name, token in settings.items() if name.endswith("_token")}
    parsed = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True).from_string(template)
    return str(parsed.render(messages=[{"role": "user", "content": prompt}], add_generation_prompt=True, **marks))


def stop_tokens(folder: Path) -> set[int]:
    found = [published.read_json(path).get("eos_token_id", []) for path in folder.glob("*config.json")]
    return {token for each in found for token in (each if isinstance(each, list) else [each])}


def answer(options: argparse.Namespace) -> None:
    device = lw.Device(options.device, options.threads)
    folder = published.find(options.model)
    tokenizer, stops = published.load_tokenizer(folder), stop_tokens(folder)
    model = published.load_model(folder, device)
    chat = None if options.raw else as_chat(folder, options.prompt)
    prompt = tokenizer.encode(chat or options.prompt, add_special_tokens=not chat).ids
    room = model.config.context - len(prompt)
    if not prompt or room < 1:
        raise ValueError(f"the prompt has {len(prompt)} tokens, and the model takes 1 to {model.config.context - 1}")
    text = tokenizer.decode_stream(prompt, skip_special_tokens=True)
    for token in model.generate(prompt, min(options.tokens, room), options.seed, options.temperature, options.top_k):
        if token in stops:
            break
        print(text.step(token) or "", end="", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("prompt")
    parser.add_argument("--model", default=published.DEFAULT, help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("--raw", action="store_true", help="continue the prompt instead of answering it")
    parser.add_argument("--tokens", type=int, default=256, help="the most to make")
    parser.add_argument("--seed", type=int, default=0, help="of the draws")
    parser.add_argument("--temperature", type=float, default=0.7, help="0 always takes the likeliest token")
    parser.add_argument("--top-k", type=int, default=40, help="how many of the likeliest tokens may be drawn")
    parser.add_argument("--device", default="cpu", help="a selector, such as opencl")
    parser.add_argument("--threads", type=int, default=0, help="of the CPU; 0 for all")
    options = parser.parse_args()
    if options.tokens < 1 or options.top_k < 1 or not 0 <= options.temperature <= 1000:
        parser.error("--tokens and --top-k must be at least 1, and --temperature from 0 to 1000")
    if any("\ud800" <= character <= "\udfff" for character in options.prompt):
        parser.error(f"the prompt is not valid {sys.getfilesystemencoding()}")
    try:
        answer(options)
    except KeyboardInterrupt:
        sys.exit(130)
    except (ValueError, OSError, RuntimeError, MemoryError, TemplateError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
