"""What findings, comparisons, trends and palettes count in a shop."""

import numpy as np

from stylekit import Album, Comparison, Findings, Trends, Word


def test_only_the_product_counts_in_a_photo_that_the_shops_table_lists(stylist):
    listed = sorted((stylist.folder / "clients/first").rglob("*.jpg"))
    lines = [f"{path.relative_to(stylist.folder).as_posix()},Skirts" for path in listed]
    stylist.attach_table(("stock.csv", "\n".join(["file,category", *lines]).encode()))
    shop, rest = (Album.of_folder(stylist, f"clients/{name}") for name in ("first", "second"))
    book, skirt = shop.stored, Word("lower", "article", "skirt")

    def read(album):
        return album.stored.features.word_bits[album.stored.shown]

    def regions(bits):
        return {book.words[k].region for k in np.flatnonzero(np.unpackbits(bits, axis=1).any(0))}

    assert {"upper", "shoes"} <= regions(read(shop))
    assert regions(shop.word_bits()) == {"lower", "global"}
    np.testing.assert_array_equal(rest.word_bits(), read(rest))
    (most_worn,) = Findings(shop).rankings
    assert [(fact.feature.word, fact.outfits) for fact in most_worn.facts] == [(skirt, len(shop))]
    compared = {row.feature.word: row.counts[0] for row in Comparison(shop, rest).rows}
    assert shop.palette and shop.palette != book.palette_of(book.shown)
    for swatch in shop.palette.swatches:
        on_skirts, anywhere = (Word(r, "colour", swatch.name) for r in ("lower", "global"))
        assert swatch.outfits == compared[on_skirts] == compared[anywhere]
    assert not any(w.region == "shoes" for row in Trends(shop).rows for w in row.feature.words)
