"""Labelling on a Ray cluster, with one model in each actor. Ray runs a lost batch again, so none is lost or doubled."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rolecall.document import Document
from rolecall.errors import InputError, RolecallError, needs_extra
from rolecall.formats.files import STDIN, Record, Source
from rolecall.formats.parquet import text_column, with_text
from rolecall.formats.registry import read_inputs
from rolecall.labeler.folder import ModelFolder
from rolecall.labeler.labeler import Labeler

with needs_extra("ray", "labelling on a cluster"):
    import pyarrow as pa
    import ray
    import ray.data

#: About a second or two of work for one actor.
_PACKET_LETTERS = 20_000
_BATCH_ROWS = 256


def _struct(**kinds: Any) -> Any:
    return pa.list_(pa.struct(kinds))


_TEXT, _INDEX = pa.string(), pa.int64()
_PLACE = {"text": _TEXT, "start_char": _INDEX, "end_char": _INDEX}
_WORDS = _struct(**_PLACE, lemma=_TEXT, upos=_TEXT, head=_INDEX, relation=_TEXT, supertag=_TEXT)
_ARGUMENTS = _struct(
    role=_TEXT, thematic=_TEXT, case=_TEXT, start=_INDEX, end=_INDEX, head=_INDEX, **_PLACE, score=pa.float64()
)
#: Stated, since a batch without a single frame would otherwise get another type than the rest.
SENTENCES = _struct(
    words=_WORDS,
    frames=_struct(
        predicate=_INDEX, words=pa.list_(_INDEX), lemma=_TEXT, sense=_TEXT, score=pa.float64(), arguments=_ARGUMENTS
    ),
)


def label_dataset(
    dataset: ray.data.Dataset, model: Source = "en", *, column: str | None = None, actors: int | None = None
) -> ray.data.Dataset:
    """The dataset with a column `sentences`, as in JSONL. By default there is an actor for each CPU of the cluster."""
    return _on_actors(dataset, _TableLabeler, model, actors, _BATCH_ROWS, column=column)


def label_files(
    files: Sequence[Source],
    model: Source = "en",
    *,
    actors: int | None = None,
    keep_predicates: bool = False,
    **reading: Any,
) -> Iterator[Document]:
    """What `rolecall label` makes of the files, in order. `reading` may have `format`, `column` and `encoding`."""
    if STDIN in files:
        raise InputError("a cluster reads files, and cannot read stdin")
    # The workers have another working folder, and records must name their file as the user did.
    names: Any = ray.data.from_items([{"file": os.fspath(file)} for file in files], override_num_blocks=len(files))
    context = names.context
    context.execution_options.preserve_order = True
    context.target_max_block_size = context.target_min_block_size = _PACKET_LETTERS // 2
    context.enable_progress_bars = False
    packets = names.map_batches(_packets, batch_size=None, fn_args=(str(Path.cwd()), reading), num_cpus=0.25)
    for row in _on_actors(packets, _PacketLabeler, model, actors, None, keep_predicates=keep_predicates).iter_rows():
        for source, fields in json.loads(row["packet"]):
            (document := Document.from_dict(fields)).source = source
            yield document
        if row["error"]:
            raise InputError(row["error"])


def _on_actors(
    dataset: ray.data.Dataset, actor: type, model: Source, actors: int | None, batch_size: int | None, **options: Any
) -> ray.data.Dataset:
    n_cpus = int(ray.cluster_resources().get("CPU", 1))
    return dataset.map_batches(
        actor,
        batch_size=batch_size,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=actors or n_cpus),
        fn_constructor_args=(ModelFolder(model).name,),
        fn_constructor_kwargs=options,
        # Were each to claim its whole core, the tasks that read the input would wait for ever.
        num_cpus=0.5 if n_cpus > 1 else 0,
    )


class _TableLabeler:
    def __init__(self, model: str, column: str | None) -> None:
        self.labeler, self.column = Labeler(model, threads=1), column

    def __call__(self, table: pa.Table) -> pa.Table:
        column = text_column(table.column_names, self.column)
        names = [name for name in (column, "words", "predicates") if name in table.column_names]
        documents = self.labeler.pipe(with_text(row, column) for row in table.select(names).to_pylist())
        sentences = pa.array([document.to_dict()["sentences"] for document in documents], SENTENCES)
        own = ["input_sentences" if name == "sentences" else name for name in table.column_names]
        return table.rename_columns(own).append_column("sentences", sentences)


def _packets(batch: dict[str, Any], folder: str, reading: dict[str, Any]) -> Iterator[dict[str, list[str]]]:
    """Runs of records as JSON, which holds any mix of keys. A bad one ends them, and its error goes with the last."""
    lines: list[str] = []
    size, error, before = 0, "", Path.cwd()
    try:
        os.chdir(folder)
        for file in batch["file"]:
            for item in read_inputs(file, **reading):
                lines.append(json.dumps([item.source, item.fields if isinstance(item, Record) else item.to_dict()]))
                if (size := size + len(lines[-1])) >= _PACKET_LETTERS:
                    yield {"packet": [f"[{','.join(lines)}]"], "error": [""]}
                    lines, size = [], 0
    except (RolecallError, OSError) as caught:
        error = str(caught)
    finally:
        os.chdir(before)
    yield {"packet": [f"[{','.join(lines)}]"], "error": [error]}


class _PacketLabeler:
    def __init__(self, model: str, keep_predicates: bool) -> None:
        self.labeler, self.keep_predicates = Labeler(model, threads=1), keep_predicates

    def __call__(self, table: pa.Table) -> pa.Table:
        return pa.Table.from_pylist([self._labelled(**row) for row in table.to_pylist()])

    def _labelled(self, packet: str, error: str) -> dict[str, str]:
        done = []
        try:
            records = [Record(fields, source) for source, fields in json.loads(packet)]
            for document in self.labeler.pipe(records, keep_predicates=self.keep_predicates):
                done.append([document.source, document.to_dict()])
        except RolecallError as caught:
            error = str(caught)
        return {"packet": json.dumps(done), "error": error}
