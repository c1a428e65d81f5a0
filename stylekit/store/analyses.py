"""What the nets made of each picture: its outfit, and the outfit's pieces."""

import json
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import PIECE_SIZE, WHOLE_PHOTO, Analysis, Box, Swatches
from stylekit.core.fit import DIGEST, Digests, Features
from stylekit.core.pieces import STYLE_SIZE, Pieces
from stylekit.core.ranking import Flags, Rows
from stylekit.progress import Progress, quiet
from stylekit.store.database import Database

_FLOAT16 = np.dtype("<f2")
_CHUNK = 5000
_WANTED = "json_each(?) AS wanted CROSS JOIN outfits ON picture = wanted.value AND nets = ?"


class Analyses:
    """The analyses of one version of the nets."""

    def __init__(self, database: Database, nets: str) -> None:
        self._database, self.nets = database, nets

    def put(self, analyses: Mapping[str, Analysis | None]) -> None:
        """Store analyses by digest. None records that there is no outfit. An earlier one stands."""
        nets, run = self.nets, self._database.run_many
        new = {digest: analysis for digest, analysis in analyses.items() if not self.has(digest)}
        outfits = {digest: analysis for digest, analysis in new.items() if analysis}
        run("INSERT INTO analyses VALUES (?, ?, ?)", [(d, nets, d in outfits) for d in new])
        run(
            "INSERT INTO outfits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(digest, nets, *_columns(analysis)) for digest, analysis in outfits.items()],
        )
        run(
            "INSERT INTO pieces SELECT id, ?, ?, ?, ?, ? FROM outfits "
            "WHERE picture = ? AND nets = ?",
            [(*piece, digest, nets) for digest in outfits for piece in _pieces(outfits[digest])],
        )

    def has(self, digest: str) -> bool:
        """Return whether these nets have read a picture, with or without finding an outfit."""
        query = "SELECT 1 FROM analyses WHERE picture = ? AND nets = ?"
        return bool(self._database.value(query, digest, self.nets))

    def get(self, digest: str) -> Analysis | None:
        """Return a picture's analysis, or None if it is unread or shows no outfit."""
        rows = self._database.rows(
            "SELECT wearer, mask, probabilities, look, turn, others, region, swatches, vector, "
            "area FROM outfits LEFT JOIN pieces ON outfit = id "
            "WHERE picture = ? AND nets = ? ORDER BY number",
            *(digest, self.nets),
        )
        if not rows:
            return None
        wearer, mask, probabilities, look, turn, others = rows[0][:6]
        pieces = [row[6:] for row in rows if row[6]]
        return Analysis(
            Box(*json.loads(wearer)),
            mask,
            {region: list(map(tuple, json.loads(text))) for region, text, _, _ in pieces},
            np.frombuffer(probabilities, _FLOAT16),
            np.frombuffer(look, _FLOAT16),
            {region: np.frombuffer(vector, np.int8) for region, _, vector, _ in pieces if vector},
            turn,
            tuple(Box(*edges) for edges in json.loads(others)),
            {region: area for region, _, _, area in pieces if area is not None},
        )

    def wearer_by_any_nets(self, digest: str) -> Box | None:
        """Return the latest box of a picture's wearer, which its thumbnail was cut around."""
        query = "SELECT wearer FROM outfits WHERE picture = ? ORDER BY id DESC"
        edges = self._database.value(query, digest)
        return Box(*json.loads(edges)) if edges else None

    def wearers(self, digests: Digests) -> list[Box]:
        """Return the boxes of these outfits' wearers, or of their pieces if nobody is there."""
        boxes, query = [WHOLE_PHOTO] * len(digests), f"SELECT wanted.key, wearer FROM {_WANTED}"
        for index, edges in self._database.rows(query, _listed(digests), self.nets):
            boxes[index] = Box(*json.loads(edges))
        return boxes

    def swatches(self, digests: Digests) -> list[Swatches]:
        """Return the colours of these outfits' pieces."""
        swatches: list[Swatches] = [{} for _ in digests]
        for index, region, text in self._database.rows(
            f"SELECT wanted.key, region, swatches FROM {_WANTED} "
            "CROSS JOIN pieces ON outfit = outfits.id",
            *(_listed(digests), self.nets),
        ):
            swatches[index][region] = json.loads(text)
        return swatches

    def outfits(self, after: int = 0) -> Digests:
        """Return the sorted digests of the outfits whose ids come after `after`."""
        digests = [np.empty(0, DIGEST)]
        query = "SELECT picture, id FROM outfits WHERE id > ? AND +nets = ? ORDER BY id LIMIT ?"
        while rows := self._database.rows(query, after, self.nets, _CHUNK):
            digests.append(np.array([digest for digest, _ in rows], DIGEST))
            after = rows[-1][1]
        return np.sort(np.concatenate(digests))

    def features(self, digests: Digests, words: int, progress: Progress = quiet) -> Features:
        """Return the features of these outfits, in their order."""

        def chunks() -> Iterator[Features]:
            for start in range(0, len(digests), _CHUNK):
                progress("Reading analyses", start, len(digests))
                yield self._features(digests[start : start + _CHUNK])

        return Features.joined(chunks(), len(digests), words)

    def _features(self, digests: Digests) -> Features:
        wanted = _listed(digests), self.nets
        rows = self._database.rows(
            f"SELECT probabilities, look FROM {_WANTED} ORDER BY wanted.key", *wanted
        )
        probabilities, looks = (
            np.frombuffer(b"".join(column), _FLOAT16).reshape(len(rows), -1)
            for column in zip(*rows, strict=True)
        )
        pieces = self._database.rows(
            f"SELECT wanted.key, region, area, substr(vector, 1, {STYLE_SIZE}) FROM {_WANTED} "
            "CROSS JOIN pieces ON outfit = outfits.id WHERE area NOT NULL",
            *wanted,
        )
        return Features.pack(probabilities, looks, Pieces.gather(len(rows), pieces))

    def pieces(self, digests: Digests, region: str) -> tuple[Rows, NDArray[np.int8]]:
        """Return which outfits have a vector for a region, and those, (pieces, piece size)."""
        indices, vectors = [], []
        for start in range(0, len(digests), _CHUNK):
            rows = self._database.rows(
                f"SELECT wanted.key, vector FROM {_WANTED} CROSS JOIN pieces "
                "ON outfit = outfits.id WHERE region = ? AND vector NOT NULL",
                *(_listed(digests[start : start + _CHUNK]), self.nets, region),
            )
            indices += [start + index for index, _ in rows]
            vectors.append(b"".join(vector for _, vector in rows))
        codes = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, self._piece_size())
        return np.array(indices, np.int64), codes

    def _piece_size(self) -> int:
        """Return the length of these nets' piece vectors, or today's if they kept none."""
        query = (
            "SELECT length(vector) FROM outfits CROSS JOIN pieces ON outfit = outfits.id "
            "WHERE +nets = ? AND vector NOT NULL LIMIT 1"
        )
        return self._database.value(query, self.nets) or PIECE_SIZE

    def probabilities(self, digests: Digests) -> NDArray[np.float16]:
        """Return the (outfits, words) probabilities of a few outfits."""
        return self.probabilities_and_turns(digests)[1]

    def probabilities_and_turns(
        self, digests: Digests
    ) -> tuple[Flags, NDArray[np.float16], list[int]]:
        """Return which of a few pictures have an outfit, and those outfits' words and turns."""
        query = f"SELECT wanted.key, probabilities, turn FROM {_WANTED} ORDER BY wanted.key"
        rows = self._database.rows(query, _listed(digests), self.nets)
        has_outfit = np.zeros(len(digests), bool)
        has_outfit[[row[0] for row in rows]] = True
        values = np.frombuffer(b"".join(row[1] for row in rows), _FLOAT16)
        return has_outfit, values.reshape(len(rows), -1 if rows else 0), [row[2] for row in rows]

    def forget_other_nets(self) -> None:
        """Delete other nets' analyses of the pictures that these nets have read."""
        self._database.rows(
            "DELETE FROM analyses WHERE nets != ?1 AND EXISTS (SELECT 1 FROM analyses AS newer "
            "WHERE newer.picture = analyses.picture AND newer.nets = ?1)",
            self.nets,
        )


def _listed(digests: Digests) -> str:
    """Return digests as a JSON array, for SQLite's `json_each`."""
    return json.dumps(digests.astype(str).tolist())


def _columns(analysis: Analysis) -> tuple[bytes, bytes, str, bytes, int, str]:
    """Return an analysis as the values of its row in `outfits`."""
    vectors = analysis.probabilities, analysis.look
    probabilities, look = (np.asarray(vector, _FLOAT16).tobytes() for vector in vectors)
    wearer, others = json.dumps(analysis.wearer), json.dumps(analysis.others)
    return probabilities, look, wearer, analysis.mask_png, analysis.turn, others


def _pieces(analysis: Analysis) -> Iterator[tuple[int, str, str, bytes | None, int | None]]:
    """Yield the values of each of an analysis's rows in `pieces`."""
    for number, (region, swatches) in enumerate(analysis.swatches.items()):
        vector = analysis.pieces.get(region)
        code = None if vector is None else vector.tobytes()
        yield number, region, json.dumps(swatches), code, analysis.piece_areas.get(region)
