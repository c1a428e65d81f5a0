"""A model's styles and words as the user has made them: their lessons, replayed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylekit.core.analysis import Analysis
from stylekit.core.fit import DIGEST, Copies, Digests, Features, Fit
from stylekit.core.lessons import Change, Label, Lesson, Split, TaughtStyle, changes_of
from stylekit.core.looks import pack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Theta
from stylekit.core.style import StyleModel
from stylekit.core.vocabulary import Word
from stylekit.styles.style_edits import StyleEdits
from stylekit.styles.word_edits import WordEdits


class Scheme:
    """A model and its lessons: all that is needed to read an analysis as a collection does."""

    def __init__(self, model: StyleModel, lessons: Sequence[Lesson] = ()) -> None:
        self.model, self.lessons = model, lessons
        changes = list(changes_of(lessons))
        self.style_edits = StyleEdits(model, changes)
        self.word_edits = WordEdits(model.words, changes)

    def applied(self, fit: Fit) -> Fit:
        """Return a fit of the model with the lessons applied, as it is browsed."""
        return replace(
            self.style_edits.applied(fit),
            model=replace(fit.model, styles=self.style_edits.styles, words=self.word_edits.words),
            features=self.word_edits.features(fit.features, fit.digests),
        )

    def unrefined_theta(self, fit: Fit) -> Theta | None:
        """Return a fit's mixtures without the labels on photos, and with each first probe.

        Styles are named by these, so that no refinement renames one. None if nothing was refined.
        """
        changes = list(changes_of(self.lessons))
        known = {style.id for style in self.model.styles}
        kept: list[Change] = []
        for change in changes:
            match change:
                case Label(about=int()):
                    continue
                case TaughtStyle(style) if style in known:
                    continue
                case TaughtStyle(style) | Split(new=style):
                    known.add(style)
            kept.append(change)
        if len(kept) == len(changes):
            return None
        return StyleEdits(self.model, kept).applied(fit).theta

    def infer(self, features: Features, digests: Digests) -> Fit:
        """Return an unstored fit of any outfits, with their mixtures of the user's styles.

        `features` has the model's words. The user's corrections do not move an outfit.
        """
        from stylekit.styles.recipes import assign  # browsing starts without SciPy

        copies = Copies.unknown(len(digests))
        return self.style_edits.applied(assign(self.model, digests, features, copies))

    def outfit(self, analysis: Analysis, fit: Fit, row: int) -> Outfit:
        """Return the outfit in a fit's row, with the user's taught and corrected words."""
        digest = fit.digests[row].decode()
        if self.word_edits.changes_words:
            look = pack_looks(analysis.look[None])
            probabilities = self.word_edits.probabilities(analysis.probabilities, digest, look)
            analysis = replace(analysis, probabilities=probabilities)
        words, nets = self.word_edits.words, self.model.nets
        return Outfit(digest, analysis, fit.theta[row], words, nets, fit.pieces_of(row))

    def outfits(self, analyses: dict[str, Analysis]) -> dict[str, Outfit]:
        """Return the outfit for each analysis, by digest, inferring its mixture."""
        if not analyses:
            return {}
        fit = self.infer(Features.of(list(analyses.values())), np.array(list(analyses), DIGEST))
        return {
            digest: self.outfit(analysis, fit, row)
            for row, (digest, analysis) in enumerate(analyses.items())
        }

    def labels(self, about: int | Word) -> list[Label]:
        """Return the latest label on each picture, about a style's id or a word."""
        edits = self.word_edits if isinstance(about, Word) else self.style_edits
        labels = (label for label in edits.labels if label.about == about)
        latest = {label.picture or label.look.tobytes(): label for label in labels}
        return list(latest.values())
