import functools
import http.server
import json
import tarfile
import threading

import pytest
from samples import spans

import rolecall
from rolecall import InputError
from rolecall.corpora.ewt import RESOURCES, SPLITS, prepare
from rolecall.corpora.fetch import Resource, digest_of
from rolecall.corpora.supertags import supertags

SENTENCE = "1\t{}\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\tleave\tVERB\t_\t_\t0\troot\t_\t_\n\n"
SKELETON = "f 0 0 [WORD] NNP * - - (ARG0*)\nf 0 1 [WORD] VBD * leave leave.11 (V*)\n\n"
EXAMPLE = '<example><text>{} left</text><propbank><rel relloc="1">left</rel><arg type="ARG0" start="0" end="0">{}</arg></propbank></example>'  # noqa: E501
FRAME = (
    '<frameset><roleset id="leave.11"><alias pos="v">leave</alias><role n="0" f="PPT" descr="leaver"/>'
    + "".join(EXAMPLE.format(*names) for names in [("Bo", "Bo"), ("test", "test"), ("Cy", "Di")])
    + "</roleset></frameset>"
)


@pytest.fixture
def served(tmp_path):
    """A small made-up release on a local server."""
    root = tmp_path / "site"
    root.mkdir()
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    trees = "# newdoc id = email-a\n" + SENTENCE + "# newdoc id = email-b\n" + SENTENCE
    contents = {split: {RESOURCES[split].name: trees.format(split, "Jo").encode()} for split in SPLITS}
    contents["roles"] = {"google/ewt/email/00/a.xml.gold_skel": SKELETON.encode()}
    contents["frames"] = {"frames/leave.xml": FRAME.encode(), "frames/bad.xml": b"<"}
    resources = {}
    for key, files in contents.items():
        real = RESOURCES[key]
        for name, content in files.items():
            path = tmp_path / key / name if real.members else root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if real.members:
            with tarfile.open(root / real.name, "w:gz") as archive:
                archive.add(tmp_path / key, "top")
        resources[key] = Resource(
            real.name, f"http://127.0.0.1:{server.server_port}/{real.name}", digest_of(files), real.members
        )
    yield root, resources
    server.shutdown()
    server.server_close()


def test_download_join_and_report(served, tmp_path):
    root, resources = served
    data = tmp_path / "data"
    report = list(prepare(data, resources=resources))
    assert [spans(d) for d in rolecall.read(data / "ewt/dev.jsonl")] == [[(1, [1], [("ARG0", 0, 1)])]]
    assert [d.text for d in rolecall.read(data / "ewt/examples.jsonl")] == ["Bo left"]
    assert json.loads((data / "ewt/lexicon.json").read_text())["leave.11"]["thematic"] == {"ARG0": "agent"}
    for reason in ("PropBank does not have", "not well-formed", "do not fit their text", "dev or test"):
        assert any("left out: 1 " in line and reason in line for line in report)
    assert list(prepare(tmp_path / "other", root, resources))[:-1] == report[:-1]
    for file in root.iterdir():
        file.unlink()
    assert list(prepare(data, resources=resources)) == report


def test_a_changed_or_missing_download_is_refused_and_not_kept(served, tmp_path):
    root, resources = served
    (root / resources["train"].name).write_text("changed")
    with pytest.raises(InputError, match="not the pinned version"):
        list(prepare(tmp_path / "data", resources=resources))
    (root / resources["train"].name).unlink()
    with pytest.raises(InputError, match=r"cannot download .*404.*--from"):
        list(prepare(tmp_path / "data", resources=resources))
    assert list((tmp_path / "data/downloads").iterdir()) == []


def test_the_real_corpus(ewt):
    sentences = [document.sentences[0] for document in rolecall.read(ewt / "test.jsonl")]
    frames = [frame for sentence in sentences for frame in sentence.frames]
    assert (len(sentences), len(frames), sum(len(frame.arguments) for frame in frames)) == (2058, 4795, 9321)
    assert supertags(sentences[0].words)[:3] == ["ROOT+R", "mark/R", "nsubj/R"]
