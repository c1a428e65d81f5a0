"""The pieces and combinations of an album: the most worn, and those that stand out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.albums.certainty import is_trusted
from stylekit.albums.selling import hem_only
from stylekit.albums.wardrobe import pieces_in, wearing
from stylekit.comparing import MIN_GROUP_SIZE, shared_words, statistics
from stylekit.comparing.fixed import fixed_in
from stylekit.comparing.phrases import FEW, capitalised, percent, piece_phrase
from stylekit.comparing.survey import Feature, Survey, is_one_piece
from stylekit.core.ranking import Flags, top_k, weighted_lift
from stylekit.core.vocabulary import Word
from stylekit.core.wording import key_of
from stylekit.filters.buckets import NO_GROUP

FEWEST = 3  # outfits, for anything to be said of a piece

_MOST_COUNTED = 500  # pieces, the commonest
_MOST_PAIRED = 80
_LEAST_LIFT, _FEWEST_TOGETHER = 1.5, 5
_KEY_SHARE, _KEY_LIFT = 0.06, 1.4  # the least that a key piece has in its style
_COMMON_PAIR = 0.04  # of the outfits
_SMALL_SHARE = 0.05
_FROM_THE_TOP = ("outer", "upper", "lower", "shoes")


class Fact(NamedTuple):
    """How many outfits have a piece or a combination."""

    feature: Feature
    outfits: int
    total: int
    usual: float | None = None  # the share that it is held against
    among: str = ""  # which outfits are counted, unless all are

    @property
    def share(self) -> float:
        """The share of the outfits that have it."""
        return self.outfits / self.total

    @property
    def is_of_few(self) -> bool:
        """Whether it is counted among too few outfits for a percentage."""
        return self.total < FEW

    @property
    def figures(self) -> tuple[str, str]:
        """Its share, or among few its count, and the usual share if it has one."""
        if self.is_of_few:
            usual = "" if self.usual is None else percent(self.usual)
            return f"{self.outfits} of {self.total}", usual
        if self.usual is None:
            return percent(self.share), ""
        decimal_under = 1 if self.share < _SMALL_SHARE else 0.0095
        return percent(self.share, decimal_under), percent(self.usual, decimal_under)

    @property
    def tally(self) -> str:
        """Its count as text, such as "12 of 40 with the shoes in view"."""
        return f"{self.outfits:,} of {self.total:,} {self.among}".strip()

    @property
    def footnote(self) -> str:
        """What its figure leaves unsaid: its count, and which outfits are counted."""
        return self.among if self.is_of_few else self.tally

    def to_json(self) -> dict[str, Any]:
        """Return it as JSON, with its shares rounded."""
        usual = None if self.usual is None else round(self.usual, 4)
        counts = {"outfits": self.outfits, "total": self.total, "share": round(self.share, 4)}
        return {"name": self.feature.phrase, **counts, "usual": usual, "among": self.among or None}


def without_hems(album: Album) -> Album:
    """Return an album without the words of a bottom of which a photo shows only the edge."""
    if not album.stored:
        return album
    words, bits = album.vocabulary, album.word_bits().copy()
    dresses = np.packbits([is_one_piece(word, words) for word in words])
    is_hem = hem_only(album.stored, album.stored.shown)
    is_hem &= ~(bits & dresses).any(1)
    bits[is_hem] &= np.packbits([word.region != "lower" for word in words])
    return replace(album, word_bits=lambda: bits)


def common_pieces(album: Album) -> list[Feature]:
    """Return an album's commonest pieces whose words are measured to be mostly right."""
    nets, is_alone, words = album.lookbook.model.nets, album.noun == "piece", album.vocabulary
    trusted = {word for word in words if is_trusted(word, nets, is_alone)}
    pieces = [piece for piece in pieces_in(words) if trusted.issuperset(piece.words)]
    if not pieces:
        return []
    counts = wearing(album, pieces).sum(0)
    chosen = top_k(counts, min(_MOST_COUNTED, int((counts >= FEWEST).sum())))
    return [_feature(piece_phrase(pieces[k].words), pieces[k].words, words) for k in chosen]


def most_worn(survey: Survey) -> list[Fact]:
    """Return the bare articles of a survey of pieces, the most worn first."""
    counts, total = survey.counts.sum(1), int(survey.sizes.sum())
    facts = (Fact(survey.features[k], int(counts[k]), total) for k in top_k(counts, len(counts)))
    return [fact for fact in facts if not fact.feature.more]


def key_pieces(survey: Survey, group: int) -> list[Fact]:
    """Return the pieces that mark one group of a survey, each beside its share of all groups."""
    counts, total = survey.counts[:, group], int(survey.sizes[group])
    if total == survey.sizes.sum():
        return []
    shares, usual = counts / total, survey.counts.sum(1) / survey.sizes.sum()
    # A group that is most of the album cannot differ much from it.
    stands_out = shares >= usual * min(_KEY_LIFT, (survey.sizes.sum() / total) ** 0.25)
    is_often = (shares >= 2 * _KEY_SHARE) | ((shares >= _KEY_SHARE) & (counts >= _FEWEST_TOGETHER))
    is_key = stands_out & is_often & (counts >= FEWEST)
    scores = np.sqrt(shares) * (np.log((shares + 0.01) / (usual + 0.01)) + 0.01) * is_key
    return _varied(
        Fact(survey.features[k], int(counts[k]), total, float(usual[k]))
        for k in top_k(scores, int(is_key.sum()))
    )


def distinctive(album: Album, other: Album, counted: Flags) -> list[Fact]:
    """Return the pieces that an album has clearly more often than `other`'s `counted` outfits."""
    # Testing only the album's own pieces would pick the winners first, and so overstate them.
    features = list({f.key: f for f in common_pieces(other) + common_pieces(album)}.values())
    if len(album) < MIN_GROUP_SIZE or not features:
        return []
    group_of = np.append(np.zeros(len(album), int), np.where(counted, 1, NO_GROUP))
    no_styles = np.zeros((len(group_of), 0), np.float32)
    survey = Survey([], no_styles, *shared_words(album, other), group_of, 2, features)
    rows = [
        row
        for row in survey.differences([0], [1], fixed_in(album).covers)
        if row.is_finding and row.a >= _LEAST_LIFT * row.b and row.counts[0] >= FEWEST
    ]
    rows.sort(key=lambda row: -weighted_lift(np.array(row.a), np.array(row.b + 0.005)))
    return _varied(Fact(r.feature, r.counts[0], r.totals[0], r.b, r.among) for r in rows)


def combinations(survey: Survey, vocabulary: Sequence[Word]) -> tuple[list[Fact], list[Fact]]:
    """Return the most worn pairs of articles, and the pairs of pieces that are more than chance.

    Chance is how often two pieces would meet if each were chosen without regard to the other,
    among the outfits in which both their regions show an article.
    """
    from scipy.stats import false_discovery_control

    wearable = (f for f in survey.features if f.words[0].region in _FROM_THE_TOP)
    pieces = [feature for feature, _ in zip(wearable, range(_MOST_PAIRED), strict=False)]
    pieces.sort(key=lambda feature: _FROM_THE_TOP.index(feature.words[0].region))
    regions = np.array([_FROM_THE_TOP.index(feature.words[0].region) for feature in pieces])
    first, second = np.nonzero(regions[:, None] < regions)
    if not len(first):
        return [], []
    worn = np.array([survey.has(feature) for feature in pieces], np.float32)
    filled = np.array([_has_article(survey, vocabulary, region) for region in _FROM_THE_TOP], "f4")
    both = (worn @ worn.T)[first, second].astype(int)
    beside = (worn @ filled.T).astype(int)  # (pieces, regions)
    with_first, with_second = beside[first, regions[second]], beside[second, regions[first]]
    eligible = (filled @ filled.T).astype(int)[regions[first], regions[second]]
    expected = with_first * with_second / np.maximum(eligible, 1)
    p = statistics.fisher(
        np.column_stack([both, with_second - both]),
        np.column_stack([with_first, eligible - with_first]),
    )
    is_clear = false_discovery_control(p) < statistics.FALSE_DISCOVERY_RATE
    is_clear &= (both >= _FEWEST_TOGETHER) & (both >= _LEAST_LIFT * expected)
    total = int(survey.sizes.sum())
    is_bare = np.array([not feature.more for feature in pieces])
    is_common = is_bare[first] & is_bare[second] & (both >= max(FEWEST, _COMMON_PAIR * total))

    def fact(pair: int) -> Fact:
        one, other = pieces[first[pair]], pieces[second[pair]]
        feature = _feature(f"{one.phrase} with {other.phrase}", one.words + other.words, vocabulary)
        return Fact(feature, int(both[pair]), total, float(expected[pair] / total))

    lifts = np.sqrt(both) * np.log((both + 1) / (expected + 1))
    common = (fact(k)._replace(usual=None) for k in top_k(both * is_common, int(is_common.sum())))
    clear = map(fact, top_k(lifts * is_clear, int(is_clear.sum())).tolist())
    return _varied(common, 3), _varied(clear, 2)


def _has_article(survey: Survey, vocabulary: Sequence[Word], region: str) -> Flags:
    """Return whether each outfit has an article in a region. A dress counts as a bottom alone."""
    articles = (word for word in vocabulary if word[:2] == (region, "article"))
    of_region = [w for w in articles if region == "lower" or not is_one_piece(w, vocabulary)]
    return np.any([survey.has(_feature("", (word,), vocabulary)) for word in of_region], axis=0)


def _feature(phrase: str, words: Sequence[Word], vocabulary: Sequence[Word]) -> Feature:
    key, (first, *more) = "+".join(map(key_of, words)), words
    column = vocabulary.index(first)
    return Feature("word", key, capitalised(phrase), column, first, "", tuple(more), phrase)


def _varied(facts: Iterable[Fact], per_article: int = 1) -> list[Fact]:
    """Keep the first fact about each article or pair of them, and few about any one article."""
    kept, uses = dict[tuple[Word, ...], Fact](), Counter[Word]()
    for fact in facts:
        articles = tuple(w for w in fact.feature.words if w.group in ("article", "accessory"))
        if articles not in kept and all(uses[article] < per_article for article in articles):
            kept[articles] = fact
            uses.update(articles)
    return list(kept.values())
