"""What all the lookbooks of a collection share until it is scanned, fitted or taught again."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Part
from stylekit.core.fit import Fit
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import Outfit, noun_for
from stylekit.core.pieces import DRESS, HOSIERY, LOWER, OUTER, UPPER
from stylekit.core.ranking import Bits, Flags, Rows
from stylekit.core.style import leading_style
from stylekit.core.vocabulary import Word
from stylekit.core.wording import Noun
from stylekit.errors import StylekitError
from stylekit.filters.listing import FileIndex
from stylekit.index.hnsw import StyleSearch
from stylekit.index.ivf import Codes, load_index, save_index
from stylekit.index.nearest import LookSearch, PieceSearch
from stylekit.lookbook.tiles import Tile, html_strip
from stylekit.shots.grouping import ShotFinder
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures
from stylekit.store.images import Images
from stylekit.styles.scheme import Scheme
from stylekit.tables.table import Table

_LOOK_SAMPLE, _NOUN_SAMPLE = 400, 100
_EDGES_FILE = "search.edges"
_UNREAD = -1
_WORTH_SAVING = 2000  # masks, which take about a second to read
_MOST_TOP = 0.6  # of the bottom's area; over the mask's own limit, since slivers are no pieces
_TRACE_OF_HAIR = 0.02  # of the bottom's area; with less, no head is in the photo


class Snapshot:
    """Cached arrays and indexes for one fit.

    `found` is the fit as it is stored, and `fit` is the same with the lessons of `scheme` applied.
    """

    def __init__(
        self,
        name: str,
        database: Database,
        images: Images,
        scheme: Scheme,
        stored_fit: Fit,
        table: Table | None,
        table_state: object,
    ) -> None:
        self.name, self.database, self.images = name, database, images
        self.scheme, self.stored_fit, self.fit = scheme, stored_fit, scheme.applied(stored_fit)
        self.analyses = Analyses(database, stored_fit.model.nets)
        self.file_index = FileIndex(Files(database), stored_fit, table, database.folder)
        self.shot_finder = ShotFinder(self.file_index, self.analyses, table_state)
        self._piece_searches: dict[str, PieceSearch] = {}
        self._by_word: dict[int, Bits] = {}

    @cached_property
    def present(self) -> Flags:
        """Whether each outfit's photo is still in the collection.

        A photo that has gone keeps its row for a while, so that it can return at no cost.
        """
        present = np.ones(len(self.fit.digests), bool)
        present[self.fit.index.rows_of(Pictures(self.database).gone())] = False
        return present

    @cached_property
    def leading(self) -> Rows:
        """The column of each outfit's style, or NO_STYLE."""
        return leading_style(self.fit.theta)

    @cached_property
    def unrefined_leading(self) -> Rows:
        """What `leading` would be if no style had been refined."""
        theta = self.scheme.unrefined_theta(self.stored_fit)
        return self.leading if theta is None else leading_style(theta)

    def outfit(self, row: int) -> Outfit:
        """Read the outfit in a row from the store."""
        digest = self.fit.digests[row].decode()
        analysis = self.analyses.get(digest)
        if not analysis:
            raise StylekitError(f"{self.name!r} has changed since it was opened. Look at it again.")
        return self.scheme.outfit(analysis, self.fit, row).drawn_by(self._outfit_html)

    def noun_of(self, rows: Rows) -> Noun:
        """Return what to call the outfits in these rows, going by an even sample of them."""
        with self.database.read_transaction():
            sample = rows[:: 1 + len(rows) // _NOUN_SAMPLE]
            digests = self.fit.digests[sample].astype(str).tolist()
            # A rescan by other nets may have deleted the analyses since this snapshot was taken.
            return noun_for(
                self.scheme.outfit(analysis, self.fit, row)
                for digest, row in zip(digests, sample.tolist(), strict=True)
                if (analysis := self.analyses.get(digest))
            )

    def _outfit_html(self, outfit: Outfit) -> str:
        return html_strip([Tile(outfit, self.images.thumbnail(outfit))])

    def has_any_word(self, words: Iterable[Word]) -> Bits:
        """Return a packed bit for each outfit, set if it has any of these words."""
        bits = np.zeros(-(-len(self.fit.digests) // 8), np.uint8)
        for column in (self.column_of[word] for word in words if word in self.column_of):
            if column not in self._by_word:  # eight words share a byte, so cache them all
                byte = np.ascontiguousarray(self.fit.features.word_bits[:, column // 8])
                first = column - column % 8
                self._by_word |= {first + bit: np.packbits(byte & (128 >> bit)) for bit in range(8)}
            bits |= self._by_word[column]
        return bits

    @cached_property
    def hem_only(self) -> Bits:
        """A packed bit for each outfit, set for a photo of a top with only the bottom's edge.

        Such a photo shows sleeves, but no shoes, and neither the length nor the shape of the
        bottom.
        """
        words = self.fit.model.words
        cuts = ("lower", "length"), ("lower", "shape")
        below = (w for w in words if w.region == "shoes" or (w.region, w.group) in cuts)
        return self.has_any_word(w for w in words if w.group == "sleeve") & ~self.has_any_word(
            below
        )

    def top_edge_only(self, among: Bits) -> Bits:
        """Find the photos of a bottom, cut below the head so that only the edge of a top shows.

        This takes each photo's mask, so it is read once, and only for those `among` whose
        pieces are mostly bottom.
        """
        asked = np.unpackbits(among, count=len(self.fit.digests)).view(bool)
        is_edge, areas = self._top_edges, self.fit.features.pieces.areas_by_kind
        top, bottom = areas[:, [OUTER, UPPER, DRESS]].sum(1), areas[:, [LOWER, HOSIERY]].sum(1)
        unread = np.flatnonzero(asked & (is_edge == _UNREAD) & (top <= _MOST_TOP * bottom))
        with self.database.read_transaction():
            for row in unread.tolist():
                analysis = self.analyses.get(self.fit.digests[row].decode())
                is_edge[row] = bool(analysis and _is_cut_above_waist(analysis.areas()))
        if len(unread) >= _WORTH_SAVING and self.fit.folder:
            save_index(self.fit.folder / _EDGES_FILE, {"tops": is_edge})
        return np.packbits(asked & (is_edge == 1))

    @cached_property
    def _top_edges(self) -> NDArray[np.int8]:
        """For each outfit, 1, 0 or _UNREAD. Rows that came after the file was saved are unread."""
        is_edge = np.full(len(self.fit.digests), _UNREAD, np.int8)
        if self.fit.folder and (saved := load_index(self.fit.folder / _EDGES_FILE)):
            known = saved["tops"][: len(is_edge)]
            is_edge[: len(known)] = known
        return is_edge

    @cached_property
    def column_of(self) -> dict[Word, int]:
        """The position of each word in the vocabulary."""
        return {word: column for column, word in enumerate(self.fit.model.words)}

    def probabilities(self, rows: Rows) -> NDArray[np.float32]:
        """Return the (rows, words) probabilities, with the user's words and corrections."""
        digests, word_edits = self.fit.digests[rows], self.scheme.word_edits
        values = self.analyses.probabilities(digests)
        if word_edits.changes_words:
            looks = self.fit.features.looks[rows][:, None]
            values = np.array(
                list(map(word_edits.probabilities, values, digests.astype(str), looks))
            )
        return values.astype(np.float32)

    @cached_property
    def look_sample(self) -> NDArray[np.float32]:
        """An evenly spaced sample of the look vectors, as (sample, 768)."""
        looks = self.fit.features.looks
        return unpack_looks(looks[:: 1 + len(looks) // _LOOK_SAMPLE])

    @cached_property
    def look_search(self) -> LookSearch:
        """The index of the outfits by look."""
        return LookSearch(self.fit.features.looks, self.fit.folder)

    def piece_search(self, region: str) -> PieceSearch:
        """Return the index of the pieces of one region."""

        def read(first: int) -> tuple[Rows, Codes]:
            indices, vectors = self.analyses.pieces(self.fit.digests[first:], region)
            return first + indices, vectors

        if region not in self._piece_searches:
            assert self.fit.folder
            path = self.fit.folder / f"search.{region}"
            self._piece_searches[region] = PieceSearch(len(self.fit.digests), read, path)
        return self._piece_searches[region]

    @cached_property
    def style_search(self) -> StyleSearch:
        """The index of the outfits by theta, which is built and saved if it is missing."""
        theta, folder = self.fit.theta, self.fit.folder
        if self.scheme.style_edits.changes_theta:  # the index is of the styles as they were found
            return StyleSearch.exact(theta)
        assert folder
        search = StyleSearch.load(theta, folder)
        if not search:
            search = StyleSearch.build(theta)
            search.save(folder)
        return search


def _is_cut_above_waist(areas: list[int]) -> bool:
    """Tell from a mask's areas that it has no head, and over twice as much bottom as top."""
    top = areas[Part.OUTER] + areas[Part.UPPER] + areas[Part.DRESS]
    bottom = areas[Part.LOWER] + areas[Part.HOSIERY]
    return 2 * top < bottom and areas[Part.HAIR] + areas[Part.HAT] < _TRACE_OF_HAIR * bottom
