"""Words a second of `rolecall label` on raw text, start-up included, beside the usual BERT labeler.

    python benchmarks/speed.py TEXT [--words 50000] [--model en PATH ...] [--no-baseline]

TEXT is running text, or a CoNLL-U treebank, whose paragraphs are rebuilt. A model that finds no predicates is handed
the first model's, as the baseline is. The baseline needs the `train` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import rolecall
from rolecall.document import Document, sentences_of
from rolecall.formats.files import read_lines, suffix_of
from rolecall.labeler.folder import ModelFolder
from rolecall.limits import n_cores
from rolecall.scoring.segmentation import paragraphs
from rolecall.text.segment import sentences

N_RUNS = 3
BASELINE = Path(__file__).with_name("baseline.py")


class Result(NamedTuple):
    words_a_second: float
    megabytes: float


def opening(paths: list[str], n_words: int, language: str) -> Iterator[str]:
    """The first paragraphs or lines, up to about `n_words`."""
    for path in paths:
        if suffix_of(path) == ".conllu":
            pieces = (text + "\n\n" for text, _ in paragraphs(rolecall.read(path)))
        else:
            pieces = (line for _, line in read_lines(path))
        for piece in pieces:
            if n_words <= 0:
                return
            n_words -= sum(map(len, sentences(piece, language)))
            yield piece


def run(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output of a Python process."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output


def count_words(path: Path) -> int:
    return sum(len(sentence.words) for sentence in sentences_of(rolecall.read(path)))


def thinned(path: Path, every: int) -> Iterator[Document]:
    numbers = count()
    for document in rolecall.read(path):
        if kept := [sentence for sentence in document.sentences if next(numbers) % every == 0]:
            yield Document(document.text, kept)


def time_label(arguments: list[object], output: Path, n_runs: int) -> Result:
    seconds, memory, _ = zip(
        *(run("-m", "rolecall", "label", *arguments, "-o", output) for _ in range(n_runs)), strict=True
    )
    return Result(count_words(output) / statistics.median(seconds), max(memory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", nargs="+")
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--model", nargs="+", default=["en"])
    parser.add_argument("--lines", action="store_true", help="each line of TEXT is a record")
    parser.add_argument("--threads", type=int, default=min(n_cores(), 8))
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="hand on only every Nth sentence")
    options = parser.parse_args()

    language, results = ModelFolder(options.model[0]).manifest.language, {}
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        first, sample, other = (Path(folder, f"{name}.jsonl") for name in ("first", "sample", "other"))
        text.write_text("".join(opening(options.text, options.words, language)), "utf-8")
        for model in options.model:
            is_whole = ModelFolder(model).vocabulary().finds_predicates
            if not is_whole:
                rolecall.write(thinned(first, options.every), sample)
            source = [text, *["--lines"] * options.lines] if is_whole else [sample, "--predicates", "given"]
            arguments = [*source, "-m", model, "--threads", options.threads]
            results[model] = time_label(arguments, other if results else first, N_RUNS if is_whole else 1)
        if not options.no_baseline:
            _, peak, output = run(BASELINE, first, language, options.threads, "--every", options.every)
            results["baseline"] = Result(float(output), peak)
        print(f"{count_words(first):,} words, {options.threads} threads")
    for name, (speed, peak) in results.items():
        ratio = f"{speed / results['baseline'].words_a_second:6.1f}x" if "baseline" in results else ""
        print(f"{name:24}{speed:8,.0f} words/s{peak:7,.0f} MB{ratio}")


if __name__ == "__main__":
    main()
