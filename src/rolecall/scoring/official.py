"""The counts of the shared tasks' own scorers, `srl-eval.pl` (2005) and `eval09.pl` (2009)."""

import re
from collections.abc import Callable, Iterator, Set
from itertools import pairwise, zip_longest

from rolecall.errors import InputError
from rolecall.formats import conll2005, conll2009
from rolecall.formats.columns import Block, Span
from rolecall.formats.files import Lines, Source, name_of, read_lines
from rolecall.formats.penn import unescape
from rolecall.scoring.arguments import whole_spans
from rolecall.scoring.counts import Counts

_LEMMA_AND_SENSE = re.compile(r"[^.]+\.([^.]+)")


def score_conll2005(gold: Source, system: Source, encoding: str = "utf-8") -> Counts:
    """As in the script, a system's frame counts only where gold has a target with the same lemma."""
    total = Counts()
    for pair in _aligned(conll2005.read_blocks, gold, system, encoding):
        wanted, given = map(conll2005.read_props, pair)
        if wanted.leading and given.leading:
            _check_words(*pair, column=0)
        answers = {(position, lemma): spans for position, lemma, spans in given.targets}
        for position, lemma, spans in wanted.targets:
            total += Counts.of(_arguments(spans), _arguments(answers.get((position, lemma), [])))
    return total


def score_conll2009(gold: Source, system: Source, encoding: str = "utf-8") -> Counts:
    """Labelled semantic dependencies: one per argument, and one per predicate, labelled with its sense."""
    total = Counts()
    for pair in _aligned(conll2009.read_blocks, gold, system, encoding):
        total += Counts.of(*map(_dependencies, pair))
        _check_words(*pair, column=1)
    return total


def _arguments(spans: list[Span]) -> Set[object]:
    if all(before[2] <= after[1] for before, after in pairwise(spans)):
        return whole_spans(spans).items()
    # Of two spans with one extent the script keeps the inner, and it knows an outer span by those within it.
    roles = {(start, end): role for role, start, end in spans}
    found = whole_spans((role, *extent) for extent, role in roles.items())
    return {
        (role, extent, tuple(e for e in roles if extent[0] <= e[0] and e[1] <= extent[1]))
        for extent, role in found.items()
    }


def sense_label(sense: str) -> str:
    """What `eval09.pl` compares: the lemma does not count, and `01` is `1`."""
    if match := _LEMMA_AND_SENSE.fullmatch(sense):
        sense = match[1]
    return sense.lstrip("0") or "0" if sense.isdigit() else sense


def _dependencies(block: Block) -> set[tuple[int, int | None, str]]:
    columns = block.columns(14, "CoNLL-2009")
    positions = [row for row, cell in enumerate(columns[13]) if cell not in conll2009.EMPTY]
    if len(positions) != len(columns) - 14:
        raise block.error(f"the sentence has {len(positions)} predicates but {len(columns) - 14} columns of arguments")
    found: set[tuple[int, int | None, str]] = {(row, None, sense_label(columns[13][row])) for row in positions}
    for predicate, cells in zip(positions, columns[14:], strict=True):
        found.update(
            (predicate, row, role)
            for row, cell in enumerate(cells)
            if cell not in conll2009.EMPTY
            for role in cell.split("|")
            if role
        )
    return found


def _aligned(
    read_blocks: Callable[[Lines, str], Iterator[Block]], gold: Source, system: Source, encoding: str
) -> Iterator[tuple[Block, Block]]:
    sides = (read_blocks(read_lines(file, encoding), name_of(file)) for file in (gold, system))
    for number, (wanted, given) in enumerate(zip_longest(*sides), 1):
        if wanted is None or given is None:
            ended, other = (gold, given) if wanted is None else (system, wanted)
            raise InputError(f"ends before sentence {number}, which starts at {other.place}", name_of(ended))
        if len(wanted.rows) != len(given.rows):
            raise given.error(
                f"sentence {number} has {len(given.rows)} words here, but {len(wanted.rows)} at {wanted.place}"
            )
        yield wanted, given


def _check_words(gold: Block, system: Block, *, column: int) -> None:
    for row, (wanted, given) in enumerate(zip(gold.rows, system.rows, strict=True)):
        if wanted[column] != given[column] and len({unescape(wanted[column]), unescape(given[column])} - {"_"}) > 1:
            raise system.error(
                f"the word is {given[column]!r} here, but {wanted[column]!r} at {gold.source}:{gold.numbers[row]}", row
            )
