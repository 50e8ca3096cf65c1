import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolecall import InputError
from rolecall.formats.registry import read_inputs

CLEAN = [{"id": "1", "text": "Li left, then Bo; fine."}, {"id": "2", "text": 'She said "go"\ntwice.'}]
BODY = '1,"Li left, then Bo; fine."\n2,"She said ""go""\ntwice."\n'


@pytest.fixture
def rows(tmp_path):
    def rows(text, name="a.csv", written="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(written))
        return [record.fields for record in read_inputs(tmp_path / name, **options)]

    return rows


@pytest.mark.parametrize(
    "text",
    [
        "id,text\n" + BODY,
        "\ufeffid,TEXT\r\n" + BODY.replace("\n", "\r\n").rstrip(),
        "Survey of text, 2024\n\nid , Text\n,\n\n" + BODY + ",\n",
        "Text\nid,text,,\n" + BODY,
        "sep=;\nid;text\n" + BODY.replace(',"', ';"'),
        "id\tsentence\n" + BODY.replace(',"', '\t"'),
        "id, text\n" + BODY.replace(',"', ', "'),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(rows, text):
    assert rows(text) == CLEAN


@given(
    st.lists(st.tuples(st.text('ab ,;"\n', min_size=1).map("x{}".format), st.sampled_from(["", "k,", "7"]))),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, table, separator):
    file, path = io.StringIO(), tmp_path_factory.getbasetemp() / "property.csv"
    csv.writer(file, delimiter=separator).writerows([("text", "key"), *table])
    path.write_text(file.getvalue(), newline="")
    assert [(record.fields["text"], record.fields["key"]) for record in read_inputs(path)] == table


def test_in_one_column_a_comma_is_text(rows):
    assert rows('text\nLi left, then Bo.\n"Go," he said.\n') == [
        {"text": "Li left, then Bo."},
        {"text": '"Go," he said.'},
    ]


def test_tsv_may_be_unquoted(rows):
    assert rows('id\ttext\n1\t"Go," he said.\n', "a.tsv") == [{"id": "1", "text": '"Go," he said.'}]


def test_no_column_is_lost_to_a_clash_of_names(rows):
    assert rows("text,Blurb,words,n,n,\na,b,c,d,e,f\n", column="blurb") == [
        {"input_text": "a", "text": "b", "input_words": "c", "n": "d", "n_5": "e", "column_6": "f"}
    ]


def test_another_encoding_must_be_named(rows):
    assert rows("text\ncafé\n", written="utf-16", encoding="utf-16") == [{"text": "café"}]
    for written, line in [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)]:
        with pytest.raises(InputError, match=f"a.csv:{line}: .*--encoding"):
            rows("text\ncafé\n", written=written)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,blurb\n1,Li left\n", "--column .*'id', 'blurb'"),
        ("kind,blurb\ntext,Li left\n", "--column .*'kind', 'blurb'"),
        ("body,comment\na,b\n", "'body' and 'comment' could each be the text"),
        ("id,text\n1,Li left, then Bo\n", "a.csv:2: 3 cells, but the header has 2"),
        ("id,text\n1,ok\n2\n", "a.csv:3: the row ends before its 'text' cell"),
        ('id,text\n1,"Li left\n2,Bo left\n', "a.csv:2: a quote in this row is not closed"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(rows, text, message):
    with pytest.raises(InputError, match=message):
        rows(text)
