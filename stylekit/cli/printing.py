"""Results as text for people to read."""

from stylekit.cli.terminal import say
from stylekit.collection import NO_OUTFIT
from stylekit.core.text import printable
from stylekit.core.wording import REGION_TITLES, label
from stylekit.lookbook import Lookbook
from stylekit.pipeline.reading import Description


def print_styles(lookbook: Lookbook) -> None:
    for notice in lookbook.notices:
        say(notice)
    for style in lookbook.by_share:
        print(f"{style.percent:3}%  {style.size:>7,}  {style.name}")


def print_description(description: Description, lookbook: Lookbook, every_word: bool) -> None:
    if not (outfit := description.outfit):
        print(printable(f"{description.path}: {description.reason or NO_OUTFIT}"))
        return
    mixture = ", ".join(f"{s.name} {share:.0%}" for s, share in lookbook.mixture(outfit.theta))
    print(printable(description.path), f"  {'Styles':12} {mixture}", sep="\n")
    for region in outfit.regions:
        words = [label(word) for word in outfit.words if word.region == region]
        if every_word:
            chances = zip(outfit.vocabulary, outfit.analysis.probabilities, strict=True)
            words = [f"{label(word)} {p:.2f}" for word, p in chances if word.region == region]
        print(f"  {REGION_TITLES[region]:12} {', '.join(words)}")
