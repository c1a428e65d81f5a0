"""Every file of a lookbook, copies and failures included, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.dates import PhotoDate
from stylekit.core.fit import DIGEST, Fit
from stylekit.core.lines import OutfitArrays
from stylekit.core.pieces import DRESS, KINDS, LOWER, WHOLE
from stylekit.core.ranking import Flags, Rows
from stylekit.core.reading import Reading
from stylekit.core.style import leading_style
from stylekit.filters import selection
from stylekit.lookbook import Lookbook
from stylekit.store.files import FileRecord

_BATCH = 1000


class ExportedFile(NamedTuple):
    """What an export says of a file, apart from its outfit."""

    path: str
    reason: str | None
    copy_of: str | None
    shot_of: str | None
    taken: PhotoDate | None


@dataclass(frozen=True)
class ExportBatch:
    """Some files of an export. Those that show an outfit have a row each in `fit`."""

    lookbook: Lookbook
    files: list[ExportedFile]
    fit: Fit
    has_outfit: Flags  # (files,)
    rows: Rows  # of those files, in their order
    predicted: NDArray[np.float16]  # (rows, words): the nets' probabilities, before any lesson
    turns: list[int]

    def by_file(self, by_outfit: Sequence[Any], missing: object) -> list[Any]:
        """Spread a value for each of `rows` over the files. Those with no outfit get `missing`."""
        values = iter(by_outfit)
        return [next(values) if found else missing for found in self.has_outfit.tolist()]

    def styles(self) -> list[str | None]:
        """Return the name of the style that leads in each file, where one does."""
        names = [*(style.name for style in self.lookbook.styles), None]
        columns = leading_style(self.fit.theta[self.rows]).tolist()
        return self.by_file([names[column] for column in columns], None)

    def records(self) -> Rows:
        """Return each file's row of the user's table, or EMPTY."""
        return np.array([self.lookbook.files.record_of(file.path) for file in self.files])

    def outfits(self) -> OutfitArrays:
        """Return the outfits of `rows` as arrays, with the user's taught and corrected words."""
        fit, rows, edits = self.fit, self.rows, self.lookbook.scheme.word_edits
        digests, probabilities = fit.digests[rows], self.predicted
        if edits.changes_words:
            looks = fit.features.looks[rows][:, None]
            edited = map(edits.probabilities, probabilities, digests.astype(str), looks)
            probabilities = np.array(list(edited))
        outfits, kinds = np.nonzero(fit.features.pieces.worn[rows])
        is_told = (kinds != WHOLE) & fit.model.reads_pieces
        return OutfitArrays(
            edits.words,
            probabilities.reshape(len(rows), len(edits.words)),
            fit.theta[rows],
            self.turns,
            outfits[is_told],
            [KINDS[LOWER if kind == DRESS else kind] for kind in kinds[is_told].tolist()],
            fit.piece_theta[fit.features.pieces.indices(rows)[is_told]],
        )

    def readings(self) -> Iterator[Reading]:
        """Yield each file with its whole analysis, which is slower to read than `outfits`."""
        analyses = self.lookbook.snapshot.analyses
        for file, row in zip(self.files, self.by_file(self.rows.tolist(), None), strict=True):
            analysis = None if row is None else analyses.get(self.fit.digests[row].decode())
            outfit = self.lookbook.scheme.outfit(analysis, self.fit, row) if analysis else None
            yield Reading(**file._asdict(), outfit=outfit)


def batches(lookbook: Lookbook) -> Iterator[ExportBatch]:
    """Yield the selection's files in the order of their paths; of the whole, failures too."""
    files, index = lookbook.files, lookbook.files.index
    records = iter(index.store)
    if lookbook.selection != selection.WHOLE:
        paths = set(map(index.path, files.entries.tolist()))
        records = (record for record in records if record.path in paths)
    # Looking up a file's original is slow, and only a picture with several files can have one.
    original = lookbook.copies.original
    sizes = np.bincount(original[index.rows[index.rows >= 0]], minlength=len(original))
    repeated = set(lookbook.digests[sizes[original] > 1].astype(str).tolist())
    while chunk := list(islice(records, _BATCH)):
        yield _batch(lookbook, chunk, repeated)


def _batch(lookbook: Lookbook, records: list[FileRecord], repeated: set[str]) -> ExportBatch:
    """Look up some files' outfits. `repeated` has the digests that may be copies."""
    fit, analyses = lookbook.snapshot.fit, lookbook.snapshot.analyses
    digests = np.array([record.digest or "" for record in records], DIGEST)
    has_outfit, predicted, turns = analyses.probabilities_and_turns(digests)
    file_rows = fit.index.find(digests)
    rows = file_rows[has_outfit]
    if (rows < 0).any():  # a scan has read more since the fit
        wanted, rows = np.unique(digests[has_outfit], return_inverse=True)
        fit = lookbook.scheme.infer(analyses.features(wanted, len(lookbook.model.words)), wanted)
    files, covers = [], lookbook.files.cover_paths(file_rows)
    for record, is_found, cover in zip(records, has_outfit.tolist(), covers, strict=True):
        path, digest, reason, taken = record
        if digest and not (is_found or analyses.has(digest)):
            reason = "not analysed yet; finish the rescan"
        shown = lookbook.files.copy_of(path, digest) if digest in repeated else None
        files.append(ExportedFile(path, reason, shown, None if cover == path else cover, taken))
    return ExportBatch(lookbook, files, fit, has_outfit, rows, predicted, turns)
