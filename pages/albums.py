"""An album as a pie of styles, beside another one, over time, and with suggestions."""

import streamlit as st

from stylekit import sample
from stylekit.albums import Album
from stylekit.browse.folders import EVERYTHING
from stylekit.collection import NO_OUTFIT, Collection
from stylekit.report import album_report
from stylekit.store.shelf import printable
from stylekit.ui import charts, details, session, text, uploads
from stylekit.wording import count, slice_count

WHOLE, FAVOURITES, UPLOADS = "Whole collection", "Favourites", "Upload photos"
PER_PAGE = 18

collection, lookbook = session.browse()
# Folders end in a slash, which tells one that is called "Favourites" from the album.
folders = {f"{printable(folder)}/": folder for folder in lookbook.folders.names}
choices = [WHOLE, FAVOURITES, UPLOADS, *folders]


def open_album(choice: str, key: str) -> Album | None:
    if choice == FAVOURITES:
        album, if_empty = Album.of_favourites(collection), "Open any photo and give it a heart."
    elif choice == UPLOADS:
        uploads.announce_download()
        files = st.file_uploader("Drag in an album's photos", accept_multiple_files=True, key=key)
        photos = uploads.read(files, collection, f"read_{key}")
        for photo in photos:
            if not photo.outfit:
                st.caption(text.plain(f"Skipped {photo.path}: {photo.reason or NO_OUTFIT}"))
        album = Album.of_photos("Uploaded photos", lookbook, photos)
        if_empty = f"Add up to {uploads.MOST_UPLOADS} photos. They are not saved."
    else:
        album = Album.of_folder(collection, folders.get(choice, EVERYTHING))
        if_empty = "All of its photos are left out. Collections can bring them back."
    if not len(album):
        st.info(f"This album has no outfits yet. {if_empty}")
    return album if len(album) else None


def show_pie(album: Album, key: str) -> int | None:
    """The slice that was picked, on the pie or in its legend."""
    picked = f"slice-{key}"

    def on_click() -> None:
        points = st.session_state[f"pie-{key}"]["selection"]["points"]
        st.session_state[picked] = int(points[0]["id"]) if points else None

    st.plotly_chart(charts.pie(album), key=f"pie-{key}", on_select=on_click, config=charts.CONFIG)
    st.caption(f"{count(len(album), 'outfit')}. Click a slice to see its photos.")
    labels = [(*album.label(part), part.percent) for part in album.slices]
    return st.pills(
        "Slices",
        range(len(labels)),
        format_func=lambda i: f"{text.dotted(*labels[i][:2])} {labels[i][2]}%",
        key=picked,
        label_visibility="collapsed",
        wrap=True,
    )


def show_slices(album: Album, picked: int | None, key: str) -> None:
    for place, part in enumerate(album.slices):
        if picked not in (None, place) or not (len(part.members) or picked == place):
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            text.heading(
                *album.label(part),
                f"{part.percent}% · {slice_count(part.leads, len(part.members))}",
            )
            if part.style is not None and st.button(
                "See the style", f"see-{key}-{place}", size="small"
            ):
                session.go("styles", style=lookbook.styles[part.style].id)
        members, shown = part.members[:6], st.container()
        if picked is not None:
            pages = -(-len(part.members) // PER_PAGE)
            page = st.pagination(pages, key=f"page-{key}-{place}") if pages > 1 else 1
            members = part.members[(page - 1) * PER_PAGE : page * PER_PAGE]
        with shown:
            details.gallery(album.entries(members), f"{key}-{place}")


def show_trend(album: Album, key: str) -> None:
    if trend := album.trend:
        st.subheader("Over time")
        st.plotly_chart(
            charts.shares_over_time(album, trend), key=f"trend-{key}", config=charts.CONFIG
        )
        if undated := len(album) - int(trend.counts.sum()):
            st.caption(f"{count(undated, 'outfit')} with no date, not charted.")


def show_suggestions(album: Album, choice: str) -> None:
    st.header("Suggestions")
    sources: dict[str, tuple[str, str]] = {}
    own = (
        lookbook.folders.sources_for(folders[choice])
        if choice in folders
        else lookbook.folders.names
    )
    for name in Collection.names():
        source = session.open_collection(name)
        if name == collection.name:
            inside = [] if choice == WHOLE else own if choice in folders else [EVERYTHING, *own]
        else:
            inside = [EVERYTHING, *source.lookbook().folders.names] if source.has_styles else []
        sources |= {f"{name} / {printable(f)}" if f else name: (name, f) for f in inside}
    # Nothing is chosen at first, and a choice does not follow the user to another client's album.
    picked = st.selectbox(
        "Suggest outfits from",
        sources,
        None,
        key=f"source {collection.name} {choice}",
        placeholder="Choose a collection or a folder"
        if sources
        else "Add another collection first",
        help="Only photos from what you choose here appear beside this album's.",
        width=420,
    )
    suggestions, credit = {}, ""
    if picked:
        name, folder = sources[picked]
        suggestions = album.suggestions(
            Album.of_folder(session.open_collection(name), folder, lookbook)
        )
        credit = f"Photos: {sample.CREDIT}." * (name == sample.NAME)
    for place, (title, entries) in enumerate(suggestions.items()):
        st.subheader(text.plain(title))
        details.gallery(entries, f"suggested-{place}")
        if not entries:
            st.caption("Nothing there fits this. Try another source.")
    st.download_button(
        "Download the summary",
        lambda: album_report(album, suggestions, credit),
        "style-summary.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
    )


st.title("Albums")
left, right = st.columns(2)
first = left.selectbox("Album", choices, key="album", bind="query-params")
second = right.selectbox(
    "Compare with", choices, None, key="versus", bind="query-params", placeholder="Another album"
)
if second:
    for side, choice, column in zip(
        ("first", "second"), (first, second), st.columns(2, gap="medium"), strict=True
    ):
        with column:
            st.subheader(text.plain(choice.rstrip("/")))
            if compared := open_album(choice, side):
                picked_slice = show_pie(compared, f"{side}-{choice}")
                show_trend(compared, side)
                show_slices(compared, picked_slice, side)
elif opened := open_album(first, "first"):
    chart, photos_shown = st.columns([1, 2], gap="medium")
    with chart:
        picked_slice = show_pie(opened, f"first-{first}")
    with photos_shown:
        show_trend(opened, "first")
        show_slices(opened, picked_slice, "first")
    show_suggestions(opened, first)
