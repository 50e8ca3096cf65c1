"""Limits, and jobs that are cut short."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import onnxruntime
import pytest

from rolecall import InputError
from rolecall.formats.files import read_lines
from rolecall.limits import MAX_RECORD, MAX_WORD, n_cores

COMMAND = [sys.executable, "-m", "rolecall"]


def test_a_record_or_a_word_past_its_limit_is_refused(labeler, run):
    with pytest.raises(InputError, match="text has 10,000,001 characters, and the limit is 10,000,000"):
        labeler("a" * (MAX_RECORD + 1))
    with pytest.raises(InputError, match="the word at character 3 has 1,000,001 characters"):
        labeler("Li " + "7" * (MAX_WORD + 1))
    with pytest.raises(InputError, match="the words are over the limit"):
        labeler(words=["a" * MAX_WORD] * 11)
    Path("a.txt").write_text("Li left.\n\n" + ("word " * 2000 + "\n") * 1001)
    status, out, err = run("label", "a.txt")
    assert (status, "left" in out) == (1, True)
    assert err.startswith("rolecall: a.txt:3: this paragraph is over the limit")


def test_a_line_past_its_limit_is_not_read_whole(tmp_path):
    (tmp_path / "a.txt").write_text("short\n" + "a" * 50)
    with pytest.raises(InputError, match=r"a\.txt:2: this line is over the limit of 10"):
        list(read_lines(tmp_path / "a.txt", limit=10))


@pytest.mark.parametrize(
    ("files", "is_limited"),
    [
        ({"cpu.max": "50000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, files, is_limited):
    unlimited = n_cores(tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert n_cores(tmp_path) == (1 if is_limited else unlimited)


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="has a GPU provider")
def test_cuda_without_its_provider_says_what_to_install(run):
    assert "install onnxruntime-gpu" in run("label", "-t", "Li left.", "--device", "cuda")[2]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_job_that_was_stopped_resumes_to_the_same_file(run, stop):
    # Long enough for the first results to fill the output's buffer, which from Python 3.14 is 128 kB.
    lines = [json.dumps({"id": n, "text": f"Bo sent {n} forms.", "note": "x" * 2000}) + "\n" for n in range(300)]
    label, partial = ["label", "-o", "out.jsonl", "--resume"], Path("out.jsonl.partial")
    # A shell's background job ignores Ctrl-C, and so would its children.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*COMMAND, *label], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        signal.signal(signal.SIGINT, before)
        # The input stays open, so the job cannot end by itself.
        process.stdin.writelines(lines * 2)
        process.stdin.flush()
        while process.poll() is None and not (partial.exists() and partial.stat().st_size):
            time.sleep(0.05)
        process.send_signal(stop)
        process.wait()
    assert not Path("out.jsonl").exists()
    with partial.open("a") as file:
        file.write('{"id": ')
    Path("other.jsonl").write_text("".join(lines[1:]))
    assert "partial:1: is not the output of this input" in run(*label, "other.jsonl")[2]
    Path("in.jsonl").write_text("".join(lines * 2))
    assert run(*label, "in.jsonl")[2].startswith("Resuming after")
    resumed = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [(record["id"], len(record["sentences"])) for record in resumed] == [(n, 1) for n in range(300)] * 2
    assert "needs an --output file of JSONL" in run("label", "in.jsonl", "-o", "out.csv", "--resume")[2]


def test_a_disk_that_fills_up_leaves_the_old_output_whole(run):
    resource = pytest.importorskip("resource")
    Path("out.jsonl").write_text("old")
    done = subprocess.run(
        [*COMMAND, "label", "-t", "Li left. " * 200, "-o", "out.jsonl"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (done.returncode, done.stderr.count("\n"), Path("out.jsonl").read_text()) == (1, 1, "old")


def test_help_imports_no_heavy_library():
    code = "import sys, rolecall.cli.main; assert not {'numpy', 'onnxruntime', 'regex', 'rich'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
