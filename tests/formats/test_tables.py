import csv
import io

import pytest
from samples import build, dumps, relative_clause

from rolecall.formats import pretty
from rolecall.formats.kinds import filtered


def table(documents, format):
    return list(csv.DictReader(io.StringIO(dumps(documents, format))))


def events(document):
    return [(row["agent"], row["predicate"], row["patient"], row["negated"]) for row in table([document], "events")]


def test_a_row_per_argument_with_the_records_own_keys():
    first, second = relative_clause(), relative_clause()
    first.meta, second.meta = {"id": 1, "role": "x"}, {"id": 2, "late": True}
    rows = table([first, second], "csv")
    assert len(rows) == 10
    assert [rows[4][key] for key in ("predicate", "role", "text", "start_char", "id", "input_role")] == [
        "turn down",
        "ARG1",
        "the offer",
        "30",
        "1",
        "x",
    ]
    assert rows[5]["extra"] == '{"late": true}'


@pytest.mark.parametrize("format", ["csv", "events"])
@pytest.mark.parametrize("word", ["=SUM(A1)", "+cmd", "-x", "@bo"])
def test_no_cell_is_a_formula(format, word):
    document = build(f"{word} left", ([1], "leave.01", ("ARG0", 0, 1)))
    document.meta = {word: f" {word}", "n": "-5"}
    (row,) = table([document], format)
    assert row["text" if format == "csv" else "agent"] == "'" + word
    assert (row["'" + word], row["n"]) == (f"' {word}", "-5")


def test_events_leave_out_auxiliaries_and_relative_pronouns():
    assert events(relative_clause()) == [
        ("The man", "left", "", "false"),
        ("The man who left", "turn down", "the offer", "true"),
    ]


@pytest.mark.parametrize("role", ["ARG0", "R-ARG0"])
def test_a_lone_relative_pronoun_gives_way_to_its_noun(role):
    document = relative_clause()
    sentence = document.sentences[0]
    sentence.frames[0].arguments = [sentence.argument(document.text, role, 2, 3)]
    assert events(document)[0] == ("The man", "left", "", "false")


def test_filters():
    document = relative_clause()
    document.sentences[0].frames[0].score = 0.4
    document.sentences[0].frames[2].arguments[0].score = 0.4
    (kept,) = filtered([document], min_score=0.5, kinds=["verb"])
    assert [[a.role for a in frame.arguments] for frame in kept.sentences[0].frames] == [["ARGM-NEG", "ARG1"]]


def test_pretty_has_colour_only_on_request_and_never_the_texts_own_escapes():
    document = build("\x1b[2JLi left", ([1], "leave.01", ("ARG0", 0, 1)))
    assert "\x1b" not in dumps([document], "pretty")
    coloured = "".join(pretty.write([document], colour=True))
    assert "\x1b[32mARG0" in coloured
    assert "\x1b[2J" not in coloured
