"""On made-up entries and sentences, in the corpora's own formats."""

import io
import random
import re
from collections import Counter

import pytest
from samples import loads

import rolecall
from rolecall import Document, InputError
from rolecall.corpora.ja import thesaurus, wac
from rolecall.corpora.ja.conjugation import forms_of
from rolecall.corpora.ja.deep_roles import RoleDeriver, Use
from rolecall.corpora.ja.knp import read_knp
from rolecall.corpora.ja.long_units import Chunker
from rolecall.corpora.ja.splits import Group, sizes_of, split
from rolecall.corpora.ja.variations import variations
from rolecall.corpora.leaks import HeldOut
from rolecall.scoring.counts import Counts
from rolecall.scoring.phrases import score_phrases

openpyxl = pytest.importorskip("openpyxl")
pytest.importorskip("fugashi")

ROWS = [
    ("送る", "オクル", "動作主 が 店員が", "対象 を 箱を", "着点（人） に 客に"),
    ("おくる", "オクル", "動作主？ が ", "対象 を 荷物を"),
    ("作る", "ツクル", "動作主 が 職人が", "対象（生成物） を 椅子を", "手段 で 鋸で"),
    ("招待する", "ショウタイスル", "動作主 が 社長が", "対象（人） を 客を"),
    ("走る", "ハシル", "動作主 が 子供が", "場所 で 公園で"),
    ("痛い", "イタイ", "経験者 は 彼は", "対象（身体部分） が 頭が"),
]


def entries_of(rows):
    book = openpyxl.Workbook()
    book.active.append(["header"] * 54)
    for lemma, reading, *slots in [*rows, ("壊す", "コワス", "対象 を 窓を")]:
        row = [None] * 54
        row[2:4], row[40:42] = (lemma, reading), ("変化", lemma)
        for column, slot in zip(range(4, 39, 7), slots, strict=False):
            row[column], row[column + 2], row[column + 3] = slot.split(" ")
        row[39], row[48] = "".join(slot.split(" ")[2] for slot in slots) + lemma, "×" if lemma == "壊す" else None
        book.active.append(row)
    book.save(file := io.BytesIO())
    found = thesaurus.read_entries(file.getvalue(), left_out := Counter())
    assert left_out == {"rows that the makers marked as wrong": 1}
    return found


@pytest.fixture(scope="module")
def entries():
    return entries_of(ROWS)


def frames(document):
    (sentence,) = document.sentences
    return {f.lemma: " ".join(f"{a.text}/{a.case}/{a.role}" for a in f.arguments) for f in sentence.frames}


def test_an_entry_is_a_labelled_example(entries):
    assert frames(entries[3].example) == {"招待": "社長が/ガ/動作主 客を/ヲ/対象（人）"}
    assert frames(entries[5].example) == {"痛い": "彼は/ガ２/経験者 頭が/ガ/対象（身体部分）"}
    assert thesaurus.lexicon_of(entries)["変化-招待する"].aliases == ["招待"]


def test_spellings_of_one_reading_stay_together(entries):
    assert [entry.lemma for entry in next(iter(thesaurus.by_reading(entries).values()))] == ["送る", "おくる"]


@pytest.mark.parametrize(
    ("lemma", "conjugation", "expected"),
    [
        ("泳ぐ", "五段-ガ行", "泳いだ 泳ぎ 泳がれる"),
        ("行く", "五段-カ行", "行った 行き 行かれる"),
        ("見る", "上一段-マ行", "見た 見 見られる"),
        ("招待する", "サ行変格", "招待した 招待し 招待される"),
        ("静かだ", "助動詞-ダ", "静かだった 静か"),
    ],
)
def test_conjugation(lemma, conjugation, expected):
    forms = forms_of(lemma, conjugation)
    assert [forms[name] for name in ("past", "polite", "passive") if name in forms] == expected.split()


def test_variations_keep_roles_as_the_cases_change(entries):
    documents = list(variations(entries, 400))
    assert documents == list(variations(entries, 400))
    seen = set()
    for document in documents:
        (sentence,) = document.sentences
        for frame in sentence.frames:
            taken = [*frame.words, *(i for a in frame.arguments for i in range(a.start, a.end))]
            assert len(taken) == len(set(taken))
            seen |= {(a.role, a.case, a.start > frame.predicate) for a in frame.arguments if frame.lemma == "招待"}
    assert {
        ("対象（人）", "ガ", False),
        ("動作主", "ニ", False),
        ("対象（人）", "ヲ", True),
        ("時間", "時間", False),
    } <= seen
    assert not {("動作主", "ヲ", False), ("動作主", "ヲ", True)} & seen


def test_variations_add_adjectives_causes_and_whole_times_and_never_make_one_argument_of_a_pair():
    rows = [
        ("古い", "フルイ", "対象 が 椅子が"),
        ("壊れる", "コワレル", "対象 が 椅子が"),
        ("帰る", "カエル", "動作主 が 子供が", "着点 に・へ 家に"),
        ("話す", "ハナス", "動作主 が 先生と学生が"),
    ]
    found = [item for document in variations(entries_of(rows), 2000) for item in frames(document).items()]
    assert ("古い", "椅子/ガ/対象") in found
    text = " ".join(f"{lemma}: {arguments}" for lemma, arguments in found)
    assert all(part in text for part in ["古い椅子が/ガ/対象", "家へ/ヘ/着点", "で/デ/原因"])
    assert re.search(r" 毎[朝晩日]\w+時に/時間/時間", text)
    assert "先生と学生" not in text


def test_variations_make_a_person_the_subject_of_a_passive_that_another_clause_shares():
    rows = [
        ("渡す", "ワタス", "動作主 が 先生が", "対象 を 鍵を", "着点（人） に 学生に"),
        ("帰る", "カエル", "動作主 が 子供が"),
    ]
    shared = set()
    for document in variations(entries_of(rows), 400):
        found = document.sentences[0].frames
        subjects = [(frame.lemma, a) for frame in found for a in frame.arguments if a.case == "ガ"]
        if len(subjects) == 2 and subjects[0][1].start == subjects[1][1].start:
            shared.add(tuple((lemma, a.role) for lemma, a in subjects))
    assert (("渡す", "着点（人）"), ("帰る", "動作主")) in shared
    assert (("渡す", "動作主"), ("帰る", "動作主")) in shared


@pytest.mark.parametrize(
    ("voice", "cases", "case", "phrase", "role"),
    [
        ("active", "ガヲニ", "ニ", "母に", "着点（人）"),
        ("passive", "ガ", "ガ", "箱が", "対象"),
        ("passive", "ガニ", "ニ", "母に", "動作主"),
        ("causative", "ガヲニ", "ニ", "母に", "被使役者"),
        ("causative", "ガヲニ", "ガ", "父が", "使役者"),
        ("active", "ガデ", "デ", "駅で", "場所"),
    ],
)
def test_a_role_follows_from_the_active_case(entries, voice, cases, case, phrase, role):
    assert RoleDeriver(entries).role(Use("送る", False, voice, set(cases)), case, phrase) == role


def knp(*phrases):
    """Each is its head and link, its relations as `ガ:0`, and its morphemes as `text/lemma/pos/subpos`."""
    lines = ["# S-ID:a-1"]
    for link, relations, *tokens in phrases:
        pairs = (relation.split(":") for relation in relations.split())
        lines += [
            f"* {link}",
            f"+ {link} " + "".join(f'<rel type="{c}" target="x" sid="a-1" id="{i}"/>' for c, i in pairs),
        ]
        lines += ("{} _ {} {} 0 {} 0 * 0 * 0".format(*token.split("/")) for token in tokens)
    (found,) = read_knp("\n".join([*lines, "EOS", "# S-ID:a-2 括弧始:（", "* -1D", "EOS", ""]))
    return found


def noun(text, *particles):
    return f"{text}/{text}/名詞/普通名詞", *(
        f"{p}/{p}/{'特殊/読点' if p == '、' else '助詞/格助詞'}" for p in particles
    )


@pytest.fixture(scope="module")
def article(entries):
    phrases = knp(
        ("1P", "", *noun("父", "と")),
        ("6D", "", *noun("母", "は", "、")),
        ("3D", "", *noun("職人", "に")),
        ("4D", "", "よって/よる/動詞/*"),
        ("5D", "ニヨッテ:2 ガ:5", "作ら/作る/動詞/*", "れた/れる/接尾辞/動詞性接尾辞"),
        ("6D", "", *noun("椅子", "を")),
        ("-1D", "ガ:0 ガ:1 ヲ:5", "送った/送る/動詞/*", "。/。/特殊/句点"),
    )
    return wac.labelled(phrases, RoleDeriver(entries), Counter())


def test_spans_are_read_off_the_tree(article):
    assert frames(article) == {
        "作る": "職人によって/ニヨッテ/動作主 椅子/ガ/対象（生成物）",
        "送る": "父と/ガ/動作主 母は/ガ/動作主 職人によって作られた椅子を/ヲ/対象",
    }
    words = article.sentences[0].words
    arcs = {words[word].text: words[head].text for word, head in article.sentences[0].meta["arcs"]}
    assert arcs == {"父": "母", "母": "送っ", "職人": "作ら", "作ら": "椅子", "椅子": "送っ"}


def test_cases_are_scored_by_head_phrase(article):
    assert score_phrases([(article, article)]) == Counts(4, 4, 4)
    system = Document.from_dict(article.to_dict())
    first, second, third = system.sentences[0].frames[1].arguments
    first.case, second.head, third.start = "ヲ", 0, third.head
    assert score_phrases([(article, system)]) == Counts(3, 4, 4)


def test_a_sentence_keeps_its_side_of_the_treebank():
    instances = [Document.from_words([f"w{number}"]) for number in range(200)]
    treebank = {"train": HeldOut(instances[:50]), "dev": HeldOut(instances[50:55]), "test": HeldOut(instances[55:70])}
    groups = [Group(instances[start : start + 2]) for start in range(0, 200, 2)]
    random.Random(0).shuffle(groups)
    sides = split(groups, sizes_of(100, (65, 5, 30)), treebank)
    assert [len(found) for found in sides.values()] == [65, 5, 30]
    for side, found in sides.items():
        assert not any(d.sentences[0] in known for d in found for name, known in treebank.items() if name != side)
    assert sizes_of(5069, (80, 10, 10)) == {"train": 4055, "dev": 507, "test": 507}


def test_long_units_are_learned_from_the_treebank(corpora, article):
    dev, test = (list(rolecall.read(corpora / f"ja/ud-gsd/ja_gsd-ud-{name}.conllu.xz")) for name in ("dev", "test"))
    chunker = Chunker(dev)
    assert chunker.score(test[:200]).f1 > 92
    (sentence,) = chunker.instance(article, article.sentences[0].frames[0]).sentences
    assert [word.text for word in sentence.words[5:7]] == ["職人", "によって"]
    assert [(a.start, a.end, a.role) for a in sentence.frames[0].arguments] == [
        (5, 7, "動作主"),
        (10, 11, "対象（生成物）"),
    ]


BCCWJ = "header\nA-1\n1\t彼\t彼\t\t\t動作主(?)\n2\tが\tが\t\t\t動作主\n3\t来\t来る\t\t\t変化-移動\n4\tた\nEOS\n"


def test_bccwj_pt():
    (document,) = loads(BCCWJ.replace("\n", "\r\n\r\n"), "bccwj-pt")
    (frame,) = document.sentences[0].frames
    assert (document.text, frame.sense, frames(document)) == ("彼が来た", "変化-移動", {"来る": "彼が/None/動作主"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BCCWJ.removesuffix("EOS\n"), "sample:2: this instance has no EOS"),
        (BCCWJ.replace("EOS", "A-2"), "sample:7: a word needs its form"),
        (BCCWJ.removeprefix("header\n"), "sample:2: an instance must start with its id"),
        (BCCWJ.replace("4\tた", "4\tた\t\t\t\tX-Y"), "sample:6: an instance has one predicate"),
    ],
)
def test_a_broken_bccwj_pt_file_is_named(text, message):
    with pytest.raises(InputError, match=message):
        loads(text, "bccwj-pt")


def test_a_licence_holders_copy_is_split(run, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    body = BCCWJ.removeprefix("header\n")
    (folder / "pt.txt").write_text("header\n" + "".join(body.replace("彼", f"彼{n}") for n in range(20)), "utf-8")
    for side, number in [("train", 1), ("dev", 2), ("test", 3)]:
        rolecall.write([Document.from_words([f"彼{number}", "が来た"])], folder / f"ja-{side}.conllu", "ud")
    status, out, _ = run("data", "bccwj-pt", "--from", folder, "--output", "out")
    assert (status, "morpheme, train: 16 sentences" in out) == (0, True)
    assert "彼3が来た" in [document.text for document in rolecall.read("out/nakamura2021/spans/test.jsonl")]
