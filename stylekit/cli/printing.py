"""Results as text for people to read."""

from stylekit.cli.terminal import say, show
from stylekit.core.reading import Reading
from stylekit.core.style import Style
from stylekit.core.wording import FITS_NONE, NO_OUTFIT, REGION_TITLES, count, label, unstyled_count
from stylekit.lookbook import Lookbook
from stylekit.lookbook.pieces import styles_of_pieces


def print_styles(lookbook: Lookbook) -> None:
    """Print a short line for each style, the largest first."""
    for notice in lookbook.notices:
        say(notice)
    for style in lookbook.by_share:
        print_style(style)
    if len(lookbook.unstyled):
        say(f"Besides, it has {unstyled_count(len(lookbook.unstyled), lookbook.noun)}.")


def print_style(style: Style) -> None:
    """Print a style's share, size and name."""
    name = f"{style.name} (shaky)" if style.is_shaky else style.name
    show(f"{style.percent:3}%  {style.size:>7,}  {name}")


def print_style_table(lookbook: Lookbook) -> None:
    """Print a row of tab-separated columns for each style, in the order of theta."""
    for notice in lookbook.notices:
        say(notice)
    for style in lookbook.styles:
        stability = "" if style.stability is None else f"stability {style.stability:.2f}"
        if style.is_shaky:
            stability += ", shaky"
        size, subtitle = count(style.size, lookbook.noun), lookbook.galleries.subtitle(style)
        show(style.name, f"{style.percent}%", size, style.origin, stability, subtitle)


def print_reading(reading: Reading, lookbook: Lookbook, every_word: bool) -> None:
    """Print a photo's styles and words or, with `every_word`, each word's probability."""
    if not (outfit := reading.outfit):
        show(f"{reading.path}: {reading.reason or NO_OUTFIT}")
        return
    mixture = ", ".join(f"{s.name} {share:.0%}" for s, share in lookbook.mixture(outfit.theta))
    show(reading.path)
    show(f"  {'Styles':12} {mixture or FITS_NONE}")
    if pieces := styles_of_pieces(outfit, lookbook.styles):
        show(f"  {'By piece':12} {'; '.join(f'{p.phrase}: {p.style.name}' for p in pieces)}")
    for region in outfit.regions:
        words = [label(word) for word in outfit.words if word.region == region]
        if every_word:
            scored = zip(outfit.vocabulary, outfit.analysis.probabilities, strict=True)
            words = [f"{label(word)} {p:.2f}" for word, p in scored if word.region == region]
        print(f"  {REGION_TITLES[region]:12} {', '.join(words)}")
