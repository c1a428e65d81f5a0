"""What of a fit must go on in the next."""

from collections.abc import Sequence

from stylekit.core.lessons import FIRST_MADE_ID, Lesson, TaughtStyle, changes_of, styles_in
from stylekit.core.style import Settings, Style, StyleModel


def styles_to_keep(
    model: StyleModel, lessons: Sequence[Lesson], nets: str, settings: Settings
) -> list[Style]:
    """Those that a lesson is about. Where only the nets have changed, all that the user knows."""
    if (model.origin, model.settings) == ("fitted", settings) and model.nets != nets:
        return model.styles
    touched = styles_in(lessons)
    return [style for style in model.styles if style.id in touched]


def taught_names(lessons: Sequence[Lesson]) -> list[str]:
    """Which a found style should leave alone."""
    taught = [c for c in changes_of(lessons) if isinstance(c, TaughtStyle)]
    return [change.name for change in taught if change.style >= FIRST_MADE_ID]
