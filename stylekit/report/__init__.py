"""A client's report: a lookbook of their styles, outfits and shopping, as one printable page."""

import textwrap
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat

from stylekit.albums import Album
from stylekit.core.draft import BLANK, Draft
from stylekit.handover import boards
from stylekit.handover.figures import file_name
from stylekit.handover.page import credit_for, fill
from stylekit.handover.photos import print_url
from stylekit.handover.titles import filter_phrase, filters_of
from stylekit.lookbook.tiles import Tile
from stylekit.report.contents import SECTIONS, Report, usual_title
from stylekit.report.parts import Board, ReportPhoto

__all__ = ["SECTIONS", "Report", "album_report", "page_of", "report_file_name", "usual_title"]

_LONGEST_PHRASE = 35  # in a file's name
_COVER_HEIGHT, _PHOTO_HEIGHT = 1350, 750  # in pixels: about 200 to the inch on paper
_BOARD_SIZE = (880, 880)
_THREADS = 4


def album_report(
    album: Album, suggestions: Mapping[str, Sequence[Tile]], draft: Draft = BLANK
) -> str:
    """Return the report as one HTML page.

    It has no photos but the album's, the suggestions, and those that were added to its client.
    """
    return page_of(Report(album, suggestions, draft))


def page_of(report: Report) -> str:
    """Return a report as one HTML page that needs nothing else and names no file."""
    pictures = [p for section in report.shown for entry in section.kept for p in entry.pictures]
    photos = [*report.cover_photos, *(p for p in pictures if isinstance(p, ReportPhoto))]
    items = [item for picture in pictures if isinstance(picture, Board) for item in picture.items]
    boards.prepare([*items, *(photo.cut_out for photo in photos if photo.cut_out)])
    heights = chain([_COVER_HEIGHT] if report.cover_photos else [], repeat(_PHOTO_HEIGHT))
    with ThreadPoolExecutor(_THREADS) as threads:
        made = threads.map(_url_of, photos, heights)
        urls = {_key_of(photo): url for photo, url in zip(photos, made, strict=True)}
    tiles = [photo.tile for photo in photos] + [item.tile for item in items]
    return fill(
        "album.html",
        report=report,
        draft=report.draft,
        photo_url=lambda photo: urls[_key_of(photo)],
        board_url=lambda board: boards.board_url(board.items, _BOARD_SIZE),
        credit=credit_for(tile.collection for tile in tiles),
    )


def report_file_name(album: Album, draft: Draft = BLANK) -> str:
    """Return the name to save a report under. A filtered one's differs from the full one's."""
    title = draft.title or f"{album.name} style summary"
    if filters := filters_of(album):
        phrase = textwrap.shorten(filter_phrase(album, filters), _LONGEST_PHRASE, placeholder="")
        title += f" ({phrase.rstrip(',') or 'a selection'})"
    return file_name(title, "html")


def _key_of(photo: ReportPhoto) -> tuple[str, str]:
    """Tell a photo from the cut-outs of its pieces, which may be in the same report."""
    return photo.tile.outfit.digest, photo.cut_out.region if photo.cut_out else ""


def _url_of(photo: ReportPhoto, height: int) -> str:
    if photo.cut_out:
        return boards.item_url(photo.cut_out, (2 * height // 3, height))
    return print_url(photo.tile, photo.images, height)
