"""The main findings of a comparison or a trend, with those that say the same thing as one.

A season with more coats also has more long sleeves and fewer sleeveless tops. Each of those
differences is real, and together they are one finding.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.albums.certainty import is_trusted
from stylekit.comparing.phrases import capitalised
from stylekit.comparing.survey import Difference, Feature, Survey
from stylekit.core.lessons import TAUGHT
from stylekit.core.ranking import Flags
from stylekit.core.text import listed
from stylekit.core.wording import UNREMARKABLE

MOST_FINDINGS = 10

_MOST_READ = 10_000  # outfits of each side, which are plenty for a correlation
_CORRELATED = 0.4
_EXPLAINED = 0.5  # of one difference by another
_MOST_NAMED = 4  # of the rows that are folded into a finding
# A garment, a colour or a print makes a better headline than its sleeves or its front.
_CONCRETE = ("article", "accessory", "colour", "pattern", "material", TAUGHT)
_DETAIL_WEIGHT, _DOUBTFUL_WEIGHT, _PLAIN_WEIGHT = 0.6, 0.5, 0.4


@dataclass(frozen=True)
class Finding:
    """A clear difference, with the others that say the same thing."""

    lead: Difference
    folded: tuple[Difference, ...] = ()

    @property
    def side(self) -> int:
        """The side that has more of it."""
        return int(self.lead.b > self.lead.a)

    @property
    def share(self) -> float:
        """The share of that side that has it."""
        return self.lead.share(self.side)

    @property
    def change(self) -> str:
        """It as a change from side 1 to side 0, such as "Boots up from 20% to 45%"."""
        lead, way = self.lead, "down" if self.side else "up"
        subject, (now, before) = capitalised(lead.feature.phrase), map(lead.figure, (0, 1))
        if lead.feature.word:
            return f"{subject} {way} from {before} to {now}"
        return f"{subject} leads in {now}, {way} from {before}"

    def excess(self, names: Sequence[str]) -> str:
        """State it by the side that has more, such as "More boots in Acme: 45% against 20%"."""
        lead, phrase = self.lead, self.lead.feature.phrase
        claim = f"More {phrase}" if lead.feature.word else f"{capitalised(phrase)} leads more often"
        figures = f"{lead.figure(self.side)} against {lead.figure(1 - self.side)}"
        return f"{claim} in {names[self.side].replace(': ', ' ')}: {figures}"

    def besides(self, side: int) -> str:
        """Say what goes with it on one side, such as "Less often: sandals and shorts."."""
        others = {_name_of(row.feature): row for row in reversed((self.lead, *self.folded))}
        named = (row for row in self.folded if row in others.values())
        rows = [row for row in named if not _is_plain(row.feature)][:_MOST_NAMED]
        parts = []
        for title, is_more in (("Also more often", True), ("Less often", False)):
            chosen = [r for r in rows if (r.share(side) > r.share(1 - side)) == is_more]
            if chosen:
                parts.append(f"{title}: {listed([row.feature.phrase for row in chosen])}.")
        return " ".join(parts)


def main_findings(
    rows: Sequence[Difference], survey: Survey, sides: Sequence[Flags], nets: str, is_alone: bool
) -> list[Finding]:
    """Fold clear differences together, and return the ten that matter most.

    `sides` flags each side's outfits in the survey. A row joins a weightier one if it is the same
    word elsewhere on the body, is mostly seen in the same outfits, or mostly follows from it.
    """
    if not rows:
        return []
    rows = sorted(rows, key=lambda row: -_weight(row, nets, is_alone))
    gaps = np.array([row.a - row.b for row in rows])
    flags = _flags_by_side([row.feature for row in rows], survey, sides)
    overall, within = _covariance([np.hstack(flags)]), _covariance(flags)
    agreeing, spreads = np.sign(np.outer(gaps, gaps)), np.sqrt(overall.diagonal().clip(min=1e-9))
    correlation = agreeing * overall / np.outer(spreads, spreads)
    # At [i, j], the part of row j's gap that row i's would bring about by itself.
    explained = within / within.diagonal().clip(min=1e-9)[:, None] * gaps[:, None] / gaps
    likeness = np.maximum(correlation / _CORRELATED, explained / _EXPLAINED)
    names = np.array([_name_of(row.feature) for row in rows])
    likeness[(names[:, None] == names) & (agreeing > 0)] = np.inf

    groups: dict[int, list[Difference]] = {}
    for index, row in enumerate(rows):
        nearest = max(groups, key=likeness[:, index].__getitem__, default=None)
        if nearest is not None and likeness[nearest, index] >= 1:
            groups[nearest].append(row)
        else:
            groups[index] = []
    return [Finding(rows[lead], tuple(folded)) for lead, folded in groups.items()][:MOST_FINDINGS]


def _weight(row: Difference, nets: str, is_alone: bool) -> float:
    """Rate a difference by the least that it is likely to be, and by how well it can be said."""
    least = max(row.low, -row.high, 0) + 0.1 * abs(row.a - row.b)
    pooled = sum(row.counts) / sum(row.totals)
    weight = least / (pooled * (1 - pooled) + 0.02) ** 0.5  # ten points say more of what is rare
    if word := row.feature.word:
        weight *= 1 if word.group in _CONCRETE else _DETAIL_WEIGHT
        is_sure = word.group == TAUGHT or is_trusted(word, nets, is_alone)
        weight *= 1 if is_sure else _DOUBTFUL_WEIGHT
        weight *= _PLAIN_WEIGHT if _is_plain(row.feature) else 1
    return weight


def _is_plain(feature: Feature) -> bool:
    return any(word.name in UNREMARKABLE for word in feature.words)


def _name_of(feature: Feature) -> str:
    """Return what a feature shares with the same word in another region."""
    return f"{feature.word.group} {feature.word.name}" if feature.word else feature.key


def _flags_by_side(
    features: Sequence[Feature], survey: Survey, sides: Sequence[Flags]
) -> list[Flags]:
    """Return (features, outfits) flags for a sample of each side."""
    samples = [np.flatnonzero(side)[:_MOST_READ] for side in sides]
    indices = np.concatenate(samples)
    flags = np.array([survey.has(feature)[indices] for feature in features])
    return np.hsplit(flags, [len(samples[0])])


def _covariance(groups: Sequence[Flags]) -> NDArray[np.float32]:
    """Return the (features, features) covariance within groups of (features, outfits) flags."""
    centred = np.hstack([flags - flags.mean(1, np.float32, keepdims=True) for flags in groups])
    return centred @ centred.T / centred.shape[1]
