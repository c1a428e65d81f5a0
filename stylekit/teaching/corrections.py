"""An outfit's words once the user has added and removed some, kept consistent."""

from collections.abc import Sequence

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import GLOBAL_GROUPS, Word
from stylekit.core.wording import label
from stylekit.errors import StylekitError

_OTHER_HALF = {"upper": "lower", "lower": "upper"}
_MAY_BE_SEVERAL = ("accessory", TAUGHT)


def corrected(
    said: set[Word], add: Sequence[Word], remove: Sequence[Word], vocabulary: Sequence[Word]
) -> set[Word]:
    def with_its_other_half(words: Sequence[Word]) -> set[Word]:
        """A dress is the article of both."""
        twins = (
            w._replace(region=_OTHER_HALF.get(w.region, "")) for w in words if w.group == "article"
        )
        return {*words, *(twin for twin in twins if twin in vocabulary)}

    added = with_its_other_half(add)
    if both := added & with_its_other_half(remove):
        raise StylekitError(f"{label(min(both))!r} is both added and removed. Nothing was changed.")
    answered = {w[:2] for w in added if w.group not in _MAY_BE_SEVERAL and w.region != "global"}
    for question in answered:
        if len(rivals := sorted(label(word) for word in added if word[:2] == question)) > 1:
            raise StylekitError(f"It cannot be both {' and '.join(rivals)}. Nothing was changed.")
    outdone = [word for word in said if word[:2] in answered]
    now = said - with_its_other_half([*remove, *outdone]) | added
    # A word of the whole says that some piece has it.
    for word in now ^ said:
        if word.region != "global" and word.group in GLOBAL_GROUPS:
            anywhere = any(own[1:] == word[1:] and own.region != "global" for own in now)
            (now.add if anywhere else now.discard)(word._replace(region="global"))
    return now
