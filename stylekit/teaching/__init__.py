"""Teaches a collection styles and words, and edits its styles.

Each call of a `Teacher` records one lesson, which can be undone. The functions below it show what
was taught.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylekit.collection import Collection
from stylekit.core.lessons import (
    TAUGHT,
    Change,
    Hide,
    Label,
    Lesson,
    TaughtStyle,
    TaughtWord,
    taught_word,
)
from stylekit.core.ranking import Rows, top_k
from stylekit.core.style import NO_STYLE, Style
from stylekit.core.text import clean_name
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, is_called, label
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.pipeline.describing import AnyPhoto
from stylekit.progress import Progress, quiet
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.teaching.editing import (
    corrected,
    find_style,
    merging,
    new_styles,
    require_enough_left,
    splitting,
)
from stylekit.teaching.examples import labels_on, outfits_of
from stylekit.teaching.learners import FEWEST_EXAMPLES
from stylekit.teaching.probes import (
    first_probe,
    gallery_probe,
    looks_of,
    require_a_match,
    style_learner,
    word_learner,
)
from stylekit.teaching.refining import members, probe_of, refinement, subject_of, widening
from stylekit.vision.analyser import require_current_nets


class Teacher:
    """Turns what the user says of styles, words and photos into a collection's lessons.

    A style is given as itself or by its name.

        teacher = Teacher(collection)
        teacher.teach_style("Techwear", ["a.jpg", "b.jpg"])
    """

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._began_after: str | None = None

    def teach_style(
        self,
        name: str,
        examples: Sequence[AnyPhoto] = (),
        counter_examples: Sequence[AnyPhoto] = (),
        progress: Progress = quiet,
    ) -> Style:
        """Teach a style by its name and any photos. A name that is in use refines that style."""
        lookbook, name = self._begin(), clean_name(name)
        require_current_nets(lookbook.model)
        known = lookbook.style_called(name)
        id_, colour = (known.id, known.colour) if known else next(new_styles(lookbook))
        labels = self._labels(id_, examples, counter_examples, progress)
        if known and not _redefines(lookbook, known, labels):
            self._refine(lookbook, known, labels)
            return self._style(id_)
        probe = first_probe(style_learner(lookbook), name, labels, progress)
        if not known and not any(label.yes for label in labels):
            require_a_match(probe, lookbook, name)
        name = known.name if known else name
        style = TaughtStyle(id_, name, colour, probe)
        self._record(_summary(name, False, labels), [style, *labels])
        return self._style(id_)

    def teach_word(
        self,
        name: str,
        examples: Sequence[AnyPhoto] = (),
        counter_examples: Sequence[AnyPhoto] = (),
        progress: Progress = quiet,
    ) -> Word:
        """Teach a word that the vocabulary lacks. A word that was taught before is refined."""
        lookbook = self._begin()
        require_current_nets(lookbook.model)
        word = _word_called(lookbook, name)
        labels = self._labels(word, examples, counter_examples, progress)
        if probe_of(lookbook, word):
            self._refine(lookbook, word, labels)
            return word
        probe = first_probe(word_learner(lookbook), word.name, labels, progress)
        if not any(label.yes for label in labels):
            require_a_match(probe, lookbook, word.name)
        summary = _summary(f"the word {word.name}", False, labels)
        self._record(summary, [TaughtWord(word, probe), *labels])
        return word

    def refine(
        self,
        taught: Style | Word,
        examples: Sequence[AnyPhoto] = (),
        counter_examples: Sequence[AnyPhoto] = (),
        progress: Progress = quiet,
    ) -> None:
        """Say "Yes" or "Not this" of photos. An answer that was given already makes no lesson."""
        lookbook = self._begin()
        require_current_nets(lookbook.model)
        taught = _current(lookbook, taught)
        labels = self._labels(subject_of(taught), examples, counter_examples, progress)
        self._refine(lookbook, taught, labels)

    def widen(self, taught: Style | Word, steps: int = 1) -> None:
        """Let more outfits into a style or a taught word, or fewer with negative `steps`."""
        lookbook = self._begin()
        require_current_nets(lookbook.model)
        taught = _current(lookbook, taught)
        if not steps:
            return
        if steps < 0 and not probe_of(lookbook, taught):
            raise StylekitError(
                f"{taught.name!r} was not taught, so it cannot be made narrower. Take out the "
                "photos that are wrong, or split it."
            )
        summary = f"Made {taught.name} {'wider' if steps > 0 else 'narrower'}"
        self._record(summary, [widening(lookbook, taught, steps)])

    def adopt(self, other: Collection, names: Sequence[str] = ()) -> list[str]:
        """Take these styles and words from another collection, or else all that it was taught.

        They mean here just what they mean there. No photo comes with them.
        """
        lookbook, source = self._begin(), other.lookbook()
        if other.name == self.collection.name:
            raise StylekitError("Choose another collection to take them from.")
        lookbook.require_same_nets(source.model.nets)
        wanted = list(dict.fromkeys(_called(source, name) for name in names)) or taught_in(source)
        if not wanted:
            raise StylekitError(f"{other.name!r} has not been taught any style or word.")
        unused, changes = new_styles(lookbook), list[Change]()
        for taught in wanted:
            about: int | Word
            if isinstance(taught, Word):
                about, examples = _word_called(lookbook, taught.name), source.scheme.labels(taught)
                changes.append(TaughtWord(about, source.scheme.word_edits.probes[taught]))
            else:
                known = lookbook.style_called(taught.name)
                examples = source.scheme.labels(taught.id)
                if known and known.origin == "found" and known.id not in lookbook.typed_names:
                    known = None  # it has the name by chance, and gives way
                about, colour = (known.id, known.colour) if known else next(unused)
                probe = source.scheme.style_edits.probes.get(taught.id)
                if not probe or taught.origin != "taught":
                    probe = gallery_probe(source, taught, examples, still_in=1)
                changes.append(TaughtStyle(about, taught.name, colour, probe))
            changes += [replace(label, picture="", about=about, reach=None) for label in examples]
        taken = [taught.name for taught in wanted]
        self._record(f"Took {', '.join(taken)} from another collection", changes)
        return taken

    def merge(self, *styles: Style | str) -> Style:
        """Make one style of several, with the first's id and the first name that the user gave."""
        lookbook = self._begin()
        distinct = list(dict.fromkeys(find_style(lookbook, style) for style in styles))
        merge = merging(lookbook, distinct)
        first, *rest = distinct
        name = lookbook.typed_names.get(first.id, merge.name)
        others = ", ".join(style.name for style in rest)
        self._record(f"Merged {first.name} and {others} into {name}", [merge])
        return self._style(first.id)

    def split(self, style: Style | str) -> tuple[Style, Style]:
        """Split a style into the two groups that its outfits fall into. The larger keeps its id."""
        lookbook = self._begin()
        style = find_style(lookbook, style)
        split = splitting(lookbook, style)
        self._record(f"Split {style.name}", [split])
        return self._style(style.id), self._style(split.new)

    def hide(self, style: Style | str) -> None:
        """Hide a style. Its outfits go to their next style, or fit none. No photo is hidden."""
        lookbook = self._begin()
        style = find_style(lookbook, style)
        require_enough_left(lookbook, 1)
        self._record(f"Hid {style.name}", [Hide(style.id)])

    def show_again(self, style: Style | str) -> Style:
        """Bring back one of the styles in `Lookbook.hidden`."""
        hidden = self._begin().hidden
        name = style if isinstance(style, str) else style.name
        matches = [s for s in hidden if s == style or s.name.casefold() == name.casefold()]
        if not matches:
            raise StylekitError(f"No hidden style is called {name!r}.")
        self._record(f"Showed {matches[0].name} again", [Hide(matches[0].id, on=False)])
        return self._style(matches[0].id)

    def move(self, photo: AnyPhoto, style: Style | str | None, progress: Progress = quiet) -> None:
        """Put one photo in a style, or with None in no style."""
        lookbook = self._begin()
        target = None if style is None else find_style(lookbook, style)
        outfits = outfits_of(self.collection, [photo], progress)
        labels = labels_on(self.collection, target.id if target else NO_STYLE, outfits)
        self._record(f"Moved a photo to {target.name if target else 'no style'}", labels)

    def correct(
        self,
        photo: AnyPhoto,
        add: Sequence[Word] = (),
        remove: Sequence[Word] = (),
        progress: Progress = quiet,
    ) -> None:
        """Add and remove words of one photo.

        A word that is added takes the place of its rivals, as skirt does of trousers.
        """
        vocabulary = self._begin().words
        (outfit,) = outfits_of(self.collection, [photo], progress)
        add, remove = ([Word(*word) for word in given] for given in (add, remove))
        if unknown := [word for word in (*add, *remove) if word not in vocabulary]:
            raise StylekitError(f"There is no word {unknown[0].region}:{unknown[0].name}.")
        corrected_words = corrected(set(outfit.words), add, remove, vocabulary)
        changes: list[Change] = []
        for word in sorted(corrected_words ^ set(outfit.words)):
            sides = ([outfit], []) if word in corrected_words else ([], [outfit])
            changes += labels_on(self.collection, word, *sides)
        if changes:
            phrases = [*map(label, add), *(f"not {label(word)}" for word in remove)]
            self._record(f"Corrected a photo: {', '.join(dict.fromkeys(phrases))}", changes)

    def forget_word(self, name: str) -> None:
        """Remove a taught word from the collection."""
        taught = self._begin().scheme.word_edits.probes
        if not (matches := [word for word in taught if word.name.casefold() == name.casefold()]):
            raise StylekitError(f"No taught word is called {name!r}.")
        self._record(f"Forgot the word {matches[0].name}", [TaughtWord(matches[0], None)])

    def undo(self, lesson: Lesson | None = None) -> Lesson:
        """Remove the last lesson and return it. If `lesson` is given, it must be that one."""
        lessons = self.collection.lessons.all()
        if not lessons:
            raise StylekitError("There is nothing to undo.")
        if lesson and (lesson.number, lesson.summary) != (lessons[-1].number, lessons[-1].summary):
            raise StylekitError("That is no longer the last change, so it was not undone.")
        self.collection.lessons.remove(lessons[-1].number)
        return lessons[-1]

    def _begin(self) -> Lookbook:
        """Return the lookbook to work a lesson out from, and note the state of its lessons."""
        self._began_after = self.collection.lessons.state
        return self.collection.lookbook()

    def _record(self, summary: str, changes: Sequence[Change]) -> None:
        """Store a lesson, unless the lessons have changed since `_begin`."""
        self.collection.lessons.add(summary, changes, self._began_after)

    def _style(self, id_: int) -> Style:
        """Return a style as it is after the lesson."""
        if not (style := self.collection.lookbook().style(id_)):
            raise StylekitError("That style is no longer in the collection.")
        return style

    def _refine(self, lookbook: Lookbook, taught: Style | Word, labels: Sequence[Label]) -> None:
        if changes := refinement(lookbook, taught, labels):
            name = f"the word {taught.name}" if isinstance(taught, Word) else taught.name
            self._record(_summary(name, True, labels), changes)

    def _labels(
        self, about: int | Word, yes: Sequence[AnyPhoto], no: Sequence[AnyPhoto], progress: Progress
    ) -> list[Label]:
        outfits = outfits_of(self.collection, [*yes, *no], progress)
        return labels_on(self.collection, about, outfits[: len(yes)], outfits[len(yes) :])


def taught_in(lookbook: Lookbook) -> list[Style | Word]:
    """Return the styles and words that have a probe, because they were taught or widened."""
    probes = lookbook.scheme.style_edits.probes
    return [*(s for s in lookbook.styles if s.id in probes), *lookbook.scheme.word_edits.probes]


def outfits_with(lookbook: Lookbook, taught: Style | Word) -> Rows:
    """Return the rows of the shown outfits in a style or with a taught word, the surest first."""
    if isinstance(taught, Style):
        return lookbook.gallery(taught)
    rows = lookbook.shown[lookbook.has_word(taught)[lookbook.shown]]
    scores = lookbook.scheme.word_edits.probes[taught].scorer(lookbook.looks[rows])
    return rows[top_k(scores, len(rows))]


def least_sure(lookbook: Lookbook, taught: Style | Word, count: int) -> Rows:
    """Return the rows of the unlabelled outfits that are nearest to the decision boundary."""
    labels = lookbook.scheme.labels(subject_of(taught))
    judged = lookbook.rows_of(label.picture for label in labels)
    rows = np.setdiff1d(lookbook.shown, judged)
    if isinstance(taught, Word):
        margin = lookbook.scheme.word_edits.probes[taught].scorer(lookbook.looks)[rows]
    else:
        theta = lookbook.theta[rows].clip(min=1e-9)
        margin = np.log(theta[:, taught.column] / np.delete(theta, taught.column, 1).max(1))
        margin[np.isin(rows, lookbook.unstyled)] = np.inf  # every style is level in those
    return rows[top_k(-abs(margin), count)]


def _current(lookbook: Lookbook, taught: Style | Word) -> Style | Word:
    """Return the style as this lookbook has it, or the word if it is still taught."""
    if isinstance(taught, Style) and (style := lookbook.style(taught.id)):
        return style
    if isinstance(taught, Word) and probe_of(lookbook, taught):
        return taught
    raise StylekitError(f"{lookbook.name!r} has no style or taught word called {taught.name!r}.")


def _redefines(lookbook: Lookbook, style: Style, labels: Sequence[Label]) -> bool:
    """Tell whether the user is teaching a look whose name we had given to a found style.

    They are if they give the name alone, or enough examples of which the style lacks some.
    """
    if probe_of(lookbook, style) or load_aesthetics().vector_of(style.name) is None:
        return False
    rows = lookbook.stored_fit.index.find([label.picture for label in labels if label.yes])
    has_them_all = ((rows >= 0) & members(lookbook, style)[rows]).all()
    return not labels or (len(looks_of(labels, True)) >= FEWEST_EXAMPLES and not has_them_all)


def _called(lookbook: Lookbook, name: str) -> Style | Word:
    """Return the style or the word of this name, or refuse."""
    word = _word_called(lookbook, name, allow_built_in=True)
    if match := lookbook.style_called(name) or (word in lookbook.words and word):
        return match
    raise StylekitError(f"{lookbook.name!r} has no style or taught word called {name!r}.")


def _word_called(lookbook: Lookbook, name: str, allow_built_in: bool = False) -> Word:
    """Return the taught word of this name, or a new one. A built-in name must be allowed."""
    name = clean_name(name)
    same = [word for word in lookbook.words if is_called(word, name)]
    if same and same[0].group != TAUGHT and not allow_built_in:
        raise StylekitError(
            f"{name!r} is a word already. Correct it on a photo where it is wrong, or choose "
            "another name."
        )
    return next((word for word in same if word.group == TAUGHT), taught_word(name))


def _summary(name: str, was_known: bool, labels: Sequence[Label]) -> str:
    """Return the line that stands for a lesson in the history."""
    yes, no = len(looks_of(labels, True)), len(looks_of(labels, False))
    if not (yes or no):
        return f"Taught {name} by its name"
    if not was_known:
        return f"Taught {name} with {count(yes + no, 'photo')}"
    answers = [f"{answer} to {count(n, 'photo')}" for answer, n in (("yes", yes), ("no", no)) if n]
    return f"Refined {name}: {' and '.join(answers)}"


def effect_of(before: Lookbook, after: Lookbook, taught: Style | Word) -> str:
    """Say what a lesson did: how many outfits came and went, and which styles it emptied."""
    is_new = not (before.style(taught.id) if isinstance(taught, Style) else taught in before.words)
    moved = "" if is_new else _came_and_went(before, after, taught)
    return f"{moved} {_drawn_from(before, after, taught)}".strip()


def _came_and_went(before: Lookbook, after: Lookbook, taught: Style | Word) -> str:
    """Return a sentence on how many outfits joined and left."""

    def pictures(lookbook: Lookbook) -> set[bytes]:
        inside = members(lookbook, _current(lookbook, taught))
        return set(lookbook.digests[lookbook.shown[inside[lookbook.shown]]].tolist())

    then, now = pictures(before), pictures(after)
    came, went, noun = len(now - then), len(then - now), after.noun
    if came:
        return f"{count(came, noun)} came in, and {f'{went:,}' if went else 'none'} went out."
    if went:
        return f"{count(went, noun)} went out, and none came in."
    return f"No {noun} came in or went out."


def _drawn_from(before: Lookbook, after: Lookbook, taught: Style | Word) -> str:
    """Return a sentence on the other styles that lost most of their outfits, if any did."""
    others = (style for style in before.by_share if style.id != subject_of(taught))
    pairs = ((style, after.style(style.id)) for style in others)
    names = [then.name for then, now in pairs if now and 2 * now.size < then.size]
    return f"It took most of the {after.noun}s of {' and '.join(names)}." if names else ""
