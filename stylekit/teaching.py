"""Teaching a collection styles and words. Each call is one lesson, which can be undone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylekit.collection import Collection
from stylekit.core.lessons import (
    TAUGHT,
    Change,
    Notion,
    TaughtStyle,
    TaughtWord,
    Verdict,
    taught_word,
)
from stylekit.core.ranking import Rows, best
from stylekit.core.style import Style
from stylekit.core.text import clean_name
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count, label
from stylekit.editing import Editor
from stylekit.errors import StylekitError
from stylekit.examples import Example, outfits_of, verdicts_on
from stylekit.lookbook import Lookbook
from stylekit.notions import (
    first_notion,
    learned,
    looks_of,
    of_gallery,
    require_some,
    style_learner,
    word_learner,
)
from stylekit.progress import Progress, quiet
from stylekit.styles.aesthetics import load_aesthetics
from stylekit.styles.learning import FEWEST_EXAMPLES
from stylekit.vision.analyser import require_current_nets

_STEP = 0.35  # of a bar


class Teacher(Editor):
    """teacher = Teacher(collection)
    teacher.teach_style("Techwear", ["a.jpg", "b.jpg"])
    """

    def teach_style(
        self,
        name: str,
        examples: Sequence[Example] = (),
        counter_examples: Sequence[Example] = (),
        progress: Progress = quiet,
    ) -> Style:
        """A name that is in use refines that style."""
        lookbook, name = self._begin(), clean_name(name)
        require_current_nets(lookbook.model)
        known = lookbook.style_called(name)
        is_new = (
            known and known.id not in lookbook.scheme.restyling.notions and _redefines(known, [])
        )
        if known and not (examples or counter_examples or is_new):
            return known
        id_, colour = (known.id, known.colour) if known else next(self._new_styles(lookbook))
        new = self._verdicts(id_, examples, counter_examples, progress)
        learner = style_learner(lookbook)
        if notion := lookbook.scheme.restyling.notions.get(id_):
            notion = learned(
                learner, notion.cue, [*lookbook.scheme.verdicts(id_), *new], notion.bar
            )
        elif known and known.size and not _redefines(known, new):
            notion = of_gallery(lookbook, known, [*lookbook.scheme.verdicts(id_), *new])
        else:
            notion = first_notion(learner, name, new, progress)
        if not known and not any(v.yes for v in new):
            require_some(notion, lookbook, name)
        name = known.name if known else name
        self._record(
            _summary(name, bool(known), new), [TaughtStyle(id_, name, colour, notion), *new]
        )
        return self._style(id_)

    def teach_word(
        self,
        name: str,
        examples: Sequence[Example] = (),
        counter_examples: Sequence[Example] = (),
        progress: Progress = quiet,
    ) -> Word:
        """For a detail that the vocabulary lacks. A word that was taught before is refined."""
        require_current_nets((lookbook := self._begin()).model)
        word = _word_called(lookbook, name)
        known = lookbook.scheme.rewording.notions.get(word)
        if known and not (examples or counter_examples):
            return word
        new = self._verdicts(word, examples, counter_examples, progress)
        learner = word_learner(lookbook)
        if known:
            notion = learned(learner, known.cue, [*lookbook.scheme.verdicts(word), *new], known.bar)
        else:
            notion = first_notion(learner, word.name, new, progress)
        if not known and not any(v.yes for v in new):
            require_some(notion, lookbook, word.name)
        summary = _summary(f"the word {word.name}", bool(known), new)
        self._record(summary, [TaughtWord(word, notion), *new])
        return word

    def widen(self, taught: Style | Word, steps: int = 1) -> None:
        """Let more outfits into a taught style or word, or fewer with negative `steps`."""
        lookbook = self._begin()
        about = taught if isinstance(taught, Word) else taught.id
        if not (old := notion_of(lookbook, taught)):
            raise StylekitError(f"{taught.name!r} was not taught. Give it an example first.")
        learner = word_learner(lookbook) if isinstance(taught, Word) else style_learner(lookbook)
        new = learned(learner, old.cue, lookbook.scheme.verdicts(about), old.bar - steps * _STEP)
        change = (
            TaughtWord(taught, new)
            if isinstance(taught, Word)
            else TaughtStyle(taught.id, taught.name, taught.colour, new)
        )
        self._record(f"Made {taught.name} {'wider' if steps > 0 else 'narrower'}", [change])

    def adopt(self, other: Collection, names: Sequence[str] = ()) -> list[str]:
        """Take these styles and words from another collection, or else all that it was taught.

        They mean here just what they mean there. No photo comes with them.
        """
        lookbook, theirs = self._begin(), other.lookbook()
        if other.name == self.collection.name:
            raise StylekitError("Choose another collection to take them from.")
        if theirs.model.nets != lookbook.model.nets:
            raise StylekitError("The two collections were read by different nets. Rescan both.")
        wanted = list(dict.fromkeys(_called(theirs, name) for name in names)) or taught_in(theirs)
        if not wanted:
            raise StylekitError(f"{other.name!r} has not been taught any style or word.")
        fresh, changes = self._new_styles(lookbook), list[Change]()
        for own in wanted:
            about: int | Word
            if isinstance(own, Word):
                about, examples = _word_called(lookbook, own.name), theirs.scheme.verdicts(own)
                changes.append(TaughtWord(about, theirs.scheme.rewording.notions[own]))
            else:
                known, examples = lookbook.style_called(own.name), theirs.scheme.verdicts(own.id)
                if known and known.origin == "found" and known.id not in lookbook.typed_names:
                    known = None  # it has the name by chance, and gives way
                about, colour = (known.id, known.colour) if known else next(fresh)
                notion = theirs.scheme.restyling.notions.get(own.id)
                if not notion or own.origin != "taught":
                    notion = of_gallery(theirs, own, examples, still_in=1)
                changes.append(TaughtStyle(about, own.name, colour, notion))
            changes += [replace(verdict, picture="", about=about) for verdict in examples]
        taken = [own.name for own in wanted]
        self._record(f"Took {', '.join(taken)} from another collection", changes)
        return taken

    def _verdicts(
        self, about: int | Word, yes: Sequence[Example], no: Sequence[Example], progress: Progress
    ) -> list[Verdict]:
        outfits = outfits_of(self.collection, [*yes, *no], progress)
        return verdicts_on(self.collection, about, outfits[: len(yes)], outfits[len(yes) :])


def taught_in(lookbook: Lookbook) -> list[Style | Word]:
    notions = lookbook.scheme.restyling.notions
    return [*(s for s in lookbook.styles if s.id in notions), *lookbook.scheme.rewording.notions]


def notion_of(lookbook: Lookbook, taught: Style | Word) -> Notion | None:
    if isinstance(taught, Word):
        return lookbook.scheme.rewording.notions.get(taught)
    return lookbook.scheme.restyling.notions.get(taught.id)


def outfits_with(lookbook: Lookbook, taught: Style | Word) -> Rows:
    """The surest first."""
    if isinstance(taught, Style):
        return lookbook.gallery(taught)
    rows = lookbook.shown[lookbook.has_word(taught)[lookbook.shown]]
    return rows[
        best(lookbook.scheme.rewording.notions[taught].scorer(lookbook.looks[rows]), len(rows))
    ]


def least_sure(lookbook: Lookbook, taught: Style | Word, count: int) -> Rows:
    """The outfits nearest to its border, on which the user has given no verdict."""
    about = taught if isinstance(taught, Word) else taught.id
    judged = lookbook.rows_of(verdict.picture for verdict in lookbook.scheme.verdicts(about))
    rows = np.setdiff1d(lookbook.shown, judged)
    if isinstance(taught, Word):
        margin = lookbook.scheme.rewording.notions[taught].scorer(lookbook.looks)[rows]
    else:
        theta = lookbook.theta[rows].clip(min=1e-9)
        margin = np.log(theta[:, taught.column] / np.delete(theta, taught.column, 1).max(1))
        margin[np.isin(rows, lookbook.unstyled)] = np.inf  # every style is level in those
    return rows[best(-abs(margin), count)]


def _redefines(found: Style, verdicts: Sequence[Verdict]) -> bool:
    """Alone or with enough examples, a look's name means more than the gallery that we gave it."""
    is_a_look = load_aesthetics().vector_of(found.name) is not None
    return is_a_look and (not verdicts or len(looks_of(verdicts, True)) >= FEWEST_EXAMPLES)


def _called(lookbook: Lookbook, name: str) -> Style | Word:
    word = _word_called(lookbook, name, may_be_ours=True)
    if found := lookbook.style_called(name) or (word in lookbook.words and word):
        return found
    raise StylekitError(f"{lookbook.name!r} has no style or taught word called {name!r}.")


def _word_called(lookbook: Lookbook, name: str, may_be_ours: bool = False) -> Word:
    name = clean_name(name)
    same = [word for word in lookbook.words if label(word).casefold() == name.casefold()]
    if same and same[0].group != TAUGHT and not may_be_ours:
        raise StylekitError(
            f"{name!r} is a word already. Correct it on a photo where it is wrong, or choose "
            "another name."
        )
    return next((word for word in same if word.group == TAUGHT), taught_word(name))


def _summary(name: str, was_known: bool, verdicts: Sequence[Verdict]) -> str:
    yes, no = (len(looks_of(verdicts, side)) for side in (True, False))
    given = [f"yes to {count(yes, 'photo')}"] * bool(yes) + [f"no to {count(no, 'photo')}"] * bool(
        no
    )
    if was_known and given:
        return f"Refined {name}: {' and '.join(given)}"
    return (
        f"Taught {name} with {count(yes + no, 'photo')}" if given else f"Taught {name} by its name"
    )


def drawn_from(before: Lookbook, after: Lookbook) -> str:
    """A sentence on the styles that lost most of their outfits, if any did."""
    names = [
        s.name for s in before.by_share if (now := after.style(s.id)) and 2 * now.size < s.size
    ]
    return f"It took most of the outfits of {' and '.join(names)}." if names else ""
