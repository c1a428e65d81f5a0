"""The paper's figures 3, 7, 9, 10 and 11 for a labelled folder, with their captions and numbers."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stylekit.albums import OTHER_COLOUR, OTHER_STYLES
from stylekit.core.ranking import Rows, top_k
from stylekit.core.spreadsheets import csv_bytes
from stylekit.core.style import free_colours
from stylekit.core.text import printable
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, term
from stylekit.evaluation.examples import Examples, Mix
from stylekit.evaluation.labelled import LabelledSet
from stylekit.evaluation.protocol import MONO, OURS, PAPER, SEEDS, TopicModel, topic_models
from stylekit.evaluation.sheet import LINE, TILE_ASPECT, WIDTH, FigureSheet, print_style
from stylekit.handover.figures import INK
from stylekit.lookbook.mixing import walk
from stylekit.lookbook.summary import Slice, summarise
from stylekit.lookbook.topics import Phi
from stylekit.progress import Progress, quiet
from stylekit.styles.matching import pair_styles

RED, GREY = "#c62828", "#5f5a54"

_LETTERS = {"outer": "O", "upper": "U", "lower": "L", "hosiery": "H", "shoes": "S", "global": "G"}
_GAP = 0.04  # inches between photos
# As much as fits a page.
_MOST_TOPICS, _MOST_GALLERIES, _MOST_MIXES, _MOST_ALBUMS = 5, 12, 2, 2
_WORDS_PER_REGION, _MONO_WORDS, _IN_A_ROW = 3, 10, 8
_PHOTO_COLUMNS = ("rank", "path", "labels")


@dataclass(frozen=True)
class PaperFigure:
    """A drawn figure, its caption, and its numbers under a header."""

    sheet: FigureSheet
    caption: str
    numbers: list[Sequence[object]]


def write_figures(
    data: LabelledSet, n_styles: int, folder: Path, progress: Progress = quiet
) -> list[str]:
    """Write each figure as figure-N.pdf, .png and .csv, and all their captions as captions.txt.

    The fits are those of the evaluation's first seed. Returns a sentence for each thing that the
    folder could not support.
    """
    progress("Drawing the figures", 0, 1)
    figures, captions = Figures(data, topic_models(data, n_styles, SEEDS[0])), []
    makers = {
        3: figures.topics,
        7: figures.galleries,
        9: figures.traversal,
        10: figures.mixes,
        11: figures.summaries,
    }
    with print_style():
        for done, (number, make) in enumerate(makers.items()):
            progress("Drawing the figures", done, len(makers))
            figure = make()
            figure.sheet.save(folder / f"figure-{number}")
            (folder / f"figure-{number}.csv").write_bytes(csv_bytes(figure.numbers))
            captions.append(f"Figure {number}: {figure.caption}\n")
    (folder / "captions.txt").write_text("\n".join(captions), encoding="utf-8")
    return figures.caveats


class Figures:
    """The figures of a labelled set under fitted models. Draw them within `print_style`.

    Only photos with an outfit take part, and near copies once. Styles are numbered from 1.
    """

    def __init__(self, data: LabelledSet, models: dict[str, TopicModel]) -> None:
        rows = data.distinct
        self._names, self._models = data.names, models
        self._sources = [data.sources[row] for row in rows]
        self._fits = {
            name: Examples(model.theta(data.features[rows]), data.labels[rows])
            for name, model in models.items()
        }
        self._ours = self._fits[OURS]
        self._n_styles = self._ours.theta.shape[1]
        self._colours = list(itertools.islice(free_colours([]), self._n_styles))
        mixes = self._ours.mixes()
        self._mixes = ([mix for mix in mixes if mix.shared] or mixes)[:_MOST_MIXES]

    @property
    def caveats(self) -> list[str]:
        """What the folder cannot show."""
        if self._mixes[0].shared:
            return []
        return ["No photo has two labels, so figure 10 marks no result as right or wrong."]

    def topics(self) -> PaperFigure:
        """Draw figure 3: the likeliest words of MonoLDA's topics, and of both recipes'."""
        sheet, styles = FigureSheet(), self._ours.main_styles(_MOST_TOPICS)
        step = WIDTH / max(len(styles), 3)
        numbers: list[Sequence[object]] = [("method", "topic", "region", "group", "word", "phi")]
        for name in (MONO, PAPER, OURS):
            fit, topics = self._fits[name], self._models[name].topics
            top = sheet.text(0, sheet.next_row(LINE), WIDTH, name, weight="bold")
            top = sheet.block(0, top + 0.02, WIDTH, 0.008, INK) + 0.03
            partners = pair_styles(self._ours.theta, fit.theta)[1]
            for place, style in enumerate(styles):
                x, topic = place * step, style if name == OURS else int(partners[style])
                title = f"{'Style' if name == OURS else 'Topic'} {topic + 1}"
                y = sheet.text(x, top, step - 0.12, title, weight="bold")
                y = sheet.text(x, y, step - 0.12, self._purity(fit, topic), colour=GREY) + 0.03
                for word in _likeliest(topics[topic], by_region=name != MONO):
                    sheet.text(x, y, 0.12, _LETTERS[word.region], weight="bold")
                    sheet.text(x + 0.13, y, 0.25, f"{topics[topic][word]:.2f}", colour=GREY)
                    y = sheet.text(x + 0.39, y, step - 0.42, term(word), 2)
            for topic, words in enumerate(topics, start=1):
                numbers += [(name, topic, *word, round(phi, 6)) for word, phi in words.items()]
        caption = (
            f"Mono vs. polylingual LDA{self._part(styles)}. O is the outer layer, U the upper "
            "body, L the lower, H hosiery, S shoes and G global. MonoLDA has one distribution over "
            f"all words, of which the {_MONO_WORDS} likeliest are shown. PolyLDA has one for each "
            f"region, of which the {_WORDS_PER_REGION} likeliest are shown. Each word follows its "
            "probability. A column holds topics of similar photos. Each is headed by the commonest "
            "true label of the photos in which it leads."
        )
        return PaperFigure(sheet, caption, numbers)

    def galleries(self) -> PaperFigure:
        """Draw figure 7: each style's top photos, beside the label that most of its photos have."""
        sheet, styles = FigureSheet(), self._ours.main_styles(_MOST_GALLERIES)
        blocks = 1 if len(styles) <= _MOST_GALLERIES // 2 else 2
        heading, across = (0.95, _IN_A_ROW) if blocks == 1 else (0.85, _IN_A_ROW // 2)
        width = (WIDTH + 0.12) / blocks - 0.12
        numbers: list[Sequence[object]] = [("style", "style's label", *_PHOTO_COLUMNS, "theta")]
        for place, style in enumerate(styles):
            if not place % blocks:
                top = sheet.next_row(2 * _GAP)
            x, gallery = place % blocks * (width + 0.12), self._ours.gallery(style)
            label, share = self._ours.commonest_label(style) or (0, 0.0)
            y = sheet.text(x, top, heading - 0.06, self._names[label], 3, weight="bold")
            y = sheet.text(x, y, heading - 0.06, f"Style {style + 1}", colour=GREY)
            sheet.text(x, y, heading - 0.06, f"{share:.0%} of {len(gallery):,}", 2, GREY)
            rows = gallery[:across]
            self._strip(sheet, x + heading, top, (width - heading) / across, rows, [label])
            for row, cells in zip(rows, self._cells(rows), strict=True):
                numbers.append((style + 1, self._names[label], *cells, *self._shares(row, [style])))
        caption = (
            f"Top photos of the discovered styles{self._part(styles)}. Each row has the commonest "
            "true label of the photos in which its style leads, and the share of them that have "
            "it. The model saw no label. A photo with another label is marked with that in red."
        )
        return PaperFigure(sheet, caption, numbers)

    def traversal(self) -> PaperFigure:
        """Draw figure 9: a walk from one label's style to another's."""
        sheet, mix, step = FigureSheet(), self._mixes[0], (WIDTH + _GAP) / _IN_A_ROW
        rows = walk(self._ours.theta, *mix.styles, _IN_A_ROW)
        ends = list(map(self._stands_for, mix.labels, mix.styles))
        for x, end, style, align in zip(
            (0, WIDTH / 2 + 0.2), ends, mix.styles, ("left", "right"), strict=True
        ):
            sheet.text(x, 0, WIDTH / 2 - 0.2, end, 2, self._colours[style], "bold", align)
        sheet.text(0, 0, WIDTH, "→", weight="bold", align="center")
        top = sheet.bottom + _GAP
        for place, row in enumerate(rows):
            x, width = place * step, step - _GAP
            y = sheet.photo(x, top, width, self._sources[row].tile()) + 0.02
            first, second = self._ours.theta[row, list(mix.styles)].tolist()
            colours = [self._colours[style] for style in mix.styles]
            sheet.block(x, y, width, 0.05, "#e2ded8")
            sheet.block(x, y, width * first, 0.05, colours[0])
            y = sheet.block(x + width * (1 - second), y, width * second, 0.05, colours[1]) + 0.01
            y = sheet.text(x, y, width, f"{first:.2f} / {second:.2f}", colour=GREY, align="center")
            sheet.text(x, y, width, self._labels_of(row), 3, align="center")
        numbers: list[Sequence[object]] = [(*_PHOTO_COLUMNS, *(f"theta: {end}" for end in ends))]
        for row, cells in zip(rows, self._cells(rows), strict=True):
            numbers.append((*cells, *self._shares(row, mix.styles)))
        caption = (
            f"Traversing by degrees from {ends[0]} to {ends[1]}. Under each photo are its shares "
            "of the two styles, and its true labels."
        )
        return PaperFigure(sheet, caption, numbers)

    def mixes(self) -> PaperFigure:
        """Draw figure 10: the top results of two mixes, with the wrong ones marked."""
        sheet = FigureSheet()
        numbers: list[Sequence[object]] = [("mix", *_PHOTO_COLUMNS, "MixRelevance", "correct")]
        for letter, mix in zip("ab", self._mixes, strict=False):
            title, rows = self._title_of(mix), self._ours.retrieve(mix, _IN_A_ROW)
            top = sheet.next_row(LINE)
            top = sheet.text(0, top, WIDTH, f"({letter}) {title}", 2, weight="bold")
            shared = f"Photos with both labels: {mix.shared:,} of {len(self._sources):,}"
            top = sheet.text(0, top, WIDTH, shared, colour=GREY) + _GAP
            self._strip(sheet, 0, top, WIDTH / _IN_A_ROW, rows, mix.labels if mix.shared else None)
            for row, cells in zip(rows, self._cells(rows), strict=True):
                has_both = bool(self._ours.labels[row, list(mix.labels)].all())
                relevance = min(self._shares(row, mix.styles))
                numbers.append((title, *cells, relevance, has_both if mix.shared else ""))
        marks = (
            "A result that lacks either label is marked with its true labels in red."
            if self._mixes[0].shared
            else "No photo has two labels, so no result is judged. Each shows its true label."
        )
        return PaperFigure(sheet, f"Top retrievals by MixRelevance. {marks}", numbers)

    def summaries(self) -> PaperFigure:
        """Draw figure 11, with the largest labels' subfolders standing for the users' albums."""
        sheet, sizes = FigureSheet(), self._ours.labels.sum(0)
        albums = [np.flatnonzero(has_label) for has_label in self._ours.labels.T]
        pies = [summarise(self._ours.theta[rows]) for rows in albums]
        for label in top_k(sizes, min(_MOST_ALBUMS, int(np.count_nonzero(sizes)))):
            rows, top = albums[label], sheet.next_row(LINE)
            title = f"{self._names[label]} ({count(len(rows), 'photo')})"
            top = sheet.text(0, top, WIDTH, title, 2, weight="bold") + _GAP
            snapshots = rows[np.unique(np.linspace(0, len(rows) - 1, 18).astype(int))]
            for place, row in enumerate(snapshots):
                x, y = place % 6 * 0.44, top + place // 6 * (0.42 * TILE_ASPECT + 0.02)
                sheet.photo(x, y, 0.42, self._sources[row].tile())
            self._pie(sheet, top, rows, pies[label])
        numbers: list[Sequence[object]] = [("album", "style", "share")]
        for name, pie in zip(self._names, pies, strict=True):
            for part in pie:
                style = OTHER_STYLES if part.style is None else part.style + 1
                numbers.append((name, style, round(part.share, 4)))
        caption = (
            "Style summaries, with the photos of one true label as an album. Left are evenly "
            "spaced photos of the album. Right is each style's influence in it, with the style's "
            "commonest label in the whole folder, and the album's top photos of the largest "
            "styles. Minor styles are grey."
        )
        return PaperFigure(sheet, caption, numbers)

    def _pie(self, sheet: FigureSheet, top: float, rows: Rows, pie: Sequence[Slice]) -> None:
        """Draw an album's pie and its legend, over the photos that lead its largest slices."""
        colours = [OTHER_COLOUR if p.style is None else self._colours[p.style] for p in pie]
        sheet.pie(2.8, top + 0.27, 1.4, [(p.share, c) for p, c in zip(pie, colours, strict=True)])
        left, y = 4.4, top
        for part, colour in zip(pie, colours, strict=True):
            name = OTHER_STYLES if part.style is None else self._name_of(part.style)
            sheet.block(left, y + 0.02, 0.08, 0.08, colour)
            sheet.text(left + 0.1, y, 0.34, f"{part.percent}%", weight="bold", align="right")
            y = sheet.text(left + 0.5, y, WIDTH - left - 0.5, name)
        # Slices take turns, so that each has a photo before any has two.
        leaders = [
            (rank, row, colour)
            for part, colour in zip(pie, colours, strict=True)
            if part.style is not None
            for rank, row in enumerate(r for r in self._ours.gallery(part.style) if r in rows)
        ]
        chosen = sorted(leaders, key=lambda leader: leader[0])[:4]
        chosen.sort(key=lambda leader: colours.index(leader[2]))
        step = (WIDTH - left + _GAP) / 4
        y = max(y + 2 * _GAP, top + 1.85 - (step - _GAP) * TILE_ASPECT)
        for place, (_, row, colour) in enumerate(chosen):
            below = sheet.photo(left + place * step, y, step - _GAP, self._sources[row].tile())
            sheet.block(left + place * step, below + 0.02, step - _GAP, 0.06, colour)

    def _strip(
        self,
        sheet: FigureSheet,
        x: float,
        y: float,
        step: float,
        rows: Rows,
        wanted: Sequence[int] | None,
    ) -> None:
        """Draw photos in a row. One that lacks a `wanted` label shows its true labels in red.

        With None for `wanted`, no photo is judged, and each shows its labels.
        """
        for place, row in enumerate(rows):
            left, width = x + place * step, step - _GAP
            is_wrong = wanted is not None and not self._ours.labels[row, list(wanted)].all()
            below = sheet.photo(left, y, width, self._sources[row].tile(), RED if is_wrong else "")
            if is_wrong or wanted is None:
                colour = RED if is_wrong else INK
                sheet.text(
                    left, below + 0.02, width, self._labels_of(row), 3, colour, align="center"
                )

    def _labels_of(self, row: int) -> str:
        return ", ".join(itertools.compress(self._names, self._ours.labels[row]))

    def _cells(self, rows: Rows) -> list[tuple[int, str, str]]:
        """Return the `_PHOTO_COLUMNS` of each photo."""
        paths = (printable(self._sources[row].path) for row in rows)
        return list(zip(itertools.count(1), paths, map(self._labels_of, rows)))

    def _shares(self, row: int, styles: Sequence[int]) -> list[float]:
        return [round(float(self._ours.theta[row, style]), 4) for style in styles]

    def _purity(self, fit: Examples, style: int) -> str:
        """Return a phrase such as "87% goth", for a style's commonest label."""
        if not (commonest := fit.commonest_label(style)):
            return "leads in no photo"
        return f"{commonest[1]:.0%} {self._names[commonest[0]]}"

    def _name_of(self, style: int) -> str:
        """Return a phrase such as "Style 2: goth", with the style's commonest label."""
        commonest = self._ours.commonest_label(style)
        return f"Style {style + 1}" + (f": {self._names[commonest[0]]}" if commonest else "")

    def _stands_for(self, label: int, style: int) -> str:
        return f"{self._names[label]} (style {style + 1})"

    def _title_of(self, mix: Mix) -> str:
        return " \N{MULTIPLICATION SIGN} ".join(map(self._stands_for, mix.labels, mix.styles))

    def _part(self, styles: Sequence[int]) -> str:
        """Return a phrase such as ", for 5 of the 25 styles", or "" if all are shown."""
        is_all = len(styles) == self._n_styles
        return "" if is_all else f", for {len(styles)} of the {self._n_styles} styles"


def _likeliest(phi: Phi, by_region: bool) -> list[Word]:
    """Return a topic's likeliest words: of each region in turn, or of all regions together."""
    ranked = sorted(phi, key=lambda word: -phi[word])
    if not by_region:
        return ranked[:_MONO_WORDS]
    in_regions = ([word for word in ranked if word.region == region] for region in _LETTERS)
    return [word for words in in_regions for word in words[:_WORDS_PER_REGION]]
