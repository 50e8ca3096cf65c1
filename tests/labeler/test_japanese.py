"""The bundled Japanese model."""

import csv
import io

import pytest
from samples import assert_well_formed, dumps, spans


def test_a_plain_sentence(japanese):
    (sentence,) = japanese("店員が客に領収書を渡しました。").sentences
    (frame,) = sentence.frames
    assert (frame.lemma, sentence.words[frame.predicate].relation) == ("渡す", "root")
    assert [(a.text, a.case, a.thematic) for a in frame.arguments] == [
        ("店員が", "ガ", "agent"),
        ("客に", "ニ", "recipient"),
        ("領収書を", "ヲ", "patient"),
    ]


def test_a_passive_keeps_its_surface_case_and_suru_belongs_to_its_noun(japanese):
    (sentence,) = japanese("古い橋が撤去された。").sentences
    frame = sentence.frames[-1]
    assert [sentence.words[index].text for index in frame.words] == ["撤去", "さ"]
    assert [(a.text, a.case, a.thematic) for a in frame.arguments] == [("古い橋が", "ガ", "patient")]


def test_spaces_half_width_kana_and_full_width_digits_keep_their_offsets(japanese):
    document = japanese("弟が ﾊﾟｿｺﾝを ３，０００円で 売った。")
    assert_well_formed(document)
    assert [a.text for a in document.sentences[0].frames[0].arguments] == ["弟が", "ﾊﾟｿｺﾝを", "３，０００円で"]


@pytest.mark.parametrize(("text", "negated"), [("妹は魚を食べた。", "false"), ("妹は魚を食べませんでした。", "true")])
def test_events(japanese, text, negated):
    (row,) = csv.DictReader(io.StringIO(dumps([japanese(text)], "events")))
    assert (row["agent"], row["patient"], row["negated"]) == ("妹は", "魚を", negated)


def test_a_very_long_sentence_is_labelled_to_its_end(japanese):
    document = japanese("兄が手紙を書き、" * 100 + "妹が本を読んだ。")
    assert_well_formed(document)
    assert len(spans(document)) > 95
    assert document.sentences[0].frames[-1].arguments[-1].text == "本を"
