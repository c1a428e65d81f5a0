"""Attaching the user's table to a collection, and choosing its captions."""

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.text import printable
from stylekit.errors import AmbiguousError
from stylekit.tables.attaching import TableReport
from stylekit.tables.sheets import MOST_MEGABYTES, MOST_ROWS
from stylekit.ui import address, jobs, text, uploads

_NOTES = "table notes"


def manage(collection: Collection, key: str) -> None:
    box = st.expander("Table of names, prices and more", key=f"table-{key}", on_change="rerun")
    if not box.open:
        return
    with box, text.errors_in_place():
        report = collection.table_report()
        if report:
            _describe(collection, report, key)
        label = "Replace it with a CSV or Excel file" if report else "Attach a CSV or Excel file"
        file = st.file_uploader(
            label, key=uploads.key(f"table-{key}"), max_upload_size=MOST_MEGABYTES
        )
        st.caption(
            f"Up to {MOST_ROWS:,} rows. One column gives each photo's path, file name or stem."
        )
        if file:
            _attach(collection, (file.name, file.getvalue()), file.file_id)


def _attach(collection: Collection, file: tuple[str, bytes], key: str) -> None:
    answers: dict[str, str] = {}
    while True:
        try:
            report = collection.attach_table(file, **answers)
            break
        except AmbiguousError as doubt:
            titles = {
                k: text.plain(k if k == shown else f"{k}: {shown}")
                for k, shown in doubt.answers.items()
            }
            answer = st.radio(
                text.plain(doubt.question),
                titles,
                None,
                titles.__getitem__,
                f"{doubt.option} {key}",
            )
            if not answer:
                return
            answers[doubt.option] = answer
    st.session_state[_NOTES] = {(collection.name, file[0]): report.notes}
    uploads.clear_widgets()
    st.rerun()


def _describe(collection: Collection, report: TableReport, key: str) -> None:
    table = collection.lookbook().table
    assert table
    st.markdown(f"**{text.plain(table.file_name)}**: {text.plain(str(report))}")
    st.caption(
        text.plain(" · ".join(f"{c.name} ({c.kind})" for c in table.columns if c.name != table.key))
    )
    for note in st.session_state.get(_NOTES, {}).get(
        (collection.name, table.file_name), report.notes
    ):
        st.info(text.plain(note))
    if report.rows_without_photo and jobs.is_running(collection.name):
        st.info("Its photos are still being read. Rows will find theirs as that goes on.")
    lone = [(f"Row {line}", cell, why) for line, cell, why in report.rows_without_photo]
    lone += [("Photo", printable(path), "no row") for path in report.photos_without_row]
    if lone:
        st.dataframe(
            [dict(zip(("What", "Name", "Why"), own, strict=True)) for own in lone],
            hide_index=True,
            height=min(200, 38 + 35 * len(lone)),
        )
    names = [column.name for column in table.columns]
    st.multiselect(
        "Caption the tiles with",
        names,
        help="Visitors see these columns, and no others.",
        select_all=False,
        **address.showing(
            f"captions-{key}-{hash(tuple(names))}", list(table.captions), collection.set_captions
        ),
    )
    st.button("Take the table away", f"detach-{key}", on_click=collection.detach_table)
