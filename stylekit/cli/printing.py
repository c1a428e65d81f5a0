"""Results as text for people to read."""

from stylekit.cli.terminal import say, show
from stylekit.core.reading import Reading
from stylekit.core.style import Style
from stylekit.core.wording import FITS_NONE, NO_OUTFIT, REGION_TITLES, count, fit_none, label
from stylekit.lookbook import Lookbook


def print_styles(lookbook: Lookbook) -> None:
    for notice in lookbook.notices:
        say(notice)
    for style in lookbook.by_share:
        print_style(style)
    if len(lookbook.unstyled):
        say(f"Besides, it has {fit_none(len(lookbook.unstyled))}.")


def print_style(style: Style) -> None:
    show(f"{style.percent:3}%  {style.size:>7,}  {style.name}{' (shaky)' * style.is_shaky}")


def print_style_table(lookbook: Lookbook) -> None:
    for notice in lookbook.notices:
        say(notice)
    for style in lookbook.styles:
        firmness = "" if style.stability is None else f"stability {style.stability:.2f}"
        about = (
            style.origin,
            firmness + ", shaky" * style.is_shaky,
            lookbook.galleries.subtitle(style),
        )
        show(style.name, f"{style.percent}%", count(style.size, "outfit"), *about)


def print_reading(reading: Reading, lookbook: Lookbook, every_word: bool) -> None:
    if not (outfit := reading.outfit):
        show(f"{reading.path}: {reading.reason or NO_OUTFIT}")
        return
    mixture = ", ".join(f"{s.name} {share:.0%}" for s, share in lookbook.mixture(outfit.theta))
    show(reading.path)
    show(f"  {'Styles':12} {mixture or FITS_NONE}")
    for region in outfit.regions:
        words = [label(word) for word in outfit.words if word.region == region]
        if every_word:
            chances = zip(outfit.vocabulary, outfit.analysis.probabilities, strict=True)
            words = [f"{label(word)} {p:.2f}" for word, p in chances if word.region == region]
        print(f"  {REGION_TITLES[region]:12} {', '.join(words)}")
