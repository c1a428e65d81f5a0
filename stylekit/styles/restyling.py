"""From the styles that were found to the user's: taught, merged, split, hidden and moved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from stylekit.core.digests import DigestIndex, Digests
from stylekit.core.lessons import Change, Hide, Merge, Notion, Split, TaughtStyle, Verdict, chance
from stylekit.core.looks import Looks
from stylekit.core.mixtures import NO_STYLE, evened_out, evened_part
from stylekit.core.ranking import Theta
from stylekit.core.style import Style

Masses = dict[int, NDArray[np.float32]]  # by style id, an entry per outfit

_PLACED = 0.85  # of a photo, that goes to the style in which the user put it
_ADRIFT = 0.75  # of an outfit in no style that is shown, past which it fits none
_MOST_LOG_ODDS = 30


class Restyling:
    """A change to a style that has gone is passed over."""

    def __init__(self, found: Sequence[Style], changes: Sequence[Change]) -> None:
        self._found = [style.id for style in found]
        self._styles = {style.id: style for style in found}
        self._steps: list[TaughtStyle | Merge | Split] = []
        self._hidden: set[int] = set()
        self._placings: list[tuple[Verdict, set[int]]] = []  # with what has become of its style
        self.notions: dict[int, Notion] = {}  # the latest
        self.absorbed: set[int] = set()  # by a merge
        for change in changes:
            self._replay(change)
        self.styles = [style for id_, style in self._styles.items() if id_ not in self._hidden]
        self.hidden = [style for id_, style in self._styles.items() if id_ in self._hidden]
        self.verdicts = [verdict for verdict, _ in self._placings]

    @property
    def changes_theta(self) -> bool:
        return bool(self._steps or self._hidden or self._placings)

    def theta(self, found: Theta, digests: Digests, looks: Looks) -> Theta:
        """The found styles have odds of 1 together, and each taught one has its own."""
        if not self.changes_theta:
            return found
        floor = evened_part(found)
        masses: Masses = dict(zip(self._found, (found - floor[:, None]).T, strict=True))
        for step in self._steps:
            self._take(step, masses, looks)
        # A hidden style that was taught has only ever drawn outfits away from the rest.
        lost = sum(masses[style.id] for style in self.hidden if style.origin != "taught")
        theta = np.column_stack([masses[style.id] for style in self.styles])
        lost = lost + floor * found.shape[1]
        adrift = lost > _ADRIFT * (lost + theta.sum(1))
        theta += (lost / len(self.styles))[:, None]
        theta /= theta.sum(1, keepdims=True)
        theta[adrift] = evened_out(theta[adrift])
        self._place(theta, digests)
        return theta

    def _replay(self, change: Change) -> None:
        styles = self._styles
        match change:
            case TaughtStyle(style, name, colour, notion) if style not in self.absorbed:
                # No fit has a part in a taught style, so every fit has all of it.
                styles.setdefault(style, Style(style, name, colour, 1.0, origin="taught"))
                self._steps += [change] * (style not in self.notions)
                self.notions[style] = notion
            case Merge([first, *rest], name, look_name) if set(change.styles) <= set(styles):
                known = [s for id_ in change.styles if (s := styles[id_].stability) is not None]
                firmness = round(float(np.mean(known)), 2) if known else None
                styles[first] = Style(
                    first, name, styles[first].colour, firmness, look_name, "merged"
                )
                for id_ in rest:
                    del styles[id_]
                self.absorbed.update(rest)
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
            case Verdict(about=int(style)) if style in styles or style == NO_STYLE:
                self._placings.append((change, {style}))

    def _follow(self, styles: set[int], heir: int) -> None:
        for verdict, own in self._placings:
            # A photo that is not in one style may well be in what that was merged with.
            if own & styles and (verdict.yes or not styles <= self.absorbed):
                own.add(heir)

    def _take(self, step: TaughtStyle | Merge | Split, masses: Masses, looks: Looks) -> None:
        match step:
            case TaughtStyle(style):
                log_odds = self.notions[style].scorer(looks).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
                masses[style] = masses.get(style, 0) + np.exp(log_odds)
            case Merge([first, *rest]):
                masses[first] = masses[first] + sum(masses.pop(other) for other in rest)
            case Split(style, new, scorer=scorer):
                masses[new] = masses[style] * chance(scorer(looks))
                masses[style] = masses[style] - masses[new]

    def _place(self, theta: Theta, digests: Digests) -> None:
        """The user's word on a photo outweighs all else, and their last word the earlier ones."""
        pictures = [verdict.picture for verdict, _ in self._placings]
        rows = DigestIndex(digests).find(pictures).tolist() if pictures else []
        latest = {(v.picture, v.about): v for v in self.verdicts}
        for (verdict, ids), row in zip(self._placings, rows, strict=True):
            if (
                row < 0
                or not verdict.picture
                or latest[verdict.picture, verdict.about] is not verdict
            ):
                continue
            columns = [column for column, style in enumerate(self.styles) if style.id in ids]
            own = theta[row]
            if verdict.about == NO_STYLE:
                own[:] = evened_out(own)
            elif columns and verdict.yes:
                own *= 1 - _PLACED
                own[columns[own[columns].argmax()]] += _PLACED
            elif columns:
                own[columns] = 0
                own[:] = own / own.sum() if own.any() else 1 / len(own)
