"""Made-up annotation: built by hand, by a toy grammar, or by Hypothesis."""

import io
import json
import random
from pathlib import Path

from hypothesis import strategies as st

from rolecall import Document, Frame
from rolecall.formats.registry import CORPUS_READERS, WRITERS


def cases(name):
    return [json.loads(line) for line in (Path(__file__).parent / "cases" / name).read_text("utf-8").splitlines()]


def build(words, *frames):
    """`words` is "Li/PROPN/1/nsubj left/VERB/-/root"; a frame is (its words, sense, (role, start, end), ...)."""
    cells = [word.split("/") for word in words.split()]
    document = Document.from_words([row[0] for row in cells])
    sentence = document.sentences[0]
    for word, row in zip(sentence.words, cells, strict=True):
        if len(row) > 1:
            word.lemma, word.upos, word.relation = row[0].lower(), row[1], row[3]
            word.head = None if row[2] == "-" else int(row[2])
    for own, sense, *spans in frames:
        arguments = [sentence.argument(document.text, *span) for span in spans]
        lemma = sentence.words[own[0]].lemma = sense.partition(".")[0]
        sentence.frames.append(Frame(own[0], own, lemma, sense, arguments=arguments))
    return document


def relative_clause():
    return build(
        "The/DET/1/det man/NOUN/6/nsubj who/PRON/3/nsubj left/VERB/1/acl:relcl did/AUX/6/aux not/PART/6/advmod "
        "turn/VERB/-/root the/DET/8/det offer/NOUN/6/obj down/ADP/6/compound:prt ./PUNCT/6/punct",
        ([3], "leave.11", ("ARG0", 0, 2), ("R-ARG0", 2, 3)),
        ([4], "do.01"),
        ([6, 9], "turn_down.05", ("ARG0", 0, 4), ("ARGM-NEG", 5, 6), ("ARG1", 7, 9)),
    )


NAMES = "Ana Bo Cy Di Ed Flo Gus Hal Ivy Jo".split()
VERBS = "paint wash lift kick mail".split()
THINGS = "box car door fence form lamp pot rug".split()
DAYS = "today yesterday twice".split()


def toy_corpus(size, seed, roles=("ARG0", "ARG1", "ARGM-TMP")):
    rng = random.Random(seed)
    documents = []
    for _ in range(size):
        name, verb, thing, day = map(rng.choice, (NAMES, VERBS, THINGS, DAYS))
        if rng.random() < 0.5:
            words = f"{name}/PROPN/1/nsubj {verb}ed/VERB/-/root the/DET/3/det {thing}/NOUN/1/obj {day}/ADV/1/advmod"
            frame = [1], f"{verb}.01", (roles[0], 0, 1), (roles[1], 2, 4), (roles[2], 4, 5)
        else:
            words = (
                f"the/DET/1/det {thing}/NOUN/3/nsubj was/AUX/3/aux {verb}ed/VERB/-/root by/ADP/5/case "
                f"{name}/PROPN/3/obl {day}/ADV/3/advmod"
            )
            frame = [3], f"{verb}.02", (roles[1], 0, 2), (roles[0], 4, 6), (roles[2], 6, 7)
        documents.append(build(words, frame))
    return documents


_WORDS = st.sampled_from(["cat", "Él", "(", ")", "#", "*", "-", "_", "1", "n't", "日本", '"', "=1", "a|b", "-LRB"])
_ROLES = st.sampled_from(["ARG0", "ARG1", "R-ARG0", "C-ARG1", "ARGM-TMP", "arg0-agt", "動作主"])


@st.composite
def documents(draw):
    """One sentence with a tree, and frames whose arguments do not overlap."""
    document = Document.from_words(draw(st.lists(_WORDS, min_size=1, max_size=9)))
    sentence = document.sentences[0]
    order = draw(st.permutations(range(len(sentence.words))))
    for place, index in enumerate(order):
        word = sentence.words[index]
        word.head = draw(st.sampled_from(order[:place])) if place else None
        word.relation, word.upos, word.lemma = "dep" if place else "root", "NOUN", "lemma"
    for predicate in sorted(draw(st.sets(st.sampled_from(order), max_size=3))):
        frame, start = Frame(predicate, [predicate], "lemma", draw(st.sampled_from(["lemma.01", "lemma.LV"]))), 0
        while start < len(order):
            limit = predicate if start <= predicate else len(order)
            end = draw(st.integers(start, limit))
            if end > start:
                frame.arguments.append(sentence.argument(document.text, draw(_ROLES), start, end))
            start = max(end, start + 1)
        sentence.frames.append(frame)
    return document


def dumps(documents, format):
    return "".join(WRITERS[format](documents))


def loads(text, format):
    return list(CORPUS_READERS[format](enumerate(io.StringIO(text), 1), "sample"))


def spans(document):
    return [
        (frame.predicate, frame.words, [(a.role, a.start, a.end) for a in frame.arguments])
        for sentence in document.sentences
        for frame in sentence.frames
    ]


def texts(document):
    return [[word.text for word in sentence.words] for sentence in document.sentences]


def assert_tree(words):
    assert sum(word.head is None for word in words) == 1
    rooted = {None}
    for index in range(len(words)):
        path = set()
        while index not in rooted:
            assert index not in path
            path.add(index)
            index = words[index].head
        rooted |= path


def assert_well_formed(document):
    for sentence in document.sentences:
        assert_tree(sentence.words)
        for word in sentence.words:
            assert document.text[word.start_char : word.end_char] == word.text != ""
        for frame in sentence.frames:
            taken = [*frame.words, *(i for a in frame.arguments for i in range(a.start, a.end))]
            assert len(taken) == len(set(taken))
            assert frame.predicate == frame.words[0] == min(frame.words)
            for argument in frame.arguments:
                assert document.text[argument.start_char : argument.end_char] == argument.text
                assert argument.start <= argument.head < argument.end
                assert 0 <= argument.score <= 1
