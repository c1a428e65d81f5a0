"""Sentences that tell the user about a collection's styles and its scan."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from stylekit.core.style import StyleModel
from stylekit.core.wording import READ_AGAIN, count
from stylekit.vision.analyser import nets_version


def of_origin(model: StyleModel, photos: int) -> str | None:
    """Say that the styles are borrowed or provisional, if they are."""
    if model.origin == "borrowed":
        return (
            "These are the sample's styles, renamed where the photos differ. "
            f"The collection is too small for {model.settings.request_phrase}."
        )
    if model.origin == "provisional":
        return (
            "These styles are provisional. They sort only the "
            f"first {count(photos, 'photo')} of a scan that is not finished."
        )
    return None


def of_scan(name: str, is_running: bool) -> str:
    """Say that a collection's scan is not finished."""
    if is_running:
        return f"{name!r} is still being scanned, so it may not show all its photos yet."
    return f"The scan of {name!r} is not finished, so it may not show all its photos."


def how_to_carry_on(name: str, folder: Path | None) -> str:
    """Say how to finish a scan that has stopped, in the app or with a command."""
    command = shlex.join(["stylekit", "index", str(folder or "FOLDER"), f"--name={name}"])
    return f"To carry on, press Rescan on Collections, or run: {command}"


def of_nets(model: StyleModel) -> str | None:
    """Say that older nets read the collection, if they did."""
    if model.nets == nets_version():
        return None
    return (
        "An older version read this collection. It browses as before, but new photos, "
        f"sentences and other collections cannot be matched with it yet. {READ_AGAIN}"
    )


def of_number(model: StyleModel) -> str | None:
    """Say why there are more styles than the user asked for, if there are."""
    asked = model.settings.n_styles
    if not asked or asked >= len(model.styles):
        return None
    return (
        f"You asked for {asked} styles. More were found, since those that you have merged, split, "
        "hidden, refined or moved a photo to are always kept."
    )


def of_names(spare: Sequence[str]) -> str | None:
    """Say which of the user's names no longer have a style, if any."""
    if not spare:
        return None
    return (
        f"These names of yours lost their style when styles were found again: {', '.join(spare)}. "
        "They are kept, and are offered when you rename a style."
    )
