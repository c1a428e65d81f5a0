"""Attaching the user's table to a collection, and choosing its roles and captions."""

from functools import partial

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.text import printable
from stylekit.core.wording import count
from stylekit.errors import AmbiguousTableError
from stylekit.lookbook import Lookbook
from stylekit.store.removed import KEPT_DAYS
from stylekit.tables.attaching import TableReport
from stylekit.tables.roles import PURPOSES, ROLES, Role
from stylekit.tables.sheets import MOST_MEGABYTES, MOST_ROWS
from stylekit.tables.table import EMPTY, Table
from stylekit.ui import address, grids, jobs, text, uploads

_NOTES = "table notes"


def manage(collection: Collection, key: str) -> None:
    """Draw the expander in which a collection's table is attached, described and taken away."""
    box = st.expander("Table of names, prices and more", key=f"table-{key}", on_change="rerun")
    if not box.open:
        return
    with box, text.errors_in_place():
        report = collection.table_report()
        if report:
            _describe(collection, report, key)
        _offer_previous(collection, report.table if report else None, key)
        label = "Replace it with a CSV or Excel file" if report else "Attach a CSV or Excel file"
        file = st.file_uploader(
            label, key=uploads.key(f"table-{key}"), max_upload_size=MOST_MEGABYTES
        )
        st.caption(
            f"Up to {MOST_ROWS:,} rows. One column gives each photo's path, file name or stem. "
            "An export from Shopify, WooCommerce or Google Merchant Center attaches as it is."
        )
        if file:
            _attach(collection, (file.name, file.getvalue()), file.file_id)


def _offer_previous(collection: Collection, current: Table | None, key: str) -> None:
    """Offer the table that was taken away or replaced."""
    if (previous := collection.previous_table()) is None:
        return
    name = previous.file_name
    if current is not None and current.file_name == name:
        name = f"the other {name} ({count(len(previous), 'row')})"
    st.button(
        text.plain(f"Bring back {name}"),
        f"restore-table-{key}",
        icon=":material/undo:",
        help=f"A table that is taken away or replaced is kept for {KEPT_DAYS} days.",
        on_click=collection.restore_table,
    )


def _attach(collection: Collection, file: tuple[str, bytes], key: str) -> None:
    """Attach a (name, content) file, first asking any question that it leaves open."""
    answers: dict[str, str] = {}
    while True:
        try:
            report = collection.attach_table(file, None, **answers)
            break
        except AmbiguousTableError as ambiguity:
            titles = {
                option: text.plain(option if option == example else f"{option}: {example}")
                for option, example in ambiguity.answers.items()
            }
            answer = st.radio(
                text.plain(ambiguity.question),
                titles,
                None,
                titles.__getitem__,
                f"{ambiguity.option} {key}",
            )
            if not answer:
                return
            answers[ambiguity.option] = answer
    st.session_state[_NOTES] = {(collection.name, file[0]): report.notes}
    uploads.clear_widgets()
    st.rerun()


def _describe(collection: Collection, report: TableReport, key: str) -> None:
    """Draw how the table pairs with the photos, and the choice of its roles and captions."""
    table = collection.lookbook().table
    assert table
    st.markdown(f"**{text.plain(table.file_name)}**: {text.plain(str(report))}")
    st.caption(
        text.plain(" · ".join(f"{c.name} ({c.kind})" for c in table.columns if c.name != table.key))
    )
    notes_when_attached = st.session_state.get(_NOTES, {})
    for note in notes_when_attached.get((collection.name, table.file_name), report.notes):
        st.info(text.plain(note))
    if report.rows_without_photo and jobs.is_running(collection.name):
        st.info("Its photos are still being read. Rows will find theirs as that goes on.")
    unpaired = report.unpaired_products()
    unpaired += [(printable(path), "", "no row") for path in report.photos_without_row]
    if unpaired:
        st.dataframe(
            [dict(zip(("Without a partner", "Rows", "Why"), row, strict=True)) for row in unpaired],
            hide_index=True,
            height=min(200, 38 + 35 * len(unpaired)),
        )
    choices, example = st.columns([3, 1], gap="medium")
    with choices:
        _choose_roles(collection, table, key)
        _choose_captions(collection, table, key)
    with example:
        _show_example(collection.lookbook())
    st.button("Take the table away", f"detach-{key}", on_click=collection.detach_table)


def _choose_roles(collection: Collection, table: Table, key: str) -> None:
    st.caption("Clients see the title, price and link. Choose any role that is still empty.")
    with st.grid(3, min_column_width=130, gap="xsmall"):
        for role in ROLES:
            names = [column.name for column in table.columns if not column.refusal_of(role)]
            column = table.role(role)
            st.selectbox(
                role.capitalize(),
                names,
                None,
                placeholder="None",
                help=PURPOSES[role],
                **address.showing(
                    f"role-{role}-{key}-{hash(tuple(names))}",
                    column.name if column else None,
                    partial(_set_role, collection, role),
                ),
            )


def _set_role(collection: Collection, role: Role, name: str | None) -> None:
    collection.set_roles({role: name})


def _choose_captions(collection: Collection, table: Table, key: str) -> None:
    names = [column.name for column in table.columns]
    st.multiselect(
        "Caption the tiles with",
        names,
        help="Visitors see these columns, and no others.",
        select_all=False,
        **address.showing(
            f"captions-{key}-{hash(tuple(names))}",
            [column.name for column in table.captions],
            collection.set_captions,
        ),
    )


def _show_example(lookbook: Lookbook) -> None:
    """Show one of the table's photos with what its roles say of it."""
    listed = lookbook.files.by_path[lookbook.files.records[lookbook.files.by_path] != EMPTY]
    for tile in lookbook.tiles(listed[:1]):
        about = tile.about
        notes = "".join(map(text.note, filter(None, [about.name, about.price, about.link])))
        with st.container(key="table-example", gap="xxsmall"):
            st.caption("As a client sees it")
            st.html(grids.picture(tile) + (notes or text.note("No title, price or link")))
