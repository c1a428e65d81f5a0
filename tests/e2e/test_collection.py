"""Collections, with the real nets."""

import tarfile

import numpy as np

from stylekit import Collection
from stylekit.core.vocabulary import Word
from stylekit.index.reranking import ALIKE_STEPS
from tests.support import CHECKOUT, exported


def test_an_upload_of_a_stored_photo_gets_its_theta(stylist, photos):
    (upload,) = stylist.describe([photos[3].read_bytes()], afresh=True)
    lookbook = stylist.lookbook()
    (row,) = lookbook.rows_of([upload.outfit.digest])
    np.testing.assert_array_equal(upload.outfit.theta, lookbook.theta[row])
    assert exported(stylist)[f"lookbook/{photos[3].name}"]["theta"] == upload.to_json()["theta"]
    assert row not in lookbook.similar(upload.outfit)


def test_a_photo_that_another_machine_read_keeps_its_theta(photos):
    (upload,) = Collection().describe([photos[3].read_bytes()], "cpu-fp32")
    lookbook = Collection().lookbook()
    (row,) = lookbook.rows_of([upload.outfit.digest])
    np.testing.assert_allclose(upload.outfit.theta, lookbook.theta[row], atol=1e-4)


def test_a_sentence_finds_its_outfits():
    lookbook = Collection().lookbook()
    rows = Collection().search("leopard print coat").rows(6)
    assert lookbook.has_word(Word("outer", "pattern", "leopard"))[rows].mean() > 0.8


def test_every_step_of_alike_changes_a_sentences_matches():
    steps = (Collection().search("coat with boots", alike=alike) for alike in ALIKE_STEPS)
    assert len({tuple(results.rows(12)) for results in steps}) == 5


def test_the_rest_of_a_sentence_ranks_by_look_and_soup_finds_nothing():
    street = Collection()
    coats = street.lookbook().has_word(Word("outer", "article", "coat"))
    cold, hot = (street.search(f"no black, for {day}").rows(20) for day in ("snow", "a heatwave"))
    assert coats[cold].mean() > coats[hot].mean() + 0.2
    for text in ("a bowl of soup", "a yellow submarine", "how to boil an egg"):
        results = street.search(text)
        assert (len(results), "not seem to be about clothes" in results.notices[0]) == (0, True)


def test_words_agree_with_each_other_and_use_much_of_the_vocabulary(stylist):
    lookbook = stylist.lookbook()

    def has(region, group, *names):
        return np.any([lookbook.has_word(Word(region, group, name)) for name in names], axis=0)

    assert lookbook.galleries.indicators(lookbook.shown).any(0).mean() > 0.55
    skirt_length = has("lower", "length", "mini", "midi", "maxi")
    assert skirt_length.any()
    assert not (skirt_length & ~has("lower", "article", "skirt", "dress")).any()
    assert not (has("lower", "shape", "skinny", "flared") & has("lower", "article", "skirt")).any()
    assert not (has("outer", "article", "vest") & has("outer", "sleeve", "long")).any()
    assert not (
        has("lower", "article", "jeans") & has("lower", "material", "leather", "wool")
    ).any()


def test_a_store_of_the_first_release_is_read_again_with_every_edit(home):
    with tarfile.open(CHECKOUT / "tests/data/format-1.tar.xz") as archive:
        archive.extractall(home.parent, filter="data")

    def edits(drawn):
        named = [(s.id, s.colour) for s in drawn.lookbook().styles if s.name == "Zoë's own"]
        return named, drawn.favourites(), drawn.left_out()

    before = edits(drawn := Collection("Drawn"))
    assert drawn.lookbook().nets_notice
    assert drawn.index(home.parent / "photos").analysed > 10
    assert (edits(drawn), drawn.lookbook().nets_notice) == (before, None)
    assert all(before)
    assert drawn.lookbook().outfit(0).analysis.pieces
