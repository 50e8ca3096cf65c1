"""The bundled Spanish model."""

import csv
import io

import pytest
from samples import assert_well_formed, dumps, spans


@pytest.mark.parametrize(
    "text", ["El médico entregó la receta al paciente.", "el medico entrego la receta al paciente"]
)
def test_a_plain_sentence_with_or_without_accents(spanish, text):
    (sentence,) = spanish(text).sentences
    (frame,) = sentence.frames
    assert (frame.sense, sentence.words[frame.predicate].relation) == ("entregar.a3", "root")
    assert [(a.start, a.end, a.role, a.thematic) for a in frame.arguments] == [
        (0, 2, "arg0-agt", "agent"),
        (3, 5, "arg1-pat", "patient"),
        (5, 8, "arg2-ben", "recipient"),
    ]
    assert [(word.text, word.lemma) for word in sentence.words[5:7]] == [("a", "a"), ("l", "el")]


@pytest.mark.parametrize(
    ("text", "lemma"), [("¡No me lo digas!", "decir"), ("¿Dónde pusiste las llaves?", "poner"), ("Dáselo.", "dar")]
)
def test_forms_that_news_lacks_get_their_infinitive(spanish, text, lemma):
    assert [frame.lemma for frame in spanish(text).sentences[0].frames] == [lemma]


def test_an_unknown_verb_is_taken_for_a_transitive_one(spanish):
    assert spanish("El portavoz tuiteó la noticia.").sentences[0].frames[0].sense == "tuitear.a2"


def test_events(spanish):
    document = spanish("La empresa que compró el solar no pagó los impuestos.")
    rows = csv.DictReader(io.StringIO(dumps([document], "events")))
    assert [(row["agent"], row["patient"], row["negated"]) for row in rows] == [
        ("La empresa", "el solar", "false"),
        ("La empresa que compró el solar", "los impuestos", "true"),
    ]


def test_a_very_long_sentence_is_labelled_to_its_end(spanish):
    document = spanish("Ana escribió una carta, " * 100 + "y Luis leyó el libro.")
    assert_well_formed(document)
    assert len(spans(document)) > 95
    assert document.sentences[0].frames[-1].arguments[-1].text == "el libro"
