"""A draft's text fields, which are kept at every key press.

Streamlit sends a widget's text with a rerun, which can be slow, interrupted or overtaken by Back.
So the browser posts the text by itself, and the server never writes into a field that is in use.
"""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from stylekit.albums.drafts import Drafts
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.ui import layout


@dataclass
class _Field:
    """One text box in one tab. Only the owner's page knows its token."""

    token: str
    drafts: Drafts
    write: Callable[[Draft, str], Draft]
    text: str  # that the box had when we last heard
    serial: int = 0  # of the last post, since posts can overtake each other


_fields: WeakValueDictionary[str, _Field] = WeakValueDictionary()  # each lives with its session
_lock = threading.Lock()


def field(drafts: Drafts, name: str) -> AbstractContextManager[dict[str, Any]]:
    """Give the arguments for the text widget that edits one field of a draft."""

    def write(draft: Draft, text: str) -> Draft:
        changed: dict[str, Any] = {name: text}
        return replace(draft, **changed)

    return _box(drafts, name, lambda draft: getattr(draft, name), write)


def line(drafts: Drafts, key: str, usual: str) -> AbstractContextManager[dict[str, Any]]:
    """Give the arguments for the text widget that rewords one line of a report."""
    return _box(
        drafts,
        f"line {key}",
        lambda draft: dict(draft.wordings).get(key, usual),
        lambda draft, text: draft.reword(key, None if text == usual else text),
    )


@contextmanager
def _box(
    drafts: Drafts, name: str, read: Callable[[Draft], str], write: Callable[[Draft, str], Draft]
) -> Iterator[dict[str, Any]]:
    key = f"autosave {name} {drafts.key}"
    with _lock:
        text, box = read(drafts.load()), st.session_state.get(key)
        if box is None or box.text != text:  # as when another tab has changed it
            box = st.session_state[key] = _Field(secrets.token_hex(16), drafts, write, text)
            _fields[box.token] = box
        box.drafts, box.write = drafts, write
    with st.container(key=f"autosave-{box.token}", gap="xxsmall"):
        yield {"value": text, "key": box.token}


def listen() -> None:
    """Add the script that posts what is typed."""
    layout.run_script("autosave", Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))


def _save(box: _Field, serial: int, text: str) -> None:
    """Store a box's text in its draft, unless a later post has already arrived."""
    with _lock:
        if serial > box.serial:
            box.drafts.update(lambda draft: box.write(draft, text))
            box.serial, box.text = serial, text


async def _receive(request: Request) -> Response:
    """Answer the browser's post of a box's text."""
    if not (box := _fields.get(request.path_params["token"])):
        return PlainTextResponse("Copy your text, and reload the page.", 404)
    text = (await request.body()).decode(errors="replace")
    try:
        await run_in_threadpool(_save, box, request.path_params["serial"], text)
    except StylekitError as error:
        return PlainTextResponse(str(error), 409)
    return Response(status_code=204)


ROUTE = Route("/{base:path}autosave/{token}/{serial:int}", _receive, methods=["POST"])
