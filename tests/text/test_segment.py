import pytest
from hypothesis import given
from hypothesis import strategies as st

import rolecall
from rolecall.scoring.segmentation import score_segmentation
from rolecall.text.segment import sentences


def cut(text, language="en"):
    return " | ".join(" ".join(word.text for word in words) for words in sentences(text, language))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't go, and Bo’s dog won’t.", "I ca n't go , and Bo ’s dog wo n’t ."),
        ("DON'T dont cannot gonna", "DO N'T do nt can not gon na"),
        ("a well-known e-mail co-op", "a well - known e-mail co-op"),
        ("$3,000.50 (12%) at 5:30pm on 1/2/2024", "$ 3,000.50 ( 12 % ) at 5:30 pm on 1/2/2024"),
        ("See https://a.org/x?y=1, or bo@b.co.", "See https://a.org/x?y=1 , or bo@b.co ."),
        ("O'Neil's AT&T shares!!! :)", "O'Neil 's AT&T shares !!! :)"),
        ("Cafe\u0301\u00a0👩‍🔧 ok", "Cafe\u0301 👩‍🔧 ok"),
        ("Dr. J. Li met the U.S. Navy. it went well", "Dr. J. Li met the U.S. Navy . | it went well"),
        ("She left the U.S. He stayed.", "She left the U.S. | He stayed ."),
        ('"Stop!" he said. "Why?" Bo left.', '" Stop ! " he said . | " Why ? " | Bo left .'),
        ("See No. 5. I said no. So do I. Bo won.", "See No. 5 . | I said no . | So do I . | Bo won ."),
        ("He sealed the\nWarehouse\r\ntoday", "He sealed the Warehouse today"),
        ("Title\n \nText\r\n\r\nMore", "Title | Text | More"),
        ("Do this:\n- wash\n- dry", "Do this : | - wash | - dry"),
        ("It was late\n- too late.", "It was late - too late ."),
        (" \n\u200b", ""),
    ],
)
def test_english(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fue al cine del barrio.¿Vienes? ¡Sí!", "Fue a l cine de l barrio . | ¿ Vienes ? | ¡ Sí !"),
        ("Quiere dárselo, viéndola. Dime y cómpralo", "Quiere dár se lo , viéndo la . | Di me y cómpra lo"),
        ("Dáselo, tráemelo y créeme", "Dá se lo , tráe me lo y crée me"),
        ("la muerte, parte, Carlos, rápidamente", "la muerte , parte , Carlos , rápidamente"),
        ("El Sr. Gil pagó 3.500,25 en EE.UU. Pero no", "El Sr. Gil pagó 3.500,25 en EE.UU. | Pero no"),
        ("da\u0301rselo", "da\u0301r se lo"),
    ],
)
def test_spanish(text, expected):
    assert cut(text, "es") == expected


def test_other_languages_get_no_english_rules():
    assert cut("Geht's gut? E-Mail für 3,50.", "de") == "Geht's gut ? | E-Mail für 3,50 ."


@given(st.text() | st.text("aI.'’n t-\n@:1/!\"w"), st.sampled_from(["en", "es", "und"]))
def test_words_are_the_text_in_order(text, language):
    end = 0
    for words in sentences(text, language):
        assert words
        for word in words:
            assert text[word.start_char : word.end_char] == word.text != ""
            assert word.start_char >= end
            assert not any(c.isprintable() and not c.isspace() for c in text[end : word.start_char])
            end = word.end_char
    assert not any(c.isprintable() and not c.isspace() for c in text[end:])


def test_the_treebank_is_cut_as_its_makers_cut_it(corpora):
    counts = score_segmentation(rolecall.read(corpora / "en/en_ewt-ud-dev.conllu.xz"), "en")
    assert counts["words"].f1 > 99
    assert counts["sentences"].f1 > 86
