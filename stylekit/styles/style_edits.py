"""From the styles that were found to the user's: taught, merged, split, hidden and moved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Features, Fit
from stylekit.core.lessons import (
    Change,
    Hide,
    Label,
    LinearProbe,
    Merge,
    Split,
    TaughtStyle,
    sigmoid,
)
from stylekit.core.looks import cosines_with_packed
from stylekit.core.pieces import Pieces
from stylekit.core.ranking import Theta
from stylekit.core.style import (
    NO_STYLE,
    Style,
    StyleModel,
    flattened,
    flattened_part,
    leading_style,
)
from stylekit.styles.piece_looks import PieceLooks, score_pieces

Masses = dict[int, NDArray[np.float32]]  # by style id, an entry per piece

_PLACED = 0.85  # of a photo, that goes to the style in which the user put it
_REACHED = 0.6  # of an outfit that follows such a photo, being very like it
_ADRIFT = 0.75  # of a piece in no style that is shown, past which it fits none
_MAX_LOG_ODDS = 30
# One piece can make a taught style lead, where a probe's bar is set for whole outfits. These log
# odds give the sample's taught galleries the sizes that they have when outfits are read whole.
_PIECE_HANDICAP = 0.8


class StyleEdits:
    """The user's changes to styles, replayed in order. One to a style that has gone is skipped."""

    def __init__(self, model: StyleModel, changes: Sequence[Change]) -> None:
        self._found = [style.id for style in model.styles]
        self._styles = {style.id: style for style in model.styles}
        self._piece_looks = PieceLooks.of(model)
        self._steps: list[TaughtStyle | Merge | Split] = []
        self._hidden: set[int] = set()
        self._placings: list[tuple[Label, set[int]]] = []  # with what has become of its style
        self.probes: dict[int, LinearProbe] = {}  # the latest
        self.absorbed: dict[int, Style] = {}  # by a merge, as they were then
        self._merged_into: dict[int, int] = {}
        for change in changes:
            self._replay(change)
        self.styles = [style for id_, style in self._styles.items() if id_ not in self._hidden]
        self.hidden = [style for id_, style in self._styles.items() if id_ in self._hidden]
        self.labels = [label for label, _ in self._placings]
        self._latest = {(label.picture, label.about): label for label in self.labels}

    @property
    def changes_theta(self) -> bool:
        """Whether any change affects the outfits' mixtures."""
        return bool(self._steps or self._hidden or self._placings)

    @property
    def given_names(self) -> dict[int, str]:
        """The names that the user taught, or that a merge or a split has kept for them, by id."""
        # Any name of ours has a look's name to fall back on.
        made = (style for style in self._styles.values() if style.origin != "found")
        return {style.id: style.name for style in made if not style.look_name}

    def successor(self, style_id: int) -> int:
        """Return the id that a style goes by after all merges."""
        while style_id in self._merged_into:
            style_id = self._merged_into[style_id]
        return style_id

    def applied(self, fit: Fit) -> Fit:
        """Return a fit with mixtures of the user's styles, in place of those that were found."""
        if not self.changes_theta:
            return fit
        piece_theta = self._piece_theta(fit.piece_theta, fit.features)
        self._draw_neighbours(piece_theta, fit.features)
        self._place(piece_theta, fit)
        return replace(fit, theta=fit.features.pieces.theta(piece_theta), piece_theta=piece_theta)

    def _piece_theta(self, fitted: Theta, features: Features) -> Theta:
        """Convert (pieces, found styles) mixtures to (pieces, the user's styles).

        The found styles have odds of 1 together, and each taught one has odds that its probe gives.
        """
        fitted = np.asfortranarray(fitted)  # all that follows goes a style at a time
        floor = flattened_part(fitted)
        masses: Masses = dict(zip(self._found, fitted.T - floor, strict=True))
        for step in self._steps:
            self._apply_step(step, masses, features)
        # A hidden style that was taught has only ever drawn outfits away from the rest.
        lost = sum(masses[style.id] for style in self.hidden if style.origin != "taught")
        theta = np.array([masses[style.id] for style in self.styles]).T
        lost = lost + floor * fitted.shape[1]
        adrift = lost > _ADRIFT * (lost + theta.sum(1))
        theta += (lost / len(self.styles))[:, None]
        theta /= theta.sum(1, keepdims=True)
        theta[adrift] = flattened(theta[adrift])
        return theta

    def _replay(self, change: Change) -> None:
        """Update the styles for one change, and record what `theta` must do for it."""
        styles = self._styles
        match change:
            case TaughtStyle(style, name, colour, probe) if style not in self.absorbed:
                # No fit has a part in a taught style, so every fit has all of it.
                styles.setdefault(style, Style(style, name, colour, 1.0, origin="taught"))
                if style not in self.probes:
                    self._steps.append(change)
                self.probes[style] = probe
            case Merge([first, *rest], name, look_name) if set(change.styles) <= set(styles):
                scores = (styles[id_].stability for id_ in change.styles)
                known = [score for score in scores if score is not None]
                stability = round(float(np.mean(known)), 2) if known else None
                colour = styles[first].colour
                styles[first] = Style(first, name, colour, stability, look_name, "merged")
                for id_ in rest:
                    self.absorbed[id_] = styles.pop(id_)
                    self._merged_into[id_] = first
                self._follow(set(rest), first)
                self._steps.append(change)
            case Split(style, new, names, look_names, colour) if style in styles:
                old = replace(styles[style], origin="split")
                styles[style] = replace(old, name=names[0], look_name=look_names[0])
                styles[new] = Style(new, names[1], colour, old.stability, look_names[1], "split")
                self._follow({style}, new)
                self._steps.append(change)
            case Hide(style, on=False):
                self._hidden.discard(style)
            case Hide(style) if style in styles and len(styles) - len(self._hidden) > 2:
                self._hidden.add(style)
            case Label(about=int(style)) if style in styles or style == NO_STYLE:
                self._placings.append((change, {style}))

    def _follow(self, styles: set[int], heir: int) -> None:
        """Extend the labels about `styles` to the style that a merge or a split made of them."""
        for label, ids in self._placings:
            # A photo that is not in one style may well be in what that was merged with.
            if ids & styles and (label.yes or not styles <= self.absorbed.keys()):
                ids.add(heir)

    def _apply_step(
        self, step: TaughtStyle | Merge | Split, masses: Masses, features: Features
    ) -> None:
        """Update the masses for one taught style, merge or split, in place."""
        match step:
            case TaughtStyle(style):
                log_odds = score_pieces(self.probes[style].scorer, features, self._piece_looks)
                if self._piece_looks:
                    log_odds -= _PIECE_HANDICAP
                odds = np.exp(log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS))
                masses[style] = masses.get(style, 0) + odds
            case Merge([first, *rest]):
                masses[first] = masses[first] + sum(masses.pop(other) for other in rest)
            case Split(style, new, scorer=scorer):
                log_odds = score_pieces(scorer, features, self._piece_looks)
                masses[new] = masses[style] * sigmoid(log_odds)
                masses[style] = masses[style] - masses[new]

    def _draw_neighbours(self, piece_theta: Theta, features: Features) -> None:
        """Put the outfits within the reach of a "yes" in its style, unless it was taken back."""
        for label, ids in self._placings:
            if label.reach is None or not self._latest[label.picture, label.about].yes:
                continue
            if not (columns := self._columns(ids)):
                continue
            cosines = cosines_with_packed(features.looks, label.look)
            for row in np.flatnonzero(cosines >= label.reach).tolist():
                outfit = _OneOutfit.at(row, piece_theta, features.pieces)
                if outfit.leading not in columns:
                    outfit.give(columns, _REACHED)

    def _columns(self, ids: set[int]) -> list[int]:
        return [column for column, style in enumerate(self.styles) if style.id in ids]

    def _place(self, piece_theta: Theta, fit: Fit) -> None:
        """Apply the latest label on each photo, in place. It outweighs all else."""
        pictures = [label.picture for label, _ in self._placings]
        rows = fit.index.find(pictures).tolist() if pictures else []
        for (label, ids), row in zip(self._placings, rows, strict=True):
            is_latest = self._latest[label.picture, label.about] is label
            if row < 0 or not label.picture or not is_latest:
                continue
            columns = self._columns(ids)
            outfit = _OneOutfit.at(row, piece_theta, fit.features.pieces)
            if label.about == NO_STYLE:
                outfit.flatten()
            elif columns and label.yes:
                outfit.give(columns, _PLACED)
            elif columns:
                outfit.take_away(columns)


class _OneOutfit(NamedTuple):
    """A view of the mixtures of one outfit's pieces, which its methods change in place."""

    mixtures: Theta  # (pieces, styles)
    weights: NDArray[np.float32]  # (pieces,)

    @classmethod
    def at(cls, row: int, piece_theta: Theta, pieces: Pieces) -> "_OneOutfit":
        return cls(piece_theta[pieces.span(row)], pieces.weights[pieces.span(row)])

    @property
    def leading(self) -> int:
        return int(leading_style(self.weights @ self.mixtures))

    def flatten(self) -> None:
        self.mixtures[:] = flattened(self.mixtures)

    def give(self, columns: Sequence[int], share: float) -> None:
        """Move a share of every piece to whichever of these styles the outfit has most of."""
        column = columns[int((self.weights @ self.mixtures)[columns].argmax())]
        self.mixtures[:] *= 1 - share
        self.mixtures[:, column] += share

    def take_away(self, columns: Sequence[int]) -> None:
        """Take these styles out of every piece. An outfit that fitted no style still fits none."""
        fitted_none = self.leading == NO_STYLE
        for mixture in self.mixtures:
            mixture[columns] = 0
            mixture[:] = mixture / mixture.sum() if mixture.any() else 1 / len(mixture)
        if fitted_none and self.leading != NO_STYLE:
            self.flatten()
