import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from samples import relative_clause

import rolecall
from rolecall.formats.registry import WRITERS

COMMAND = [sys.executable, "-m", "rolecall"]


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_pretty_is_the_default(run):
    assert run("label", "--text", "The clerk mailed the form on Friday.") == (
        0,
        "The clerk mailed the form on Friday.\n"
        "  mailed  mail.01\n"
        "  ├─ ARG0      agent    The clerk\n"
        "  ├─ ARG1      patient  the form\n"
        "  └─ ARGM-TMP  time     on Friday\n",
        "",
    )
    assert run("label", "--text", "") == (0, "", "")


def test_a_text_file_is_paragraphs_or_lines(run):
    Path("a.txt").write_bytes("\ufeffLi left\r\nearly.\r\n \r\n\r\nBo left.".encode())
    found = records(run("label", "a.txt", "-f", "jsonl")[1])
    assert [(r["file"], r["line"], r["text"]) for r in found] == [
        ("a.txt", 1, "Li left\nearly."),
        ("a.txt", 5, "Bo left."),
    ]
    assert [r["line"] for r in records(run("label", "a.txt", "--lines", "-f", "jsonl")[1])] == [1, 2, 5]


def test_a_folder_of_mixed_files(run):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.CSV").write_text("id;Text\n7;Li left.\n")
    Path("in/deep/b.jsonl.gz").write_bytes(gzip.compress(b'{"id": 8, "words": ["Bo", "left"]}\n'))
    Path("in/photo.png").write_bytes(b"\x89PNG")
    _, out, err = run("label", "in", "-f", "jsonl")
    assert [(r["id"], r["text"]) for r in records(out)] == [("7", "Li left."), (8, "Bo left")]
    assert "photo.png" in err


@pytest.mark.parametrize("stdin", ["Li left.\n", '{"text": "Li left."}\n'])
def test_stdin(stdin):
    done = subprocess.run(
        [*COMMAND, "label", "-", "-f", "jsonl"], input=stdin, capture_output=True, text=True, check=True
    )
    assert records(done.stdout)[0]["text"] == "Li left."


@pytest.mark.parametrize("format", WRITERS)
def test_every_format_is_filtered(run, format):
    def output(*options):
        return run("label", "-t", "Li has mailed the inspection of Bo's barn.", "-f", format, *options)[1]

    # One has no frames, and the other only those of verbs.
    if format not in ("ud", "allennlp"):
        assert len({output(), output("--kinds", "noun"), output("--min-score", "1")}) == 3
    assert output("--kinds", "verb,noun,adjective,auxiliary,other") == output() != ""


@pytest.mark.parametrize("format", ["conll2005", "conll2009"])
def test_a_corpus_is_labelled_on_its_own_words_and_can_be_scored(run, format):
    rolecall.write([relative_clause()], "gold.txt", format)
    assert run("label", "gold.txt", "--predicates", "given", "-f", format, "-o", "system.txt")[0] == 0
    assert json.loads(run("score", "gold.txt", "system.txt", "-f", format, "--json")[1])["f1"] > 70


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-t", "a", "--model", "xx"], "unknown model 'xx'"),
        (["missing.txt"], "missing.txt: no such file"),
        (["bad.jsonl"], "bad.jsonl:2: predicate 9 is not a word index"),
        (["latin.txt"], "latin.txt:1: this is not utf-8 text; name its encoding with --encoding"),
        (["latin.txt", "--encoding", "klingon"], "unknown --encoding"),
        (["fake.txt.gz"], "fake.txt.gz: Not a gzipped file"),
        (["bad.jsonl", "-o", "./bad.jsonl"], "is also an input"),
        ([".", "-o", "latin.txt", "--input-format", "text"], "is also an input"),
        (["-t", "a", "-o", "."], "is a folder"),
    ],
)
def test_an_error_is_one_line(run, arguments, message):
    Path("bad.jsonl").write_text('{"text": "Li left."}\n{"words": ["a"], "predicates": [9]}\n')
    Path("latin.txt").write_bytes(b"caf\xe9")
    Path("fake.txt.gz").write_text("plain")
    status, _, err = run("label", *arguments)
    (line,) = (line for line in err.splitlines() if not line.startswith("Skipping"))
    assert status == 1
    assert message in line


def test_work_before_a_broken_record_is_kept_but_not_under_the_final_name(run):
    Path("a.jsonl").write_text('{"text": "Li left."}\n{"text": \n')
    Path("out.jsonl").write_text("old")
    status, _, err = run("label", "a.jsonl", "-o", "out.jsonl")
    assert (status, Path("out.jsonl").read_text()) == (1, "old")
    assert "a.jsonl:2" in err
    assert "out.jsonl.partial" in err
    assert [r["text"] for r in records(Path("out.jsonl.partial").read_text())] == ["Li left."]


def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "a.txt").write_text("Li left.\n\n" * 2000)
    with subprocess.Popen(
        [*COMMAND, "label", tmp_path / "a.txt", "-f", "jsonl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
