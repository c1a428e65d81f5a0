"""The command that mixes styles."""

import json
import math
from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from stylekit.cli.lessons import NameArgument
from stylekit.cli.search import JsonOption, WhereOption
from stylekit.cli.terminal import say, show
from stylekit.collection import Collection
from stylekit.core.outfit import phrase_for
from stylekit.core.style import Style
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.blends import MixHit
from stylekit.lookbook.mixing import RESULTS


def mix(
    name: NameArgument,
    styles: Annotated[list[str], Argument(help="STYLE or STYLE=WEIGHT, such as Denim=70.")],
    where: WhereOption = None,
    count: Annotated[int, Option(min=1, help="How many outfits to list.")] = RESULTS,
    as_json: JsonOption = False,
) -> None:
    """List the outfits that blend some styles, and which piece brings which."""
    collection = Collection(name)
    lookbook = collection.lookbook(collection.select(*where or []))
    results = lookbook.mix_results(weights_in(styles, lookbook), count)
    for hint in lookbook.selection.missing_values(lookbook):
        say(hint)
    total = sum(results.weights.values())
    say(", ".join(f"{s.name} {weight / total:.0%}" for s, weight in results.weights.items()) + ".")
    say(results.summary(lookbook.noun) if results.hits else "Nothing here fits.")
    for hit in results.hits:
        (_print_json if as_json else _print_text)(hit, lookbook)


def weights_in(arguments: Iterable[str], lookbook: Lookbook) -> dict[Style, float]:
    """Parse each STYLE[=WEIGHT], and return the weights. One that is left out is 1."""
    weights: dict[Style, float] = {}
    for argument in arguments:
        name, number = argument, "1"
        if "=" in argument and not lookbook.style_called(argument):  # a name may have a "="
            name, _, number = argument.rpartition("=")
        if not (style := lookbook.style_called(name)):
            known = ", ".join(style.name for style in lookbook.styles)
            raise StylekitError(f"There is no style called {name!r}. There are: {known}.")
        if style in weights:
            raise StylekitError(f"{style.name} is named twice.")
        try:
            weights[style] = float(number)
        except ValueError:
            raise StylekitError(f"The weight in {argument!r} is not a number.") from None
    if not 0 < sum(weights.values()) < math.inf or min(weights.values()) < 0:
        raise StylekitError("Weights must be finite and not negative, and one must be above 0.")
    return weights


def _print_json(hit: MixHit, lookbook: Lookbook) -> None:
    line = {
        "path": lookbook.paths(hit.row)[0],
        "relevance": hit.relevance,
        "blend": hit.is_blend,
        "brings": {style.name: regions for style, regions in hit.brings.items()},
    }
    print(json.dumps(line))


def _print_text(hit: MixHit, lookbook: Lookbook) -> None:
    outfit, shares = lookbook.outfit(hit.row), []
    for style, regions in hit.brings.items():
        share = f"{style.name} {outfit.theta[style.column]:.0%}"
        pieces = ", ".join(phrase_for(outfit, region) for region in regions)
        shares.append(f"{share}: {pieces}" if pieces else share)
    kind = "blend" if hit.is_blend else "nearest"
    show(lookbook.paths(hit.row)[0], kind, f"{hit.relevance:.2f}", *shares)
