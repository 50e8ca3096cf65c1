import shutil

import pytest

from rolecall import ModelError
from rolecall.labeler.folder import BUNDLED

spacy = pytest.importorskip("spacy")
TEXTS = ["Bo won.  The clerk mailed\nthe form to Li.", "", " ", "She picked the box up."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall")
    return nlp


def summary(doc):
    return [
        (f.span.text, f.sense, [(a.role, a.span.text, doc[a.head].text) for a in f.arguments]) for f in doc._.frames
    ]


def test_frames_are_over_the_docs_own_tokens(nlp):
    doc = nlp(TEXTS[0])
    assert summary(doc)[1] == (
        "mailed",
        "mail.01",
        [("ARG0", "The clerk", "clerk"), ("ARG1", "the form", "form"), ("ARG2", "to Li", "Li")],
    )
    argument = doc._.frames[1].arguments[1]
    assert (argument.span, argument.thematic) == (doc.spans["rolecall"][2], "patient")
    assert doc[argument.start : argument.end].text == doc.text[argument.start_char : argument.end_char] == "the form"
    assert nlp(TEXTS[3])._.frames[0].words == [1, 4]


def test_the_docs_own_sentences_are_kept(nlp):
    words = ["The", "clerk", "mailed", "the", "form"]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True, False, False, True, False]))
    assert doc._.frames
    assert all(argument.end <= 3 for frame in doc._.frames if frame.predicate < 3 for argument in frame.arguments)


@pytest.mark.parametrize("n_process", [1, 2])
def test_pipe_gives_what_single_calls_do(nlp, n_process):
    docs = nlp.pipe(TEXTS * 3, n_process=n_process, batch_size=2)
    assert list(map(summary, docs)) == [summary(nlp(text)) for text in TEXTS] * 3


def test_frames_survive_a_default_docbin(nlp):
    docs = list(nlp.pipe(TEXTS))
    stored = spacy.tokens.DocBin().from_bytes(spacy.tokens.DocBin(docs=docs).to_bytes())
    assert list(map(summary, stored.get_docs(spacy.blank("en").vocab))) == list(map(summary, docs))


def test_frames_follow_merged_tokens(nlp):
    doc = nlp("The clerk mailed the form.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    (frame,) = doc._.frames
    assert (frame.predicate, [a.span.text for a in frame.arguments]) == (1, ["The clerk", "the form"])


def test_a_saved_pipeline_takes_its_own_model_along(nlp, tmp_path):
    own = spacy.blank("en")
    own.add_pipe("sentencizer")
    own.add_pipe("rolecall", config={"model": str(shutil.copytree(BUNDLED / "en", tmp_path / "mine"))})
    own.to_disk(tmp_path / "own")
    nlp.to_disk(tmp_path / "bundled")
    shutil.rmtree(tmp_path / "mine")
    for name in ("own", "bundled"):
        assert summary(spacy.load(tmp_path / name)(TEXTS[0])) == summary(nlp(TEXTS[0]))


def test_a_language_without_a_model_is_refused():
    with pytest.raises(ModelError, match="no model for 'de'"):
        spacy.blank("de").add_pipe("rolecall")


def test_japanese_on_sudachis_tokens():
    pytest.importorskip("sudachipy")
    nlp = spacy.blank("ja")
    nlp.add_pipe("rolecall")
    *_, frame = nlp("猫が鳴いた。兄が本を読んだ。")._.frames
    assert [(a.span.text, a.case) for a in frame.arguments] == [("兄が", "ガ"), ("本を", "ヲ")]


def test_spanish_contractions_and_pronouns_stay_whole_tokens():
    nlp = spacy.blank("es")
    nlp.add_pipe("rolecall")
    doc = nlp("El dueño del taller quiere venderlo al vecino.")
    assert [(f.span.text, f.lemma, [a.span.text for a in f.arguments]) for f in doc._.frames] == [
        ("quiere", "querer", ["El dueño del taller", "venderlo al vecino"]),
        ("venderlo", "vender", ["al vecino"]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("en_core_web_sm", "It rained. The clerk mailed the form.", ["The clerk", "the form"]),
        ("es_core_news_md", "Llovió. El alcalde abrió la puerta del museo.", ["El alcalde", "la puerta del museo"]),
        ("ja_core_news_md", "雨が降った。兄が本を読んだ。", ["兄が", "本を"]),
    ],
)
def test_a_trained_pipeline_keeps_its_own_labels(name, text, expected, tmp_path):
    nlp = pytest.importorskip(name).load()
    before = nlp(text).to_json()
    nlp.add_pipe("rolecall")
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(text)
    assert [argument.span.text for argument in doc._.frames[-1].arguments] == expected
    assert all(doc.to_json()[key] == before[key] for key in ("tokens", "sents", "ents"))
