"""The sentence that answers "What's your style?", for one outfit or for several."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stylekit.core.outfit import Outfit, noun_for
from stylekit.core.ranking import top_k
from stylekit.core.style import Style
from stylekit.core.wording import count
from stylekit.lookbook import Lookbook
from stylekit.lookbook.pieces import styles_of_pieces
from stylekit.styles.phrases import MIXED, TRUE_OF, phrases_of, share_claimed_by

# The least share of a mixture for which a sentence says "is", "mostly", "leans" and "a touch".
_ALL, _MOST, _LEANING, _TOUCH = 0.75, 0.5, 0.35, 0.1
_PART = 0.25  # that the smaller of two styles needs to be called a part


class Verdict(NamedTuple):
    """A sentence about styles. `template` has a {} where each of `styles` is named."""

    template: str
    styles: Sequence[Style] = ()

    def sentence(self, name: Callable[[Style], str] = attrgetter("name")) -> str:
        """Return the sentence, with each style as `name` writes it."""
        return self.template.format(*map(name, self.styles))


def verdict_on(outfit: Outfit, lookbook: Lookbook) -> Verdict:
    """Say what style an outfit is in, and say less the less sure that is.

    If the photo has a caveat, or the style's name is not true of it, it is only "closest to" that.
    """
    subject = f"This {noun_for([outfit])}"
    if not (mixture := lookbook.mixture(outfit.theta)):
        return Verdict(f"{subject} is hard to place: no one style leads in it.")
    (lead, share), *others = mixture
    if lookbook.caveats(outfit) or not _name_is_true(lead, outfit):
        return Verdict(f"{subject} is closest to {{}}.", [lead])
    if outfit.is_alone and share >= _MOST:
        return Verdict(f"{subject} belongs with {{}}.", [lead])
    # A second style is named only if there is a piece to point at.
    brought = {piece.style for piece in styles_of_pieces(outfit, lookbook.styles)}
    named = [(s, part) for s, part in others if s in brought and not _is_hedged(s)]
    second, part = named[0] if named else (lead, 0.0)
    if share < _MOST and part >= _PART:
        return Verdict(f"{subject} is part {{}} and part {{}}.", [lead, second])
    if share < _LEANING:
        return Verdict(f"{subject} mixes several styles, with {{}} ahead.", [lead])
    verb = "is" if share >= _ALL else "is mostly" if share >= _MOST else "leans toward"
    if part < _TOUCH:
        return Verdict(f"{subject} {verb} {{}}.", [lead])
    amount = "some" if part >= _PART else "a touch of"
    return Verdict(f"{subject} {verb} {{}}, with {amount} {{}}.", [lead, second])


def verdict_on_several(outfits: Sequence[Outfit], lookbook: Lookbook) -> Verdict:
    """Say what style two or more outfits are in, by the shares that their pie shows."""
    subject = f"These {count(len(outfits), noun_for(outfits))}"
    styled = [outfit for outfit in outfits if lookbook.style_of(outfit.theta)]
    if 2 * len(styled) <= len(outfits):
        return Verdict(f"{subject} are hard to place as a whole.")
    shares = np.mean([outfit.theta for outfit in styled], axis=0)
    (lead, share), (second, part) = [(lookbook.styles[k], shares[k]) for k in top_k(shares, 2)]

    def clearly_in(style: Style) -> int:
        """Count the outfits that the style leads in, and of which its name can be said."""
        led = (outfit for outfit in styled if lookbook.style_of(outfit.theta) == style)
        return sum(_name_is_true(style, o) and not lookbook.caveats(o) for o in led)

    if share < _LEANING:
        return Verdict(f"{subject} mix several styles, with {{}} and {{}} ahead.", [lead, second])
    is_most = 2 * clearly_in(lead) > len(outfits)
    has_second = part >= _TOUCH and clearly_in(second)
    if not is_most and has_second and part >= _PART and clearly_in(lead):
        return Verdict(f"{subject} are part {{}} and part {{}}.", [lead, second])
    if not is_most:
        return Verdict(f"{subject} are closest to {{}}.", [lead])
    verb = "are mostly" if share >= _MOST else "lean toward"
    if has_second:
        return Verdict(f"{subject} {verb} {{}}, with some {{}}.", [lead, second])
    return Verdict(f"{subject} {verb} {{}}.", [lead])


def _name_is_true(style: Style, outfit: Outfit) -> bool:
    """Tell whether an outfit wears what a style's name states, as a plain coat is not "Leopard"."""
    worn = set(outfit.words)
    accepted = np.array([[word in worn for word in outfit.vocabulary]])
    holds = phrases_of(tuple(outfit.vocabulary)).holds(accepted, style.name)
    return bool(holds[0]) and not _is_hedged(style)


def _is_hedged(style: Style) -> bool:
    """Tell whether a style's name is true of only some of its own outfits."""
    return style.name.startswith(MIXED) or share_claimed_by(style.name) < TRUE_OF
