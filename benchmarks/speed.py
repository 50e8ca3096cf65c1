"""Words a second of `rolecall label` on raw text, start-up included, beside the usual BERT labeler.

    python benchmarks/speed.py TEXT [--words 50000] [--model en PATH ...] [--no-baseline]

TEXT is running text, or a CoNLL-U treebank, whose paragraphs are rebuilt. The baseline needs the `train` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import rolecall
from rolecall.formats.files import read_lines, suffix_of
from rolecall.scoring.segmentation import paragraphs
from rolecall.text.segment import sentences

N_RUNS = 3


def opening(paths: list[str], n_words: int) -> Iterator[str]:
    """The first paragraphs or lines, up to about `n_words`."""
    for path in paths:
        if suffix_of(path) == ".conllu":
            pieces = (text + "\n\n" for text, _ in paragraphs(rolecall.read(path)))
        else:
            pieces = (line for _, line in read_lines(path))
        for piece in pieces:
            if n_words <= 0:
                return
            n_words -= sum(map(len, sentences(piece, "en")))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", nargs="+")
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--model", nargs="+", default=["en"])
    parser.add_argument("--threads", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()

    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        text, labelled = Path(folder, "text.txt"), Path(folder, "labelled.jsonl")
        text.write_text("".join(opening(options.text, options.words)), "utf-8")
        for model in reversed(options.model):
            command = ["-m", "rolecall", "label", text, "-m", model, "-o", labelled, "--threads", options.threads]
            seconds, memory, _ = zip(*(run(*command) for _ in range(N_RUNS)), strict=True)
            rows[model] = statistics.median(seconds), max(memory)
        n_words = sum(len(sentence.words) for document in rolecall.read(labelled) for sentence in document.sentences)
        if not options.no_baseline:
            _, peak, output = run(Path(__file__).with_name("baseline.py"), labelled, options.threads)
            rows["baseline"] = float(output), peak

    print(f"{n_words:,} words, {options.threads} threads")
    for name, (elapsed, peak) in rows.items():
        ratio = f"{rows['baseline'][0] / elapsed:6.1f}x" if "baseline" in rows else ""
        print(f"{name:24}{n_words / elapsed:8,.0f} words/s{peak:7,.0f} MB{ratio}")


if __name__ == "__main__":
    main()
