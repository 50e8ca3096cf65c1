"""The inputs that only the per-predicate network has: a known root, and given spans."""

from collections.abc import Sequence

import numpy as np

from rolecall.labeler.annotator import Annotator, Arrays, Part, Predicate, given_places


class PerPredicateAnnotator(Annotator):
    """A root-known parser is told its root by the root-unknown `root_finder`, and never by gold."""

    def _run_words(self, parts: Sequence[Part], arrays: Arrays) -> Arrays:
        if not self.vocabulary.relations:
            return {}
        lengths = arrays["lengths"]
        roots = np.zeros_like(lengths)
        if finder := self.helpers.get("root_finder"):
            chances = finder._run_words(parts, arrays)["arcs"].diagonal(axis1=1, axis2=2)
            roots = np.where(np.arange(chances.shape[1]) < lengths[:, None], chances, -1).argmax(1)
        words = self.subworder.batch([list(map(self.subworder.encode_whole, part.texts)) for part in parts])
        return self.backend.run("words", words | {"lengths": lengths, "roots": roots})

    def _run_roles(self, parts: Sequence[Part], predicates: Sequence[Predicate], arrays: Arrays) -> Arrays:
        is_inside = np.zeros((len(predicates), arrays["shapes"].shape[1]), bool)
        for number, start, end in given_places(parts, predicates) if self.needs_spans else ():
            is_inside[number, start + 1 : end] = True
        return self.backend.run("roles", arrays | {"is_inside": is_inside})
