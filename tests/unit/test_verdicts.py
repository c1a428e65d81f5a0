"""The sentence that answers "What's your style?", and the captions of its matches."""

from dataclasses import replace

import numpy as np
import pytest

from stylekit import Collection, Word
from stylekit.lookbook.verdicts import verdict_on, verdict_on_several
from stylekit.searching.captions import particulars


@pytest.fixture
def book(home):
    return Collection().lookbook()


def typical(book, name, place=0):
    return book.outfit(book.gallery(book.style_called(name))[place])


def mixed(book, outfit, shares, pieces=()):
    """The outfit with these shares of styles, and with one piece wholly in each of `pieces`."""
    theta = np.full(len(book.styles), (1 - sum(shares.values())) / len(book.styles), np.float32)
    for name, share in shares.items():
        theta[book.style_called(name).column] += share
    whole = [np.eye(len(theta))[book.style_called(name).column] for name in pieces]
    return replace(
        outfit, theta=theta, piece_theta=dict(zip(("lower", "shoes"), whole, strict=False))
    )


def test_the_sentence_says_less_the_less_sure_it_is(book):
    suit = typical(book, "Tailored")
    for shares, pieces, expected in [
        ({"Tailored": 0.9}, [], "is Tailored."),
        ({"Tailored": 0.6, "Edgy": 0.15}, ["Edgy"], "is mostly Tailored, with a touch of Edgy."),
        ({"Tailored": 0.6, "Edgy": 0.3}, [], "is mostly Tailored."),  # no piece brings Edgy
        ({"Tailored": 0.6, "Leopard": 0.3}, ["Leopard"], "is mostly Tailored."),  # none is worn
        ({"Tailored": 0.4, "Edgy": 0.35}, ["Edgy"], "is part Tailored and part Edgy."),
        ({"Tailored": 0.4}, [], "leans toward Tailored."),
        ({"Tailored": 0.27}, [], "mixes several styles, with Tailored ahead."),
        ({"Leopard": 0.9}, [], "is closest to Leopard."),
        ({}, [], "is hard to place: no one style leads in it."),
    ]:
        outfit = mixed(book, suit, shares, pieces)
        assert verdict_on(outfit, book).sentence() == f"This outfit {expected}"


def test_several_outfits_are_mostly_a_style_only_if_most_of_them_are(book):
    suit, leopard = typical(book, "Tailored"), typical(book, "Leopard")
    tailored, spotted = mixed(book, suit, {"Tailored": 0.9}), mixed(book, leopard, {"Leopard": 0.8})
    for outfits, expected in [
        ([tailored, tailored, spotted], "3 outfits are mostly Tailored, with some Leopard."),
        ([tailored, spotted], "2 outfits are part Tailored and part Leopard."),
        ([mixed(book, suit, {"Leopard": 0.9})] * 2, "2 outfits are closest to Leopard."),
        ([tailored, mixed(book, suit, {})], "2 outfits are hard to place as a whole."),
    ]:
        assert verdict_on_several(outfits, book).sentence() == f"These {expected}"


def test_a_caption_leaves_out_what_all_the_matches_share():
    def wearing(**pieces):
        worn = {region: phrase.split() for region, phrase in pieces.items()}
        return [
            Word(region, group, name)
            for region, names in worn.items()
            for group, name in zip(("colour", "article"), names, strict=True)
        ]

    query = wearing(upper="white shirt", lower="blue jeans", shoes="red heels")
    matches = [
        wearing(upper="pink blouse", lower="blue jeans", shoes="red heels"),
        wearing(outer="camel coat", lower="blue jeans", shoes="black boots"),
        wearing(outer="camel coat", lower="blue jeans", shoes="white flats"),
    ]
    assert particulars(query, [*matches, matches[-1], []]) == [
        "Red heels too, with pink blouse",
        "Camel coat, black boots",
        "Camel coat, white flats",
        "Camel coat, blue jeans",  # the next best, for a match with the same words
        "",
    ]
