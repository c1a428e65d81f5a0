"""Choosing the styles and photos that the figures show, and setting them against the labels."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylekit.core.ranking import Rows, Theta, top_k
from stylekit.core.style import leading_style
from stylekit.evaluation.metrics import Labels, precision_table
from stylekit.lookbook.mixing import blend_counts, mix_relevance


@dataclass(frozen=True)
class Mix:
    """Two labels, and the two styles that stand for them."""

    labels: tuple[int, int]
    styles: tuple[int, int]
    shared: int  # the photos that have both labels


@dataclass(frozen=True)
class Examples:
    """A fit's mixtures beside the true labels, which it never saw."""

    theta: Theta  # (photos, styles)
    labels: Labels  # (photos, labels)

    def gallery(self, style: int) -> Rows:
        """Return the photos in which a style leads, those with the most of it first."""
        rows = np.flatnonzero(self._leading == style)
        return rows[top_k(self.theta[rows, style], len(rows))]

    def commonest_label(self, style: int) -> tuple[int, float] | None:
        """Return the commonest label of a style's gallery and its share, unless that is empty."""
        if not len(rows := self.gallery(style)):
            return None
        shares = self.labels[rows].mean(0)
        return int(shares.argmax()), float(shares.max())

    def main_styles(self, most: int) -> list[int]:
        """Return up to `most` styles in order: each label's best by AP, and then the largest."""
        sizes = [len(self.gallery(style)) for style in range(self.theta.shape[1])]
        best = set(self._precision.argmax(1).tolist())
        styles = [style for style, size in enumerate(sizes) if size]
        return sorted(sorted(styles, key=lambda s: (s not in best, -sizes[s]))[:most])

    def mixes(self) -> list[Mix]:
        """Return a mix for each pair of labels, those that most photos share first.

        Each label's style is its best by AP, as in the mixing table. Where both have the same, the
        label that it suits less takes its next best. Among pairs that as many photos share, those
        come last, and the rest go by how many photos blend their styles.
        """
        precision, blends, ranked = self._precision, blend_counts(self.theta), []
        for a, b in itertools.combinations(range(self.labels.shape[1]), 2):
            (first, first_next), (second, second_next) = (top_k(precision[i], 2) for i in (a, b))
            is_same = first == second
            if is_same and precision[a, first] >= precision[b, second]:
                second = second_next
            elif is_same:
                first = first_next
            mix = Mix((a, b), (int(first), int(second)), int(self.labels[:, [a, b]].all(1).sum()))
            ranked.append(((-mix.shared, is_same, -blends[first, second]), mix))
        return [mix for _, mix in sorted(ranked, key=lambda entry: entry[0])]

    def retrieve(self, mix: Mix, count: int) -> Rows:
        """Return the photos with the highest MixRelevance. The labels have no say."""
        return top_k(mix_relevance(self.theta, dict.fromkeys(mix.styles, 1.0)), count)

    @cached_property
    def _leading(self) -> Rows:
        return leading_style(self.theta)

    @cached_property
    def _precision(self) -> Theta:
        """The AP of each style for each label, (labels, styles); 0 for a label with no photo."""
        table, used = (
            np.zeros((self.labels.shape[1], self.theta.shape[1]), "f4"),
            self.labels.any(0),
        )
        table[used] = precision_table(self.theta, self.labels[:, used])
        return table
