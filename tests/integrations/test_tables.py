"""Rows for data frames, and labelers in other threads and processes."""

import csv
import datetime
import io
import json
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from samples import cases, dumps, relative_clause, spans

import rolecall
from rolecall import ModelError
from rolecall.labeler.folder import BUNDLED

TEXTS = [case["text"] for case in cases("sentences.jsonl") if case["lang"] == "en"]


def test_records_are_the_rows_of_the_csv(labeler):
    document = labeler({"text": "Bo won. Li mailed the form.", "id": 7, "role": "mine"})
    document.source = "a.jsonl:1"
    rows = [{key: str(value) for key, value in record.items()} | {"extra": ""} for record in document.to_records()]
    assert rows == list(csv.DictReader(io.StringIO(dumps([document], "csv"))))
    assert [(row["sentence"], row["text"], row["input_role"]) for row in rows][-1] == ("1", "the form", "mine")


def test_cases_get_a_column_though_the_first_record_has_no_argument():
    document = relative_clause()
    document.sentences[0].frames[0].arguments[0].case = "ガ"
    document.meta = {"case": "mine"}
    blank = rolecall.Document("", meta={"case": "none"})
    row = next(csv.DictReader(io.StringIO(dumps([blank, document], "csv"))))
    assert (row["case"], row["input_case"], row["extra"]) == ("ガ", "mine", "")


def test_threads_share_a_labeler(labeler):
    with ThreadPoolExecutor(6) as pool:
        assert list(map(spans, pool.map(labeler, TEXTS * 2))) == list(map(spans, labeler.pipe(TEXTS))) * 2


def test_a_labeler_goes_to_another_process_by_its_name(labeler):
    assert len(pickle.dumps(labeler)) < 1000
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(map(spans, pool.map(labeler, TEXTS[:3]))) == list(map(spans, labeler.pipe(TEXTS[:3])))


def test_a_pickle_does_not_open_a_model_that_has_changed(tmp_path):
    folder = shutil.copytree(BUNDLED / "en", tmp_path / "mine")
    stored = pickle.dumps(rolecall.load(folder))
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    manifest["files"]["more.onnx"] = "0"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="not the model that this labeler was pickled with"):
        pickle.loads(stored)


def test_parquet_is_read_like_a_spreadsheet(run):
    parquet, pyarrow = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow")
    columns = {"Body": ["Bo won.", None], "day": [datetime.date(2024, 5, 1), None], "x": [1.5, float("nan")]}
    parquet.write_table(pyarrow.table(columns), "a.parquet")
    first, second = map(json.loads, run("label", "a.parquet", "--column", "body", "-f", "jsonl")[1].splitlines())
    assert (first["day"], first["sentences"][0]["frames"][0]["lemma"]) == ("2024-05-01", "win")
    assert second == {"day": None, "x": None, "text": "", "sentences": []}
    assert "no column is named 'text'; choose one of Body, day, x" in run("label", "a.parquet")[2]
    shutil.copy(__file__, "b.parquet")
    assert "b.parquet: cannot be read as Parquet" in run("label", "b.parquet")[2]
