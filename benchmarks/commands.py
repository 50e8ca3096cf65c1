"""Words a second of the commands that work on a corpus, start-up included.

python benchmarks/commands.py ~/.cache/rolecall/ewt/test.jsonl en
"""

import sys
import tempfile
from pathlib import Path

from speed import count_words, run


def main(corpus: Path, model: str) -> None:
    n_words = count_words(corpus)
    with tempfile.TemporaryDirectory() as folder:
        props = Path(folder, "gold.props")
        commands = {
            "convert": ["convert", corpus, "--output", props],
            "score": ["score", props, props, "--format", "conll2005"],
            "evaluate --system": ["evaluate", corpus, "--system", corpus],
            "evaluate --model": ["evaluate", corpus, "--model", model],
        }
        for title, arguments in commands.items():
            seconds, peak, _ = run("-m", "rolecall", *arguments)
            print(f"{title:20}{n_words / seconds:8,.0f} words/s{seconds:6.1f} s{peak:7,.0f} MB", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
