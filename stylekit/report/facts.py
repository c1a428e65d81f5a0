"""What can be said of some outfits by counting, unless the count rests on doubtful words."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.albums import Album
from stylekit.albums.certainty import SURE, is_trusted, plain_name
from stylekit.albums.wardrobe import Piece, pieces_in
from stylekit.core.analysis import ACCEPTED
from stylekit.core.ranking import Rows, top_k
from stylekit.core.text import listed
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count

_SURE_SHARE = 0.6  # of the photos in a count, this many must be sure
_USUAL_SHARE = 0.15  # of the outfits, from which a piece is worth a sentence
_USUAL_SHARE_ALONE = 0.08  # a photo of one piece has fewer words to share out
_GARMENTS = ("outer", "upper", "lower")
_PRINTS = {"floral": "florals", "striped": "stripes", "checked": "checks", "polka-dot": "dots"}


class Tally(NamedTuple):
    """A piece or a print, and the outfits that have it."""

    name: str  # such as "black boots"
    words: tuple[Word, ...]
    outfits: int
    surest: Rows  # the indices in the album of those that surely have it, the surest first


class Facts:
    """Counts the words of an album, or of its outfits at some indices."""

    def __init__(
        self, album: Album, chances: NDArray[np.float32], indices: Rows | None = None
    ) -> None:
        """`chances` is `album.probabilities()`, which is slow to read for each part anew."""
        self._album, self._noun = album, album.noun
        self._indices = np.arange(len(album)) if indices is None else indices
        self._chances = chances[self._indices]
        self._column = {word: column for column, word in enumerate(album.vocabulary)}
        self._pieces = _pieces_in(tuple(album.lookbook.model.words))

    def description(self) -> dict[str, str]:
        """Return a few sentences by subject. Each stands alone, since any may be struck."""
        of_all = f"of your {count(len(self._indices), self._noun)}"
        if self._noun != "outfit":
            verb = "are" if self._noun == "piece" else "show"
            sentences = {"pieces": _sentence(self.articles()[:4], of_all, verb)}
        else:
            sentences = {
                "pieces": _bottoms_sentence(self.articles(["lower"])[:2], of_all),
                "tops": _wear("On top you wear", self.articles(["upper"])[:2]),
                "layers": _wear("You add", self.articles(["outer"])[:2]),
                "shoes": _finish(self.articles(["shoes"])[:2]),
                "extras": _wear("As for extras, you have", self.articles(["global"])[:2]),
            }
        sentences["prints"] = self._prints_sentence()
        return {subject: sentence for subject, sentence in sentences.items() if sentence}

    def articles(self, regions: Sequence[str] = (*_GARMENTS, "shoes")) -> list[Tally]:
        """Return the usual articles of some regions, the commonest first."""
        alone = (piece.words for piece in self._pieces if len(piece.words) == 1)
        return self._usual([self._tally(words) for words in alone if words[0].region in regions])

    def signatures(self) -> list[Tally]:
        """Return the pieces, such as "black boots", that recur: one of each article."""
        pairs = (self._tally(piece.words) for piece in self._pieces if len(piece.words) > 1)
        by_article: dict[Word, Tally] = {}
        for tally in sorted(filter(None, pairs), key=lambda tally: -tally.outfits):
            by_article.setdefault(tally.words[0], tally)
        return list(by_article.values())

    def _prints_sentence(self) -> str:
        """Count the outfits with the commonest print, on any garment."""
        tallies = []
        for adjective, name in _PRINTS.items():
            words = [w for w in self._column if w.region in _GARMENTS and w.group == "pattern"]
            words = [w for w in words if plain_name(w) == adjective and self._is_trusted(w)]
            tallies.append(self._counted(name, tuple(words), self._of(words).max(1, initial=0)))
        if not (usual := self._usual(tallies)):
            return ""
        counts = [f"{usual[0].name} in {count(usual[0].outfits, self._noun)}"]
        counts += [f"{tally.name} in {tally.outfits:,}" for tally in usual[1:2]]
        return f"There are {listed(counts)}."

    def _tally(self, words: tuple[Word, ...]) -> Tally | None:
        """Count the outfits that have an article and, if one is given, its colour or print."""
        if not all(map(self._is_trusted, words)):
            return None
        name = " ".join(map(plain_name, reversed(words)))
        return self._counted(name, words, self._of(words).min(1))

    def _counted(
        self, name: str, words: tuple[Word, ...], chances: NDArray[np.float32]
    ) -> Tally | None:
        """Return a tally, unless it is of one outfit alone or too many of them are doubtful."""
        outfits, sure = int((chances >= ACCEPTED).sum()), int((chances >= SURE).sum())
        if sure < max(2, _SURE_SHARE * outfits):
            return None
        return Tally(name, words, outfits, self._indices[top_k(chances, sure)])

    def _usual(self, tallies: Sequence[Tally | None]) -> list[Tally]:
        share = _USUAL_SHARE if self._noun == "outfit" else _USUAL_SHARE_ALONE
        usual = (t for t in tallies if t and t.outfits >= share * len(self._indices))
        return sorted(usual, key=lambda tally: -tally.outfits)

    def _of(self, words: Sequence[Word]) -> NDArray[np.float32]:
        return self._chances[:, [self._column[word] for word in words]]

    def _is_trusted(self, word: Word) -> bool:
        return is_trusted(word, self._album.lookbook.model.nets, self._noun == "piece")


def capitalised(text: str) -> str:
    """Return a text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def plural(name: str) -> str:
    """Return "dresses" for "dress", and "jeans" for "jeans"."""
    if name.endswith("ss"):
        return f"{name}es"
    return name if name.endswith("s") else f"{name}s"


def one(name: str) -> str:
    """Return "a dress" for "dress", and "jeans" for "jeans"."""
    return name if plural(name) == name else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


@cache
def _pieces_in(vocabulary: tuple[Word, ...]) -> list[Piece]:
    return pieces_in(list(vocabulary))


def _sentence(tallies: Sequence[Tally], of_all: str, verb: str) -> str:
    """Return "9 of your 40 pieces are shirts and 6 are jeans."."""
    clauses = [
        f"{tally.outfits:,}{'' if place else f' {of_all}'} {verb} {plural(tally.name)}"
        for place, tally in enumerate(tallies)
    ]
    return f"{listed(clauses)}." if clauses else ""


def _bottoms_sentence(tallies: Sequence[Tally], of_all: str) -> str:
    """Return "17 of your 30 outfits are dresses, and 8 are built on trousers."."""
    clauses = [
        f"{tally.outfits:,}{'' if place else f' {of_all}'} are "
        + ("dresses" if tally.name == "dress" else f"built on {one(tally.name)}")
        for place, tally in enumerate(tallies)
    ]
    return f"{', and '.join(clauses)}." if clauses else ""


def _wear(opening: str, tallies: Sequence[Tally]) -> str:
    """Return "You add a coat in 9 outfits and a blazer in 5."."""
    clauses = [
        f"{one(tally.name)} in {f'{tally.outfits:,}' if place else count(tally.outfits, 'outfit')}"
        for place, tally in enumerate(tallies)
    ]
    return f"{opening} {listed(clauses)}." if clauses else ""


def _finish(shoes: Sequence[Tally]) -> str:
    """Return "Boots finish 14 outfits, and heels 6."."""
    clauses = [f"{capitalised(t.name)} finish {count(t.outfits, 'outfit')}" for t in shoes[:1]]
    clauses += [f"{tally.name} {tally.outfits:,}" for tally in shoes[1:]]
    return f"{', and '.join(clauses)}." if clauses else ""
