"""What the user should know about a collection's styles. None is nothing to say."""

from collections.abc import Sequence

from stylekit.core.style import StyleModel
from stylekit.core.wording import READ_AGAIN
from stylekit.vision.analyser import nets_version


def of_origin(model: StyleModel, photos: int) -> str | None:
    return {
        "borrowed": "These styles are borrowed. The collection is too small for "
        f"{model.settings.wish}, so it uses the sample's styles.",
        "provisional": "These styles are provisional. They sort the "
        f"{photos:,} photos read so far, and are found again as more are read.",
    }.get(model.origin)


def of_nets(model: StyleModel) -> str | None:
    if model.nets == nets_version():
        return None
    return (
        "This collection was read by older nets. It browses as before, but new photos, "
        f"sentences and other collections cannot be matched with it yet. {READ_AGAIN}"
    )


def of_number(model: StyleModel) -> str | None:
    if not (asked := model.settings.n_styles) or asked >= len(model.styles):
        return None
    return (
        f"You asked for {asked} styles. More were found, since those that you have merged, split, "
        "hidden, refined or moved a photo to are always kept."
    )


def of_names(spare: Sequence[str]) -> str | None:
    if not spare:
        return None
    return (
        f"No style matches these names of yours any longer: {', '.join(spare)}. "
        "They are kept, and are offered when you rename a style."
    )
