"""Words a second of each corpus reader and official scorer, on one core.

python benchmarks/formats.py ~/.cache/rolecall/ewt/train.jsonl
"""

import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rolecall
from rolecall.scoring.official import score_conll2005, score_conll2009

READ_AS = {"up1": "conllu"}
SCORERS = {"conll2005": score_conll2005, "conll2009": score_conll2009}


def best_seconds(job: Callable[[], object]) -> float:
    def once() -> float:
        started = time.process_time()
        job()
        return time.process_time() - started

    return min(once() for _ in range(3))


def read_all(path: Path) -> None:
    deque(rolecall.read(path, READ_AS.get(path.name, path.name)), maxlen=0)


def main(corpus: str) -> None:
    n_words = sum(len(sentence.words) for document in rolecall.read(corpus) for sentence in document.sentences)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("jsonl", "conllu", "up1", "conll2009", "conll2005", "conll2012", "propbank"):
            rolecall.write(rolecall.read(corpus), path := Path(folder, name), name)
            print(f"read {name:11}{n_words / best_seconds(partial(read_all, path)):10,.0f} words/s")
            if name in SCORERS:
                print(f"score {name:10}{n_words / best_seconds(partial(SCORERS[name], path, path)):10,.0f} words/s")


if __name__ == "__main__":
    main(sys.argv[1])
