"""What it costs a model when gold sentences are typed in another way.

python benchmarks/casing.py ~/.cache/rolecall/ewt/test.jsonl [MODEL]
"""

import copy
import sys
from collections.abc import Callable

import rolecall
from rolecall import Sentence
from rolecall.document import sentences_of
from rolecall.labeler.measure import measure


def recased(recase: Callable[[str], str]) -> Callable[[Sentence], None]:
    def change(sentence: Sentence) -> None:
        for word in sentence.words:
            word.text = recase(word.text)

    return change


def curly(sentence: Sentence) -> None:
    for number, word in enumerate(word for word in sentence.words if word.text == '"'):
        word.text = "“”"[number % 2]
    recased(lambda text: text.replace("'", "’"))(sentence)


def headline(sentence: Sentence) -> None:
    """Each Word Capitalized, and no full stop."""
    recased(lambda text: text if text.startswith(("'", "n't")) else text[0].upper() + text[1:])(sentence)
    last = len(sentence.words) - 1
    is_needed = any(a.end > last for f in sentence.frames for a in f.arguments) or any(
        w.head == last for w in sentence.words
    )
    if last and sentence.words[last].text == "." and not is_needed:
        sentence.words.pop()


STYLES = {
    "as written": recased(str),
    "ALL CAPITALS": recased(str.upper),
    "no capitals": recased(str.lower),
    "curly quotes": curly,
    "Headline": headline,
}


def main(corpus: str, model: str = "en") -> None:
    gold, annotator = list(rolecall.read(corpus)), rolecall.load(model).annotator
    for name, change in STYLES.items():
        documents = copy.deepcopy(gold)
        for sentence in sentences_of(documents):
            change(sentence)
        given, found = (measure(annotator, documents, given=flag).arguments.f1 for flag in (True, False))
        print(f"{name:14} F1 {given:.2f} with predicates given, {found:.2f} found")


if __name__ == "__main__":
    main(*sys.argv[1:])
