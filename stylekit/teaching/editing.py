"""Merging, splitting and hiding styles, correcting single photos, and undoing any of it."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from stylekit.collection import Collection
from stylekit.core.lessons import (
    FIRST_MADE_ID,
    Change,
    Hide,
    Lesson,
    Merge,
    Split,
    TaughtWord,
    styles_in,
)
from stylekit.core.ranking import Rows
from stylekit.core.style import MOST_STYLES, NO_STYLE, Style, free_colours
from stylekit.core.vocabulary import Word
from stylekit.core.wording import label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.pipeline.describing import AnyPhoto
from stylekit.progress import Progress, quiet
from stylekit.styles.lens import Lens
from stylekit.styles.naming import NAMING_OUTFITS, Naming, name_styles
from stylekit.teaching.corrections import corrected
from stylekit.teaching.examples import labels_on, outfits_of
from stylekit.teaching.learners import halves

FEWEST_STYLES, FEWEST_IN_A_HALF = 2, 3

_SPLITTING_OUTFITS = 3000


class Editor:
    """A style is given as itself or by its name."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._began_after: str | None = None

    def merge(self, *styles: Style | str) -> Style:
        """Make one style of several, with the first's id and the first name that the user gave."""
        lookbook = self._begin()
        first, *rest = dict.fromkeys(_find(lookbook, style) for style in styles)
        if not rest:
            raise StylekitError("Name two different styles or more to merge.")
        _require_enough_left(lookbook, len(rest))
        (naming,) = _names(
            lookbook,
            [np.concatenate([lookbook.gallery(s) for s in (first, *rest)])],
            [first, *rest],
        )
        named = next((s for s in (first, *rest) if s.id in lookbook.given_names), None)
        if named and first.id not in lookbook.typed_names:  # which stays with its id
            naming = Naming(named.name, "")
        merge = Merge([style.id for style in (first, *rest)], naming.name, naming.look_name)
        name = lookbook.typed_names.get(first.id, naming.name)
        self._record(
            f"Merged {first.name} and {', '.join(s.name for s in rest)} into {name}", [merge]
        )
        return self._style(first.id)

    def split(self, style: Style | str) -> tuple[Style, Style]:
        """Into the two groups that its outfits fall into. The larger keeps its id."""
        lookbook = self._begin()
        rows = lookbook.gallery(style := _find(lookbook, style))
        parts = [rows, rows[:0]]
        if len(rows) >= 2 * FEWEST_IN_A_HALF:
            lens = Lens.fit(lookbook.looks[lookbook.shown[:_SPLITTING_OUTFITS]])
            scorer = halves(lookbook.looks[np.sort(rows)[:_SPLITTING_OUTFITS]], lens)
            leaves = scorer(lookbook.looks[rows]) > 0
            parts = [rows[~leaves], rows[leaves]]
        if min(map(len, parts)) < FEWEST_IN_A_HALF:
            raise StylekitError(
                f"{style.name!r} cannot be split: its outfits do not make two groups of "
                f"{FEWEST_IN_A_HALF} or more."
            )
        keeps_name = style.id in lookbook.scheme.style_edits.given_names
        both = _names(lookbook, parts, [] if keeps_name else [style])
        if keeps_name:
            both[0] = Naming(style.name, "")
        new, colour = next(self._new_styles(lookbook))
        names, look_names = [own.name for own in both], [own.look_name for own in both]
        self._record(
            f"Split {style.name}", [Split(style.id, new, names, look_names, colour, scorer)]
        )
        return self._style(style.id), self._style(new)

    def hide(self, style: Style | str) -> None:
        """Its outfits go to their next style, or fit none. No photo is hidden."""
        lookbook = self._begin()
        style = _find(lookbook, style)
        _require_enough_left(lookbook, 1)
        self._record(f"Hid {style.name}", [Hide(style.id)])

    def show_again(self, style: Style | str) -> Style:
        """One of `Lookbook.hidden`."""
        hidden = self._begin().hidden
        name = style if isinstance(style, str) else style.name
        found = [own for own in hidden if own == style or own.name.casefold() == name.casefold()]
        if not found:
            raise StylekitError(f"No hidden style is called {name!r}.")
        self._record(f"Showed {found[0].name} again", [Hide(found[0].id, on=False)])
        return self._style(found[0].id)

    def move(self, photo: AnyPhoto, style: Style | str | None, progress: Progress = quiet) -> None:
        """Put one photo in a style, or with None in no style."""
        lookbook = self._begin()
        to = None if style is None else _find(lookbook, style)
        outfits = outfits_of(self.collection, [photo], progress)
        labels = labels_on(self.collection, to.id if to else NO_STYLE, outfits)
        self._record(f"Moved a photo to {to.name if to else 'no style'}", labels)

    def correct(
        self,
        photo: AnyPhoto,
        add: Sequence[Word] = (),
        remove: Sequence[Word] = (),
        progress: Progress = quiet,
    ) -> None:
        """A word that is added takes the place of its rivals, as skirt does of trousers."""
        words = self._begin().words
        (outfit,) = outfits_of(self.collection, [photo], progress)
        add, remove = ([Word(*word) for word in own] for own in (add, remove))
        if unknown := [word for word in (*add, *remove) if word not in words]:
            raise StylekitError(f"There is no word {unknown[0].region}:{unknown[0].name}.")
        now, changes = corrected(set(outfit.words), add, remove, words), list[Change]()
        for word in sorted(now ^ set(outfit.words)):
            sides = ([outfit], []) if word in now else ([], [outfit])
            changes += labels_on(self.collection, word, *sides)
        if changes:
            said = [*map(label, add), *(f"not {label(word)}" for word in remove)]
            self._record(f"Corrected a photo: {', '.join(dict.fromkeys(said))}", changes)

    def forget_word(self, name: str) -> None:
        taught = self._begin().scheme.word_edits.probes
        if not (found := [word for word in taught if word.name.casefold() == name.casefold()]):
            raise StylekitError(f"No taught word is called {name!r}.")
        self._record(f"Forgot the word {found[0].name}", [TaughtWord(found[0], None)])

    def undo(self, lesson: Lesson | None = None) -> Lesson:
        """The last lesson. If `lesson` is given, it must be that one."""
        lessons = self.collection.lessons.all()
        if not lessons:
            raise StylekitError("There is nothing to undo.")
        if lesson and (lesson.number, lesson.summary) != (lessons[-1].number, lessons[-1].summary):
            raise StylekitError("That is no longer the last change, so it was not undone.")
        self.collection.lessons.remove(lessons[-1].number)
        return lessons[-1]

    def _begin(self) -> Lookbook:
        self._began_after = self.collection.lessons.state
        return self.collection.lookbook()

    def _record(self, summary: str, changes: Sequence[Change]) -> None:
        self.collection.lessons.add(summary, changes, self._began_after)

    def _style(self, id_: int) -> Style:
        if not (style := self.collection.lookbook().style(id_)):
            raise StylekitError("That style is no longer in the collection.")
        return style

    def _new_styles(self, lookbook: Lookbook) -> Iterator[tuple[int, str]]:
        """Ids and colours."""
        used = {*styles_in(lookbook.scheme.lessons), *lookbook.typed_names, FIRST_MADE_ID - 1}
        colours = free_colours(style.colour for style in (*lookbook.styles, *lookbook.hidden))
        room = max(0, MOST_STYLES - len(lookbook.styles))
        yield from itertools.islice(zip(itertools.count(1 + max(used)), colours), room)
        raise StylekitError(f"A collection can have {MOST_STYLES} styles at most. Hide some first.")


def _find(lookbook: Lookbook, style: Style | str) -> Style:
    found = lookbook.style_called(style) if isinstance(style, str) else lookbook.style(style.id)
    if not found:
        raise StylekitError(
            f"There is no style called {style if isinstance(style, str) else style.name!r}. "
            f"There are: {', '.join(own.name for own in lookbook.styles)}."
        )
    return found


def _require_enough_left(lookbook: Lookbook, fewer: int) -> None:
    if len(lookbook.styles) - fewer < FEWEST_STYLES:
        raise StylekitError(f"A collection needs {FEWEST_STYLES} styles or more.")


def _names(lookbook: Lookbook, galleries: Sequence[Rows], gone: Sequence[Style]) -> list[Naming]:
    """For new galleries, unlike those of all the styles that stay."""
    top = np.full(len(lookbook.theta), NO_STYLE)
    for number, rows in enumerate(galleries):
        top[rows] = number
    taken = [style.name for style in (*lookbook.styles, *lookbook.hidden) if style not in gone]
    rows = lookbook.shown[:NAMING_OUTFITS]
    return name_styles(
        lookbook.features[rows], top[rows], len(galleries), lookbook.words, None, taken
    )
