"""How often a report's "in none of your photos" is true, by CCP's own tags.

python -m benchmarks.absences [SPLIT]

Clients are drawn from the tagged photos of the test split, unless another is named.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.common import show
from stylekit import Collection
from stylekit.albums import Album
from stylekit.albums.wardrobe import Wardrobe
from stylekit.core.ranking import Rows
from stylekit.core.vocabulary import load_vocabulary
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped
from training.ccp import ccp_photos

CLIENTS, SIZES, NEVER_WORN = 300, (10, 30), 4


def tags_of_words() -> dict[str, set[str]]:
    """Return the CCP tags that prove each article or accessory to be worn."""
    found: dict[str, set[str]] = {}
    for question in load_vocabulary().questions:
        if question.group in ("article", "accessory"):
            for tag, words in question.tags.items():
                if tag in words or (len(words) == 1 and words[0] in question.words):
                    found.setdefault(tag if tag in words else words[0], set()).add(tag)
    return found


def album_of(sample: Album, indices: Rows) -> Album:
    """Return some of the sample's outfits, as if they had been uploaded."""
    book, rows = sample.lookbook, sample.lookbook.shown[indices]
    return replace(
        sample,
        stored=None,
        theta=sample.theta[indices],
        word_bits=lambda: book.features.word_bits[rows],
        tiles=lambda some: [Tile(book.outfit(row), None) for row in rows[some]],
    )


def main(split: str = "test") -> None:
    sample, random, tags = Album.of(Collection()), np.random.default_rng(0), tags_of_words()
    index_of = {digest: at for at, digest in enumerate(sample.digests.astype(str))}
    worn = {
        index_of[digest]: {name for name in tags if tags[name] & photo.tags()}
        for photo in ccp_photos(split)
        if photo.has_tags and (digest := shipped.manifest()[photo.path.name][0]) in index_of
    }
    common = [name for name in tags if sum(name in w for w in worn.values()) >= len(worn) / 10]
    table = []
    for kind, avoided in (("random photos", 0), (f"never wear {NEVER_WORN} articles", NEVER_WORN)):
        for size in SIZES:
            ours, unsaid = [], []
            for _ in range(CLIENTS):
                never = set(random.choice(common, avoided, replace=False))
                pool = [index for index, names in worn.items() if not names & never]
                indices = random.permutation(pool)[:size]
                wardrobe = Wardrobe(album_of(sample, indices))
                for piece, outfits in wardrobe.counts.items():
                    article, *detail = piece.words
                    if article.name in common and not (detail or outfits):
                        unsaid.append(all(article.name not in worn[index] for index in indices))
                        if wardrobe.is_surely_absent(article):
                            ours.append(unsaid[-1])
            table.append([kind, size, *(f"{sum(c)} of {len(c)}" for c in (ours, unsaid))])
    header = ["clients", "photos each", "ours", "whenever the word is not said"]
    show(f"True claims that an article is in no photo, for {CLIENTS} clients", header, table)


if __name__ == "__main__":
    main(*sys.argv[1:])
