"""A cold start, one warm sentence, and how time and memory grow with ten times the input.

    python benchmarks/scaling.py TEXT [--model en] [--words 5000]

TEXT has a sentence a line. Its first `--words` words are the small input, and the large one repeats them.
A stream goes on through TEXT, since new words and long sentences are what take memory.
The baseline for one sentence needs the `train` extra.
"""

import argparse
import statistics
import tempfile
import timeit
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from speed import BASELINE, count_words, opening, run

import rolecall
from rolecall.formats.files import read_lines
from rolecall.labeler.folder import ModelFolder
from rolecall.labeler.labeler import Labeler
from rolecall.text.segment import sentences

N_SENTENCE_WORDS = 20
N_LONG_SENTENCE_WORDS = 500
N_RECORDS = 2500


def cold_start(model: str, text: str) -> None:
    floor, whole = (
        statistics.median(run(*arguments)[0] for _ in range(7))
        for arguments in (["-c", "import onnxruntime"], ["-m", "rolecall", "label", "-m", model, "--text", text])
    )
    print(f"cold start: {whole:.2f} s, {whole / floor:.1f} times `import onnxruntime`")


def one_sentence(labeler: Labeler, lines: list[str]) -> None:
    seconds = sum(min(timeit.repeat(partial(labeler, line), number=1, repeat=3)) for line in lines)
    with tempfile.TemporaryDirectory() as folder:
        rolecall.write(labeler.pipe(lines), path := Path(folder, "labelled.jsonl"))
        *_, speed = run(BASELINE, path, labeler.manifest.language, labeler.threads, "--alone")
        ratio = count_words(path) / seconds / float(speed)
    print(f"one sentence, warm: {1000 * seconds / len(lines):.1f} ms, {ratio:.1f} times as fast as the baseline")


def tenfold(title: str, labeler: Labeler, small: list, large: list) -> None:
    first, second = (min(timeit.repeat(lambda x=x: list(labeler.pipe(x)), number=1, repeat=2)) for x in (small, large))
    print(f"{title}: {first:.2f} s, and {second / first:.1f} times that for ten times the input", flush=True)


def stream(model: str, text: str) -> None:
    lines = [line for _, line in read_lines(text)]
    with tempfile.TemporaryDirectory() as folder:
        for n_records in (N_RECORDS, 4 * N_RECORDS):
            (path := Path(folder, "lines.txt")).write_text("".join(islice(cycle(lines), n_records)), "utf-8")
            _, peak, _ = run("-m", "rolecall", "label", path, "--lines", "-m", model, "-o", Path(folder, "out.jsonl"))
            print(f"a stream of {n_records:,} records: {peak:.0f} MB at its peak", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text")
    parser.add_argument("--model", default="en")
    parser.add_argument("--words", type=int, default=5000)
    options = parser.parse_args()

    language = ModelFolder(options.model).manifest.language
    lines = list(opening([options.text], options.words, language))
    split = [[word.text for words in sentences(line, language) for word in words] for line in lines]
    # Before this process holds a model: a child's peak memory starts at its parent's.
    cold_start(options.model, lines[0].strip())
    stream(options.model, options.text)

    labeler = rolecall.load(options.model)
    nearest = sorted(range(len(lines)), key=lambda index: abs(len(split[index]) - N_SENTENCE_WORDS))
    one_sentence(labeler, [lines[index] for index in nearest[:20]])
    tenfold("many records", labeler, lines, lines * 10)
    tenfold("one document", labeler, ["".join(lines)], ["".join(lines * 10)])
    words = [word for words in split for word in words][:N_LONG_SENTENCE_WORDS]
    tenfold(f"one sentence of {len(words)} words", labeler, [{"words": words}], [{"words": words * 10}])


if __name__ == "__main__":
    main()
