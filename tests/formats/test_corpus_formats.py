import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import documents, dumps, loads, relative_clause, spans, texts

import rolecall
from rolecall import InputError
from rolecall.formats.arguments import as_heads

READ_AS = {
    "conllu": "conllu",
    "up1": "conllu",
    "conll2009": "conll2009",
    "conll2005": "conll2005",
    "conll2012": "conll2012",
    "propbank": "propbank",
}


def tree(document):
    return [(word.head, word.relation, word.upos) for word in document.sentences[0].words]


@pytest.mark.parametrize("format", READ_AS)
@given(st.lists(documents(), max_size=3))
def test_readers_invert_writers(format, written):
    text = dumps(written, format)
    found = loads(text, READ_AS[format])
    assert dumps(found, format) == text
    for before, after in zip(written, found, strict=True):
        if format in ("up1", "conll2009"):
            before.sentences = [as_heads(before.sentences[0], before.text)]
        assert (texts(after), spans(after)) == (texts(before), spans(before))
        if format != "conll2005":
            assert [f.sense for f in after.sentences[0].frames] == [f.sense for f in before.sentences[0].frames]
        if format in ("conllu", "up1", "conll2009"):
            assert tree(after) == tree(before)


@pytest.mark.parametrize("format", READ_AS)
@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n \n" + text.replace("\n\n", "\n\n\t\n\n"),
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.rstrip(),
    ],
)
def test_an_untidy_file_with_any_name_reads_as_the_clean_one(format, untidy, tmp_path):
    text = dumps([relative_clause()] * 2, format)
    (tmp_path / "corpus.txt").write_text(untidy(text), "utf-8", newline="")
    found, clean = list(rolecall.read(tmp_path / "corpus.txt")), loads(text, READ_AS[format])
    assert found == clean


def test_conll2005_takes_its_words_from_a_file_of_their_own(tmp_path):
    (tmp_path / "a.words").write_text("-LRB-\nHe\nsaid\n#\n\nHi\n")
    (tmp_path / "a.props").write_text("- (A1*)\n- (A0*)\nsay (V*)\n- (C-A1*)\n\n-\n")
    first, second = rolecall.read(tmp_path / "a.props", words=tmp_path / "a.words")
    assert first.text == "( He said #"
    assert spans(first) == [(2, [2], [("A1", 0, 1), ("A0", 1, 2), ("C-A1", 3, 4)])]
    assert (second.text, spans(second)) == ("Hi", [])
    (tmp_path / "a.words").write_text("He\nsaid\n")
    with pytest.raises(InputError, match=r"a.words:1: 2 words, but .*a.props:1 has 4"):
        list(rolecall.read(tmp_path / "a.props", words=tmp_path / "a.words"))


def test_conll2005_with_all_its_columns():
    text = "Li\tNNP\t(S(NP*)\t(PER*)\t-\t-\t(A0*)\nleft\tVBD\t(VP*))\t*\t01\tleave\t(V*)\n\n"
    (document,) = loads(text, "conll2005")
    assert document.sentences[0].frames[0].sense == "leave.01"
    assert dumps([document], "conll2005") == text


def test_conll2012_keeps_its_other_columns():
    rows = [
        "d 2 0 Li NNP (TOP(S(NP*) - - - Bo (PERSON) (ARG0*) (4)",
        "d 2 1 left VBD (VP*) leave 01 1 Bo * (V*) -",
        "d 2 2 town NN *)) town - 2 Bo * (ARG1*) -",
    ]
    text = "#begin document (d); part 002\n" + "\n".join(rows).replace(" ", "\t") + "\n\n#end document\n"
    (document,) = loads(text, "conll2012")
    assert [frame.sense for frame in document.sentences[0].frames] == ["leave.01"]
    assert dumps([document], "conll2012") == text


def test_conll2009_keeps_predicted_columns_two_roles_and_a_noun_as_its_own_argument():
    rows = [
        "1 Its its it PRP$ PRP _ _ 2 2 NMOD DEP _ _ A1|A2",
        "2 maker maker maker NN NN _ _ 0 0 ROOT ROOT Y maker.01 A0",
    ]
    text = "\n".join(rows).replace(" ", "\t") + "\n\n"
    (document,) = loads(text, "conll2009")
    assert spans(document) == [(1, [1], [("A1", 0, 1), ("A2", 0, 1), ("A0", 1, 2)])]
    assert dumps([document], "conll2009") == text


def test_conllu_multiword_tokens_divide_their_letters_and_empty_nodes_are_kept():
    rows = [
        "1 Vino venir VERB _ _ 0 root _ _",
        "1.1 él él PRON _ _ _ _ 1:nsubj _",
        "2-3 del _ _ _ _ _ _ _ _",
        "2 de de ADP _ _ 4 case _ _",
        "3 el el DET _ _ 4 det _ _",
        "4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No",
        "5 . . PUNCT _ _ 1 punct _ _",
    ]
    text = "# sent_id = a\n" + "\n".join(rows).replace(" ", "\t") + "\n\n"
    (document,) = loads(text, "conllu")
    assert (document.text, texts(document)) == ("Vino del mar.", [["Vino", "de", "l", "mar", "."]])
    assert dumps(loads(dumps([document], "jsonl"), "jsonl"), "ud") == text


def test_up1_outside_english_has_its_predicates_in_the_ninth_column():
    (document,) = loads("1 Er er PRON _ _ 2 nsubj _ _ A0\n2 ging gehen VERB _ _ 0 root Y go.02 _\n", "conllu")
    assert spans(document) == [(1, [1], [("A0", 0, 1)])]


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("conll2005", "a - (A0*\nb go (V*)\n", r"sample:1: the span \(A0 is never closed"),
        ("conll2005", "a - *)\nb go (V*)\n", r"sample:1: '\*\)' closes"),
        ("conll2005", "a - *\nb go (V*) *\n", "sample:2: 4 columns"),
        ("conll2005", "a be *\nb go (V*)\n", "sample:1: the sentence has 2 target verbs"),
        ("conll2012", "d 0 0 a X * - -\nd 0 2 b X * - -\n", "sample:2: word number '2' should be 1"),
        ("conll2012", "d 0 0 a X * go go.01\n", "1 predicates but 0 bracket"),
        ("conll2009", "1 a _ _ _ _ _ _ 7 _ _ _ _ _\n", "sample:1: head '7'"),
        ("conll2009", "1 a _ _ _ _ _ _ 0 _ _ _ Y go.01\n", "1 predicates but 0 columns"),
        ("conllu", "# c\n1 a _ _\n", "sample:2: 4 columns, where CoNLL-U has at least 10"),
        ("conllu", "1-3 ab _ _ _ _ _ _ _ _\n1 a _ _ _ _ 0 root _ _\n", "'1-3' is not within"),
        ("conllu", "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n1 go.01 A0:9 _\n", "sample:2: 'A0:9'"),
        ("jsonl", '\n{"text": "a"\n', "sample:2: not a line of JSON"),
        ("jsonl", '{"text": "a"}\n', "sample:1: a labelled document"),
    ],
)
def test_a_broken_file_is_refused_by_line(format, text, message):
    with pytest.raises(InputError, match=message):
        loads(text, format)


def rows_of(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [line.split() for line in file if line.strip()]


@pytest.mark.parametrize("name", ["en/en_ewt-ud-dev", "es/es_ancora-ud-dev", "ja/ud-gsd/ja_gsd-ud-dev"])
def test_real_treebanks_come_back_byte_for_byte(corpora, name):
    path = corpora / f"{name}.conllu.xz"
    assert dumps(rolecall.read(path), "ud").encode() == lzma.decompress(path.read_bytes())


def test_real_propbank_comes_back(corpora):
    path = corpora / "en/masc-ood.gold_conll.xz"
    found = list(rolecall.read(path))
    assert (len(found), sum(len(document.sentences[0].frames) for document in found)) == (1744, 3330)
    assert [line.split() for line in dumps(found, "propbank").splitlines() if line] == rows_of(path)


def test_real_up1(corpora):
    found = list(rolecall.read(corpora / "en/en_ewt-up-dev.conllu.xz"))
    assert sum(a.role == "ARG0" for d in found for f in d.sentences[0].frames for a in f.arguments) == 1733
    assert any(document.sentences[0].partial for document in found)
    for format in ("up1", "conllu"):
        assert list(map(spans, loads(dumps(found, format), "conllu"))) == list(map(spans, found))


def test_real_up2_joins_its_treebank(corpora):
    roles, words = corpora / "ja/up-gsd/ja_gsd-up-dev.conllup.xz", corpora / "ja/ud-gsd/ja_gsd-ud-dev.conllu.xz"
    found = list(rolecall.read(roles, words=words))
    frames = [frame for document in found for frame in document.sentences[0].frames]
    assert (len(frames), sum(len(frame.arguments) for frame in frames)) == (608, 1016)
    assert frames[1].arguments[0].text == "ただし"
    assert list(map(spans, loads(dumps(found, "conllu"), "conllu"))) == list(map(spans, found))
    # Its spans overlap, which a bracket column cannot show.
    assert len(loads(dumps(found, "conll2005"), "conll2005")) == len(found)
