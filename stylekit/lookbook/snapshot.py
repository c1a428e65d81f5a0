"""What all the lookbooks of a collection share until it is scanned, fitted or taught again."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Part
from stylekit.core.fit import Fit
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Bits, Flags, Rows
from stylekit.core.style import leading_style
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError
from stylekit.filters.listing import FileIndex
from stylekit.index.hnsw import StyleSearch
from stylekit.index.ivf import Codes, load_index, save_index
from stylekit.index.nearest import LookSearch, PieceSearch
from stylekit.lookbook.tiles import Tile, html_strip
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures
from stylekit.store.images import Images
from stylekit.styles.scheme import Scheme
from stylekit.tables.table import Table

_SOME = 400
_EDGES_FILE = "search.edges"
_UNREAD = -1
_WORTH_SAVING = 2000  # masks, which take about a second to read
_TRACE_OF_HAIR = 0.02  # beside the bottom's area


class Snapshot:
    """`fit` is `found`, with the lessons of `scheme`."""

    def __init__(
        self,
        name: str,
        database: Database,
        images: Images,
        scheme: Scheme,
        found: Fit,
        table: Table | None,
    ) -> None:
        self.name, self.database, self.images = name, database, images
        self.scheme, self.found, self.fit = scheme, found, scheme.applied(found)
        self.analyses = Analyses(database, found.model.nets)
        self.file_index = FileIndex(Files(database), found, table)
        self._piece_searches: dict[str, PieceSearch] = {}
        self._by_word: dict[int, Bits] = {}

    @cached_property
    def present(self) -> Flags:
        """A picture that has gone keeps its row for a while, so that it can return at no cost."""
        present = np.ones(len(self.fit.digests), bool)
        present[self.fit.index.rows_of(Pictures(self.database).gone())] = False
        return present

    @cached_property
    def leading(self) -> Rows:
        """The column of each outfit's style, or NO_STYLE."""
        return leading_style(self.fit.theta)

    @cached_property
    def unrefined_leading(self) -> Rows:
        """The same as `leading_style`, as it would be if no style had been refined."""
        theta = self.scheme.unrefined_theta(self.found)
        return self.leading if theta is None else leading_style(theta)

    def outfit(self, row: int) -> Outfit:
        digest = self.fit.digests[row].decode()
        analysis = self.analyses.get(digest)
        if not analysis:
            raise StylekitError(f"{self.name!r} has changed since it was opened. Look at it again.")
        return self.scheme.outfit(digest, analysis, self.fit.theta[row]).drawn_by(self._drawn)

    def _drawn(self, outfit: Outfit) -> str:
        return html_strip([Tile(outfit, self.images.thumbnail(outfit))])

    def wearing(self, words: Iterable[Word]) -> Bits:
        """A bit for each outfit, set if it has any of these words."""
        found = np.zeros(-(-len(self.fit.digests) // 8), np.uint8)
        for column in (self.column_of[word] for word in words if word in self.column_of):
            if column not in self._by_word:  # a byte's eight words cost the time of one
                byte = np.ascontiguousarray(self.fit.features.word_bits[:, column // 8])
                first = column - column % 8
                self._by_word |= {first + bit: np.packbits(byte & (128 >> bit)) for bit in range(8)}
            found |= self._by_word[column]
        return found

    @cached_property
    def hem_only(self) -> Bits:
        """Photos of a top, with only the edge of the bottom: no cut of it, and no feet."""
        words = self.fit.model.words
        below = (
            w
            for w in words
            if w.region == "shoes" or w[:2] in (("lower", "length"), ("lower", "shape"))
        )
        return self.wearing(w for w in words if w.group == "sleeve") & ~self.wearing(below)

    def top_edge_only(self, among: Bits) -> Bits:
        """Find the photos of a bottom, cut below the head so that only the edge of a top shows.

        This takes each photo's mask, so only those `among` are read, and each of them once.
        """
        asked = np.unpackbits(among, count=len(self.fit.digests)).view(bool)
        verdicts = self._top_edges
        unread = np.flatnonzero(asked & (verdicts == _UNREAD))
        with self.database.read_transaction():
            for row in unread.tolist():
                analysis = self.analyses.get(self.fit.digests[row].decode())
                verdicts[row] = bool(analysis and _is_cut_above_waist(analysis.areas()))
        if len(unread) >= _WORTH_SAVING and self.fit.folder:
            save_index(self.fit.folder / _EDGES_FILE, {"tops": verdicts})
        return np.packbits(asked & (verdicts == 1))

    @cached_property
    def _top_edges(self) -> NDArray[np.int8]:
        """For each outfit, 1, 0 or _UNREAD. Rows that came after the file was saved are unread."""
        verdicts = np.full(len(self.fit.digests), _UNREAD, np.int8)
        if self.fit.folder and (saved := load_index(self.fit.folder / _EDGES_FILE)):
            known = saved["tops"][: len(verdicts)]
            verdicts[: len(known)] = known
        return verdicts

    @cached_property
    def column_of(self) -> dict[Word, int]:
        return {word: column for column, word in enumerate(self.fit.model.words)}

    def probabilities(self, rows: Rows) -> NDArray[np.float32]:
        """(rows, words), with the user's own."""
        digests, word_edits = self.fit.digests[rows], self.scheme.word_edits
        said = self.analyses.probabilities(digests)
        if word_edits.changes_words:
            looks = self.fit.features.looks[rows][:, None]
            said = np.array(list(map(word_edits.probabilities, said, digests.astype(str), looks)))
        return said.astype(np.float32)

    @cached_property
    def some_looks(self) -> NDArray[np.float32]:
        looks = self.fit.features.looks
        return unpack_looks(looks[:: 1 + len(looks) // _SOME])

    @cached_property
    def look_search(self) -> LookSearch:
        return LookSearch(self.fit.features.looks, self.fit.folder)

    def piece_search(self, region: str) -> PieceSearch:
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
        theta, folder = self.fit.theta, self.fit.folder
        if self.scheme.style_edits.changes_theta:  # the index is of the styles as they were found
            return StyleSearch.exact(theta)
        assert folder
        if not (search := StyleSearch.load(theta, folder)):
            search = StyleSearch.build(theta)
            search.save(folder)
        return search


def _is_cut_above_waist(areas: list[int]) -> bool:
    """Tell from a mask's areas that it has no head, and over twice as much bottom as top."""
    top = areas[Part.OUTER] + areas[Part.UPPER] + areas[Part.DRESS]
    bottom = areas[Part.LOWER] + areas[Part.HOSIERY]
    return 2 * top < bottom and areas[Part.HAIR] + areas[Part.HAT] < _TRACE_OF_HAIR * bottom
