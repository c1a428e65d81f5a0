"""The commands that teach a collection."""

from typing import Annotated

from typer import Argument, Option

from stylekit.cli.printing import print_style
from stylekit.cli.terminal import progress_bar, say, show
from stylekit.collection import Collection
from stylekit.core.wording import count, parse_word
from stylekit.errors import StylekitError
from stylekit.teaching import Teacher, effect_of, least_sure, outfits_with

NameArgument = Annotated[str, Argument(help="A collection's name.")]
StyleArgument = Annotated[str, Argument(help="A style's name.")]
WordOption = Annotated[bool, Option("--word", help="It is a word, not a style.")]

_UNSURE_SHOWN = 6


def teach(
    name: NameArgument,
    style: Annotated[str, Argument(help="A name that is in use refines that style or word.")],
    example: Annotated[list[str] | None, Option(help="A photo that shows it.")] = None,
    others: Annotated[list[str] | None, Option("--not", help="A photo that does not.")] = None,
    word: WordOption = False,
    widen: Annotated[int, Option(min=-5, max=5, help="Steps wider, or below 0 narrower.")] = 0,
) -> None:
    """Teach a style or a word by its name, and by photos if you have any."""
    collection = Collection(name)
    teacher, before = Teacher(collection), collection.lookbook()
    with progress_bar() as progress:
        given = style, example or [], others or [], progress
        only_widens = widen and not (word or example or others)
        known = before.style_called(style) if only_widens else None
        taught = known or (teacher.teach_word(*given) if word else teacher.teach_style(*given))
    if widen:
        teacher.widen(taught, widen)
    lookbook = collection.lookbook()
    if lookbook is before and not (example or others):
        say(f"{taught.name} is there already. To refine it, give --example or --not.")
    elif effect := effect_of(before, lookbook, taught):
        say(effect)
    show(taught.name, count(len(outfits_with(lookbook, taught)), lookbook.noun))
    unsure = [lookbook.paths(row)[0] for row in least_sure(lookbook, taught, _UNSURE_SHOWN)]
    if unsure:
        say(f"We are least sure of: {', '.join(unsure)}")


def adopt(
    name: NameArgument,
    source: Annotated[str, Option("--from", help="The collection that has them.")],
    styles: Annotated[
        list[str] | None, Argument(help="All that it was taught, unless given.")
    ] = None,
) -> None:
    """Take styles and words from another collection. None of its photos come with them."""
    say(f"Took {', '.join(Teacher(Collection(name)).adopt(Collection(source), styles or []))}.")


def merge(
    name: NameArgument, styles: Annotated[list[str], Argument(help="Two names or more.")]
) -> None:
    """Make one style of several."""
    print_style(Teacher(Collection(name)).merge(*styles))


def split(name: NameArgument, style: StyleArgument) -> None:
    """Make two styles of one."""
    for half in Teacher(Collection(name)).split(style):
        print_style(half)


def hide(
    name: NameArgument,
    style: StyleArgument,
    stop: Annotated[bool, Option("--stop", help="Show the style again.")] = False,
    word: WordOption = False,
) -> None:
    """Take a style, or a taught word, off the list. No photo is hidden."""
    teacher = Teacher(Collection(name))
    if word and stop:
        raise StylekitError("To bring a word back, undo, or teach it again.")
    if word:
        teacher.forget_word(style)
    elif stop:
        teacher.show_again(style)
    else:
        teacher.hide(style)
    _say_last_lesson(teacher.collection)


def move(
    name: NameArgument,
    photo: str,
    style: Annotated[str | None, Argument(help="No style, unless given.")] = None,
) -> None:
    """Put one photo in another style."""
    collection = Collection(name)
    with progress_bar() as progress:
        Teacher(collection).move(photo, style, progress)
    _say_last_lesson(collection)


def correct(
    name: NameArgument,
    photo: str,
    add: Annotated[list[str] | None, Option(help="Such as lower:skirt.")] = None,
    remove: Annotated[list[str] | None, Option(help="A word that is wrong.")] = None,
) -> None:
    """Correct the words of one photo."""
    if not (add or remove):
        raise StylekitError("Give a word to --add or to --remove.")
    collection = Collection(name)
    words, before = collection.lookbook().words, collection.lessons.state
    added, removed = ([parse_word(text, words) for text in texts or []] for texts in (add, remove))
    with progress_bar() as progress:
        Teacher(collection).correct(photo, added, removed, progress)
    if before == collection.lessons.state:
        say("Its words are so already.")
    else:
        _say_last_lesson(collection)


def undo(name: NameArgument) -> None:
    """Take back the last thing that was taught, merged, split, hidden, moved or corrected."""
    say(f"Undone: {Teacher(Collection(name)).undo().summary}.")


def _say_last_lesson(collection: Collection) -> None:
    say(f"{collection.lessons.all()[-1].summary}.")


COMMANDS = teach, adopt, merge, split, hide, move, correct, undo
