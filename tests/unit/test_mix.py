"""What a mix promises: its order, where its blends end, its pieces, and the command."""

import itertools
import json

import numpy as np
import pytest

from stylekit import Collection
from stylekit.core.ranking import top_k
from stylekit.lookbook.mixing import STOPS, blend_threshold, mix_relevance


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLEKIT_HOME", str(tmp_path_factory.mktemp("mix")))
        return Collection().lookbook()


def never_falls(shares):
    return (np.diff(shares) > -1e-6).all()


def test_raising_a_weight_never_gives_less_of_its_style():
    random = np.random.default_rng(0)
    for case in range(100):
        alpha = np.full(5, random.choice([0.05, 0.3, 2]))
        theta = random.dirichlet(alpha, random.integers(3, 200)).astype(np.float32)
        theta = theta.round(1) if case % 2 else theta  # with many ties
        others = random.dirichlet(np.ones(random.integers(1, 5)))
        shares = []
        for percent in STOPS:
            weights = dict(enumerate([percent, *((100 - percent) * others).tolist()]))
            shares.append(theta[top_k(mix_relevance(theta, weights), 12), 0].mean())
        assert never_falls(shares), case


def test_every_slider_of_the_sample_leads_on_and_calls_no_trace_a_blend(book):
    for first, second in itertools.combinations(book.styles, 2):
        stops, pair = book.slider_stops(first, second), [first.column, second.column]
        shares = np.array([book.theta[stop.rows][:, pair] for stop in stops.values()])
        assert never_falls(shares[:, :, 1].mean(1))
        assert never_falls(shares[::-1, :, 0].mean(1))
        assert stops[50].blend_count == dict(book.partners(first))[second]
        for (percent, stop), held in zip(stops.items(), shares, strict=True):
            assert [hit.is_blend for hit in stop.hits] == [k < stop.blend_count for k in range(12)]
            assert bool(stop.end_notice) == (0 < stop.blend_count < 12)
            if 0 < percent < 100:
                assert (held[: stop.blend_count] > 0.05 - 1e-6).all()


def test_the_summary_says_what_the_grid_holds(book):
    first, second = book.best_pair()
    stops = book.slider_stops(first, second)
    said = {percent: stop.summary("outfit") for percent, stop in stops.items()}
    assert said[50] == f"{stops[50].blend_count} outfits blend these styles. These are the best 12."
    assert (
        said[0]
        == f"{stops[0].blend_count} outfits hold much of {first.name}. These are the best 12."
    )
    assert said[5].startswith(f"That is too little of {second.name}")
    assert blend_threshold([1, 1]) == blend_threshold([3, 1, 0]) == 0.4


def test_a_piece_brings_a_style_only_if_it_holds_it(book):
    for style, (partner, _) in ((style, book.partners(style)[0]) for style in book.styles):
        weights = {style: 2, partner: 1}
        results = book.mix_results(weights)
        assert results.rows.tolist() == book.mix(weights, 12).tolist()
        for hit in results.hits:
            pieces = book.outfit(hit.row).piece_theta
            for brought, regions in hit.brings.items():
                assert set(regions) <= {r for r in pieces if pieces[r][brought.column] >= 0.3}


def test_mix_opens_on_styles_of_other_colours_which_different_pieces_bring(book):
    pair = book.best_pair()
    results = book.mix_results(dict.fromkeys(pair, 1))
    assert results.blend_count >= 12
    brought = [hit.brings.values() for hit in results.hits]
    assert sum(set(first[:1]).isdisjoint(second[:1]) for first, second in brought) >= 10
    first, second = (
        np.average([list(bytes.fromhex(s.hex[1:])) for s in colours], 0, [s.share for s in colours])
        for colours in (book.palette(style).swatches for style in pair)
    )
    assert np.linalg.norm(first - second) > 60


def test_the_command_gives_what_python_does(stylist, stylekit):
    first, second = stylist.lookbook().best_pair()
    stylist.rename_style(first.id, "a=b")
    book = stylist.lookbook(stylist.select("folder=clients"))
    hits = book.mix_results({book.style(first.id): 25, book.style(second.id): 75}, 5).hits
    options = "--where", "folder=clients", "--count", 5
    arguments = "mix", "library", "A=b", f"{second.name}=3", *options
    code, out, _ = stylekit(*arguments, "--json")
    assert (code, len(hits)) == (0, 5)
    assert list(map(json.loads, out.splitlines())) == [
        {
            "path": book.paths(hit.row)[0],
            "relevance": hit.relevance,
            "blend": hit.is_blend,
            "brings": dict(zip(["a=b", second.name], hit.brings.values(), strict=True)),
        }
        for hit in hits
    ]
    kinds = [line.split("\t")[1] for line in stylekit(*arguments)[1].splitlines()]
    assert kinds == ["blend" if hit.is_blend else "nearest" for hit in hits]
    for *styles, complaint in [
        ("nothing=1", "no style called 'nothing'"),
        ("a=b=much", "not a number"),
        ("a=b", "A=B=2", "named twice"),
        ("a=b=0", "above 0"),
        ("a=b=nan", "finite"),
        ("a=b=-1", f"{second.name}=2", "not negative"),
    ]:
        code, out, messages = stylekit("mix", "library", *styles)
        assert (code, out) == (1, "")
        assert complaint in messages


def test_a_model_that_reads_no_pieces_names_none(stylist, stylekit):
    stylekit("fit", "library", "--recipe", "paper")
    book = stylist.lookbook()
    hits = book.mix_results(dict.fromkeys(book.best_pair(), 1)).hits
    assert [list(hit.brings.values()) for hit in hits] == [[[], []]] * 12
