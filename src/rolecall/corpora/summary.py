"""The lines in which `rolecall data` reports on a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rolecall.document import Document, sentences_of

SPLITS = ("train", "dev", "test")


def sizes(documents: Iterable[Document]) -> str:
    sentences = sentences_of(documents)
    frames = [frame for sentence in sentences for frame in sentence.frames]
    n_words, n_arguments = sum(len(s.words) for s in sentences), sum(len(frame.arguments) for frame in frames)
    counts = {"sentences": len(sentences), "words": n_words, "predicates": len(frames), "argument pieces": n_arguments}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def reasons(left_out: Counter[str]) -> Iterator[str]:
    return (f"  left out: {count:,} {reason}" for reason, count in left_out.items() if count)
