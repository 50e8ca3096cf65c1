"""Score models or systems' files on a gold corpus, and compare them."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rolecall
from rolecall.cli.label import input_files
from rolecall.cli.options import add_hardware, add_input, load_model
from rolecall.cli.output import check_output
from rolecall.corpora.supertags import with_supertags
from rolecall.document import Document, sentences_of
from rolecall.errors import InputError, needs_extra
from rolecall.formats.files import STDIN, write_text
from rolecall.formats.registry import CORPUS_READERS, output_format
from rolecall.progress import Progress, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", nargs="+", metavar="GOLD", help="annotated files or folders")
    parser.add_argument(
        "-m",
        "--model",
        "--system",
        dest="systems",
        nargs="+",
        action="extend",
        metavar="SYSTEM",
        help="a model, or a file that a system labelled; several are seeds of one system (default: en)",
    )
    parser.add_argument(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        metavar="SYSTEM",
        help="a baseline to compare with, or its seeds",
    )
    parser.add_argument(
        "--predicates",
        choices=("given", "found"),
        default="given",
        help="whether a model gets the gold predicates (default: given)",
    )
    parser.add_argument(
        "--spans",
        choices=("found", "given"),
        default="found",
        help="whether it gets the gold spans too (default: found)",
    )
    parser.add_argument(
        "--heads", action="store_true", help="match arguments by head, even where both sides have spans"
    )
    parser.add_argument(
        "--raw-text",
        action="store_true",
        help="also score a model's words, sentences and arguments on the corpus's raw text",
    )
    parser.add_argument(
        "--json",
        nargs="?",
        const=STDIN,
        metavar="PATH",
        help="write the report as JSON, to PATH or in place of the tables",
    )
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="draw the breakdowns there")
    add_input(parser, CORPUS_READERS)
    add_hardware(parser)


def run(options: argparse.Namespace) -> None:
    from rolecall.cli.report import print_results
    from rolecall.scoring.comparison import compare
    from rolecall.scoring.report import aligned, report
    from rolecall.scoring.tally import Tally

    systems = options.systems or ["en"]
    files = input_files(options.gold, options.input_format, corpus=True)
    check_output(
        options.json, [*files, options.words, *(name for name in systems + options.against if Path(name).is_file())]
    )
    if options.plots:
        with needs_extra("plots", "--plots"):
            from rolecall.scoring.plots import draw
    gold = [
        document
        for file in files
        for document in rolecall.read(file, options.input_format, encoding=options.encoding, words=options.words)
    ]
    if not sentences_of(gold):
        raise InputError("has no sentences", options.gold[0])
    runs = {name: _labelled(name, gold, options) for name in dict.fromkeys(systems + options.against)}
    # One unit for all, so that they can be compared.
    heads = options.heads or any(s.heads_only for documents, _ in runs.values() for s in sentences_of(documents))
    tallies = {}
    for name, (documents, notes) in runs.items():
        tagged = with_supertags(gold, notes["supertag_model"]) if "supertag_model" in notes else gold
        tallies[name] = Tally.of(aligned(tagged, documents), heads=heads)
    results: dict[str, Any] = {"systems": {name: notes | report(tallies[name]) for name, (_, notes) in runs.items()}}
    results |= compare([tallies[name] for name in systems], [tallies[name] for name in options.against])
    text = json.dumps(results, ensure_ascii=False, indent=1)
    if options.json == STDIN:
        print(text)
    else:
        print_results(results)
        if options.json:
            write_text(Path(options.json), text + "\n")
    if options.plots:
        say(f"Drew {', '.join(map(str, draw(results['systems'], options.plots)))}")


def _labelled(
    name: str, gold: Sequence[Document], options: argparse.Namespace
) -> tuple[list[Document], dict[str, Any]]:
    """A system's documents, read from its file or made by its model; and what else its report is to say."""
    from rolecall.labeler.folder import MANIFEST, bundled_models
    from rolecall.scoring.phrases import has_phrases, score_phrases
    from rolecall.scoring.segmentation import score_arguments, score_segmentation

    if name not in bundled_models() and Path(name).exists() and not (Path(name) / MANIFEST).exists():
        return list(
            rolecall.read(name, None if output_format(name) else options.input_format, encoding=options.encoding)
        ), {}
    labeler = load_model(name, options)
    notes: dict[str, Any] = {"predicates_were": options.predicates}
    if labeler.annotator.vocabulary.supertags:
        notes["supertag_model"] = labeler.annotator.vocabulary.supertag_model
    if options.raw_text:
        counts = score_segmentation(gold, labeler.manifest.language)
        if any(sentence.frames and not sentence.heads_only for sentence in sentences_of(gold)):
            pairs = list(zip(gold, labeler.pipe(document.text for document in gold), strict=True))
            counts["arguments"] = score_arguments(pairs)
            if phrased := [pair for pair in pairs if has_phrases(pair[0])]:
                counts["cases"] = score_phrases(phrased)
        notes["raw_text"] = {unit: found.to_dict() for unit, found in counts.items()}
    with Progress(name, "words", total=sum(len(sentence.words) for sentence in sentences_of(gold))) as progress:
        predicates, spans = options.predicates == "given", options.spans == "given"
        return list(
            labeler.pipe(gold, keep_predicates=predicates, keep_spans=spans, on_progress=progress.advance)
        ), notes
