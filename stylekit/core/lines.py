"""A photo's line of JSON, as `export` and `describe --json` print it.

An outfit has some hundreds of numbers, so the text of many outfits is made at once, from arrays.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import ACCEPTED
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Flags, Rows, Theta
from stylekit.core.vocabulary import Word

_DECIMALS = 6  # of a style's share


class OutfitArrays(NamedTuple):
    """All that a line says of its outfit, for several outfits."""

    words: Sequence[Word]
    probabilities: NDArray[np.floating]  # (outfits, words)
    theta: Theta  # (outfits, styles)
    turns: Sequence[int]
    piece_outfits: Rows  # (pieces,): each piece's outfit, in rising order
    piece_regions: Sequence[str]
    piece_theta: Theta  # (pieces, styles)

    @classmethod
    def of(cls, outfit: Outfit) -> "OutfitArrays":
        """Return the arrays of one outfit."""
        pieces = outfit.piece_theta
        return cls(
            outfit.vocabulary,
            outfit.analysis.probabilities[None],
            outfit.theta[None],
            [outfit.analysis.turn],
            np.zeros(len(pieces), np.int64),
            list(pieces),
            np.reshape(list(pieces.values()), (len(pieces), len(outfit.theta))),
        )


def status_of(has_outfit: bool, reason: str | None) -> str:
    """Return the outcome of reading a file: "ok", "unreadable" or "no_outfit"."""
    return "ok" if has_outfit else "unreadable" if reason else "no_outfit"


def json_line(path: str, reason: str | None, outfit: str, more: Mapping[str, object]) -> str:
    """Return a file's line. `outfit` is from `outfit_fields`, or empty. `more` goes last."""
    fields = [f'"path": {json.dumps(path)}, "status": "{status_of(bool(outfit), reason)}"']
    if outfit:
        fields.append(outfit)
    if reason:
        fields.append(f'"reason": {json.dumps(reason)}')
    if more:
        fields.append(json.dumps(more)[1:-1])
    return f"{{{', '.join(fields)}}}\n"


def outfit_fields(outfits: OutfitArrays, every_word: bool = False) -> list[str]:
    """Return each outfit's part of its line. `every_word` adds the words not accepted."""
    mixtures = shares_as_text(outfits.piece_theta, ", ")
    pieces = [
        f'{{"region": "{region}", "theta": [{theta}]}}'
        for region, theta in zip(outfits.piece_regions, mixtures, strict=True)
    ]
    columns = (
        shares_as_text(outfits.theta, ", "),
        joined_by_outfit(pieces, outfits.piece_outfits, len(outfits.theta), ", "),
        _attributes(outfits, every_word),
        (f', "turned": {90 * turn}' if turn else "" for turn in outfits.turns),
    )
    return [
        f'"theta": [{theta}], "pieces": [{worn}], "attributes": [{words}]{turned}'
        for theta, worn, words, turned in zip(*columns, strict=True)
    ]


def shares_as_text(theta: Theta, separator: str) -> list[str]:
    """Return each mixture as text with six decimals, such as "0.250000, 0.750000".

    Shares are from 0 to 1 and so equally wide, which lets NumPy write a digit of all at once.
    """
    zeros = separator.join([f"{0:.{_DECIMALS}f}"] * theta.shape[1])
    codes = np.tile(np.frombuffer(zeros.encode(), np.uint8), (len(theta), 1))
    units = np.rint(theta.astype(float) * 10**_DECIMALS).astype(np.uint32)
    for place in (*range(_DECIMALS + 1, 1, -1), 0):  # from the right, passing over the point
        tens = units // 10
        codes[:, place :: _DECIMALS + 2 + len(separator)] += (units - 10 * tens).astype(np.uint8)
        units = tens
    text, width = codes.tobytes().decode(), len(zeros)
    return [text[row * width : (row + 1) * width] for row in range(len(theta))]


def joined_by_outfit(texts: list[str], outfits: Rows, count: int, separator: str) -> list[str]:
    """Join the texts of each of `count` outfits. `outfits` has each text's, in rising order."""
    starts = np.searchsorted(outfits, np.arange(count + 1)).tolist()
    return [separator.join(texts[start:end]) for start, end in pairwise(starts)]


def _attributes(outfits: OutfitArrays, every_word: bool) -> list[str]:
    """Return each outfit's words with their probabilities, as the items of a JSON array."""
    probabilities = outfits.probabilities.astype(np.float32)
    listed = probabilities >= ACCEPTED
    if every_word:
        listed |= _in_visible_region(outfits.words, probabilities)
    rows, columns = np.nonzero(listed)
    values, codes = np.unique(probabilities[listed], return_inverse=True)
    endings = np.array([f"{round(value, 4)}}}" for value in values.tolist()], object)
    texts = _openings(tuple(outfits.words))[columns] + endings[codes]
    return joined_by_outfit(texts.tolist(), rows, len(probabilities), ", ")


def _in_visible_region(words: Sequence[Word], probabilities: NDArray[np.float32]) -> Flags:
    """Return, as (outfits, words), whether any word of the word's region was asked."""
    regions = np.array([word.region for word in words])
    return (probabilities > 0) @ (regions[:, None] == regions)


@lru_cache(maxsize=4)
def _openings(words: tuple[Word, ...]) -> NDArray[np.object_]:
    """Return each word's JSON object, up to where its probability goes."""
    return np.array([json.dumps(w._asdict())[:-1] + ', "probability": ' for w in words], object)
