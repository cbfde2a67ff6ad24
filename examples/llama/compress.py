"""Compresses a file with a language model. What one device compresses, any other restores."""
import argparse
import lzma
import os
import sys
import tempfile
from pathlib import Path

import lanewise as lw
import published
from archive import Archive
from codec import Codec
from vocabulary import read_spellings


def check_output(path: Path, source: Path, force: bool) -> None:
    if os.path.lexists(path):
        if path.is_symlink() or not path.is_file() or path.samefile(source):
            raise ValueError(f"{path} is the input or is not a plain file, so it cannot be the output")
        if not force:
            raise ValueError(f"{path} exists: pass --force to replace it")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"{path.parent} is not a folder that can be written to")


def write_whole(path: Path, data: bytes, source: Path, force: bool) -> None:
    """The file appears complete or not at all, and is as private as its source."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".compress-") as folder:
        draft = Path(folder, "draft")
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT, source.stat().st_mode & 0o666), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(draft, path)
        except OSError:  # the name is taken, perhaps during the work, or the file system has no links
            check_output(path, source, force)
            draft.replace(path)


def show_progress(fraction: float) -> None:
    if sys.stderr.isatty():
        print(f"[{'#' * int(40 * fraction):40}] {fraction:4.0%}", end="\r", file=sys.stderr, flush=True)


def run(options: argparse.Namespace) -> str:
    data = options.input.read_bytes()
    check_output(options.output, options.input, options.force)
    archive = Archive.from_bytes(data) if options.restore else None
    folder = published.find(options.model)
    name = folder.resolve().name if Path(options.model).is_dir() else options.model  # a path would be private
    model = published.load_model(folder, lw.Device(options.device, options.threads))
    codec = Codec(name, model, read_spellings(published.read_json(folder / "tokenizer.json"), model.config.vocabulary))
    if archive:
        result = codec.restore(archive, options.batch, show_progress)
        report = f"{len(result)} bytes restored"
    else:
        encode = published.load_tokenizer(folder).encode
        result = codec.compress(data, lambda text: encode(text, add_special_tokens=False).ids, show_progress).to_bytes()
        report = f"{len(data)} bytes became {len(result)}; xz makes {len(lzma.compress(data))}"
    write_whole(options.output, result, options.input, options.force)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--restore", action="store_true", help="the input is a compressed file")
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    parser.add_argument("--model", default=published.DEFAULT, help="a name on the Hugging Face Hub, or a folder")
    parser.add_argument("--batch", type=int, default=8, help="blocks to restore at once; fewer take less memory")
    parser.add_argument("--device", default="cpu", help="a selector, such as opencl")
    parser.add_argument("--threads", type=int, default=0, help="of the CPU; 0 for all")
    options = parser.parse_args()
    if options.batch < 1:
        parser.error("--batch must be at least 1")
    try:
        try:
            report = run(options)
        finally:
            print("\033[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)  # erases the progress
    except (ValueError, OSError, RuntimeError, MemoryError) as error:
        sys.exit(f"{parser.prog}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(report)


if __name__ == "__main__":
    main()
