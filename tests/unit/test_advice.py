"""A suggestion fits its heading, and its reason fits the product."""

import re

import numpy as np

from stylekit import Album
from stylekit.advice import FOR_GAPS, advise


def test_a_headings_styles_are_the_largest_in_each_of_its_suggestions(stylist):
    album = Album.of_folder(stylist, "clients/second")
    advice = advise(album, Album.of_folder(stylist, "lookbook"))
    advice.pop(FOR_GAPS, None)
    assert any(advice.values())
    for heading, tiles in advice.items():
        names = set(heading.split(" mixed with "))
        for tile in tiles:
            largest = np.argsort(-tile.outfit.theta)[: len(names)]
            assert {album.lookbook.styles[column].name for column in largest} == names


def test_a_reason_names_no_colour_that_the_products_title_rules_out(stylist):
    def reasons(title):
        rows = (f"{path.name},{title}" for path in stylist.folder.glob("lookbook/*"))
        stylist.attach_table(("t.csv", "\n".join(["photo,name", *rows]).encode()))
        album = Album.of_folder(stylist, "clients")
        advice = advise(album, Album.of_folder(stylist, "lookbook"))
        return " ".join(tile.reason for tiles in advice.values() for tile in tiles)

    assert re.search(r"your black", reasons("Men's Black Item"))
    assert not re.search(r"your black", reasons("Men's Yellow Item"))
