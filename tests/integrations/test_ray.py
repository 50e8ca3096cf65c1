"""On a real cluster of this one machine, which listens on loopback and reports to no one."""

import json
import os
import re
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest
from samples import cases, dumps, spans

from rolecall import Document, InputError
from rolecall.cli.cluster import cluster
from rolecall.formats.registry import read_inputs

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
TEXTS = [case["text"] for case in cases("sentences.jsonl") if case["lang"] == "en"]


def summary(documents):
    return [(document.source, document.text, document.meta, spans(document)) for document in documents]


def test_the_command_writes_what_a_single_process_does(run, tmp_path):
    (tmp_path / "a.csv").write_text("id;Text\n1;Bo won.\n2;\n3;Li left.\n")
    (tmp_path / "b.jsonl").write_text('{"words": ["Li", "left"], "predicates": [], "x": [1, "a"]}\n{"text": 5}\n')
    alone = run("label", "a.csv", "b.jsonl", "-f", "jsonl")
    command = [sys.executable, "-m", "rolecall", "label", "a.csv", "b.jsonl", "-f", "jsonl", "--ray", "local"]
    done = subprocess.run(command, capture_output=True, text=True)
    # Ray's core prints a line or two before it reads its log level.
    errors = re.sub(r"(?m)^\[.* I \d+ \d+\] \w+\.cc:.*\n", "", done.stderr)
    assert (done.returncode, done.stdout, errors) == alone
    assert (len(done.stdout.splitlines()), errors) == (4, "rolecall: b.jsonl:2: text must be a string, not 5\n")


class TestOnOneCluster:
    @pytest.fixture(scope="class")
    @staticmethod
    def ray():
        with cluster("local"):
            import ray

            yield ray

    def test_every_record_comes_out_once_though_a_worker_is_killed(self, ray, labeler, tmp_path):
        from rolecall.ray import label_files

        path = tmp_path / "a.jsonl"
        records = ({"id": n, "text": TEXTS[n % len(TEXTS)], "padding": "x" * 900} for n in range(600))
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        documents = label_files([path], actors=2)
        found = [next(documents)]
        alive = [actor for actor in ray._private.state.actors().values() if actor["State"] == "ALIVE"]
        victim = next(actor for actor in alive if "Labeler" in actor["ActorClassName"])
        os.kill(victim["Pid"], signal.SIGKILL)
        assert summary([*found, *documents]) == summary(labeler.pipe(read_inputs(path)))

    def test_a_dataset_gets_a_column_of_sentences(self, ray, labeler, tmp_path):
        from rolecall.ray import label_dataset

        rows = [{"id": n, "body": text} for n, text in enumerate(["", *TEXTS])]
        label_dataset(ray.data.from_items(rows), column="body", actors=1).write_parquet(str(tmp_path))
        found = sorted(pytest.importorskip("pyarrow.parquet").read_table(tmp_path).to_pylist(), key=lambda r: r["id"])
        documents = [Document.from_dict({"text": row["body"], "sentences": row["sentences"]}) for row in found]
        assert dumps(documents, "conllu") == dumps(labeler.pipe(["", *TEXTS]), "conllu")

    def test_stdin_is_refused(self, ray):
        from rolecall.ray import label_files

        with pytest.raises(InputError, match="stdin"):
            next(label_files(["-"]))
