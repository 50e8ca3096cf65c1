import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rolecall
from rolecall.scoring.segmentation import score_segmentation
from rolecall.text.segment import sentences

pytest.importorskip("fugashi")


def cut(text):
    return " | ".join(" ".join(word.text for word in words) for words in sentences(text, "ja"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("猫が鳴いた。犬も来た！", "猫 が 鳴い た 。 | 犬 も 来 た ！"),
        ("ﾃﾞｰﾀを１，２００件と3.5割", "ﾃﾞｰﾀ を １，２００ 件 と 3.5 割"),
        ("か\u3099っこうへ　Los Angeles から", "か\u3099っこう へ Los Angeles から"),
        ("「来た。見た。」と言った。", "「 来 た 。 見 た 。 」 と 言っ た 。"),
        ("「来た。」「見た？」彼は笑った。", "「 来 た 。 」 | 「 見 た ？ 」 | 彼 は 笑っ た 。"),
        ("「閉じない。次だ。", "「 閉じ ない 。 | 次 だ 。"),
        ("本当？と聞いた", "本当 ？ と 聞い た"),
        ("題名\n\n本を\n読む\n・箇条", "題名 | 本 を 読む | ・ 箇条"),
    ],
)
def test_japanese(text, expected):
    assert cut(text) == expected


@given(st.text() | st.text("猫がｶﾞﾟ。「」？ １,.a\n\u3099Ð😀\u3000"))
def test_words_are_the_text_in_order(text):
    words = [word for found in sentences(text, "ja") for word in found]
    assert all(text[word.start_char : word.end_char] == word.text != "" for word in words)
    assert [w.text for w in words] == [w.text for w in sorted(words, key=lambda word: word.start_char)]
    assert "".join(word.text for word in words) == "".join(w.text for found in sentences(text, "und") for w in found)


def test_the_treebank_is_cut_as_its_makers_cut_it(corpora):
    assert score_segmentation(rolecall.read(corpora / "ja/ud-gsd/ja_gsd-ud-dev.conllu.xz"), "ja")["words"].f1 > 98


def test_without_the_extra_the_error_says_what_to_install():
    code = "import sys; sys.modules['fugashi'] = None; from rolecall.cli.main import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, "label", "-m", "ja", "-t", "猫"], capture_output=True, text=True)
    assert (
        done.stderr
        == "rolecall: Japanese needs fugashi: install rolecall with its `ja` extra, as in pip install '.[ja]'\n"
    )
