"""Finds the numbers and negations in a sentence that cannot be turned into requirements.

The look cannot honour them either, so a sentence that has one has no full matches.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from stylekit.searching.clauses import NEGATIONS
from stylekit.searching.lexicon import Meaning, entries, word_list

# These have digits, but name a look.
_ERA = re.compile(r"(19|20)?\d0s|y2k|3d")
_NUMBER = re.compile(r"\d|[一二两三四五六七八九十][百千万萬]|[百千万萬][元円块]|^x+[sl]$")
_REST_OF_CLAUSE = r"[^,;.!?\uff0c\u3001\u3002]*"
_WORD = r"[^\s,;.!?\uff0c\u3001\u3002]*"
_GOES_WITH = re.compile(
    r"\b(?:(?:to|that|which|will|would|can) )*(?:(?:go|goes|wear|pair|pairs) (?:well )?with"
    rf"|(?<=to )match|matches) {_REST_OF_CLAUSE}",
    re.IGNORECASE,
)


class Unclear(NamedTuple):
    """A part of a sentence that no result is checked against. `typed` reads as the same again."""

    typed: str
    notice: str
    negated: str = ""  # what the look should keep away from


def take_foreign_negations(text: str, names: Collection[str]) -> tuple[str, list[Unclear]]:
    """Return the remaining text and its negations in other languages, such as "ohne Jacke".

    `names` are the words of the table's values and of the styles' names, which deny nothing.
    """
    unclear: list[Unclear] = []

    def take(match: re.Match[str]) -> str:
        if match["negation"].casefold() in names:
            return match[0]
        typed = match[0].strip()
        notice = f"“{typed}” was not understood. Write it in English, such as “no jacket”."
        unclear.append(Unclear(typed, notice, match["negated"].strip()))
        return ","

    for pattern in _foreign_negations():
        text = pattern.sub(take, text)
    return text, unclear


def take_companions(text: str) -> tuple[str, list[Unclear]]:
    """Return the remaining text and such as "to go with jeans", which asks for no jeans."""
    hint = "was left out. To find what goes with a piece, start from a photo of it."
    unclear = [
        Unclear(typed.strip(), f"“{typed.strip()}” {hint}") for typed in _GOES_WITH.findall(text)
    ]
    return _GOES_WITH.sub(",", text), unclear


def take_numbers(meanings: Sequence[Meaning]) -> tuple[list[Meaning], list[Unclear]]:
    """Return the remaining meanings, and each stray number or size with the words about it."""
    words = [meaning if isinstance(meaning, str) else "" for meaning in meanings]
    leading = word_list("measures", "comparisons", "small_numbers") | set(NEGATIONS)
    trailing = word_list("measures", "units", "counted", "comparisons")
    people, comparisons = word_list("people"), word_list("comparisons")
    kept: list[Meaning] = []
    unclear: list[Unclear] = []
    done = 0
    for index in range(len(words)):
        if index < done or not _is_number(words, index):
            continue
        start, end = index, index + 1
        while start > done and words[start - 1] in leading:
            start -= 1
        while end < len(words) and (
            words[end] in trailing
            or _is_number(words, end)
            or (words[end] in ("to", "or", "and") and _is_number(words, end + 1))
            or (words[end] in ("or", "and") and set(words[end + 1 : end + 2]) & comparisons)
        ):
            end += 1
        typed = " ".join(words[start:end])
        if start and words[start - 1] in people and words[start] in comparisons:
            typed = f"age {typed}"  # alone, "over 50" would be read again as a price
        hint = f" For a price, write “under {typed}”." if re.fullmatch(r"\d\d+", typed) else ""
        unclear.append(Unclear(typed, f"“{typed}” was not understood.{hint}"))
        kept, done = [*kept, *meanings[done:start]], end
    return [*kept, *meanings[done:]], unclear


def _is_number(words: Sequence[str], index: int) -> bool:
    """Tell whether the word at `index` is a number or a size, and not a look such as "90s"."""
    if index >= len(words):
        return False
    word, previous = words[index], words[index - 1] if index else ""
    if _ERA.fullmatch(word):
        return previous in ("over", "under")
    if previous in ("size", "sizes") and word in word_list("sizes"):
        return True
    if word in word_list("small_numbers"):  # not "two-tone" or "one-shoulder"
        has_unit = not word_list("units").isdisjoint(words[index + 1 : index + 2])
        return has_unit or previous in word_list("measures")
    return word in word_list("large_numbers") or bool(_NUMBER.search(word))


@cache
def _foreign_negations() -> list[re.Pattern[str]]:
    """Return a pattern for each place in which a language puts its word for "without"."""
    either = {kind: "|".join(words.split()) for kind, words in entries()["denials"].items()}
    patterns = (
        rf"(?P<negated>{_WORD}? ?)(?P<negation>{either['after_unspaced']}){_WORD}",
        rf"(?P<negated>{_WORD} |^)(?P<negation>{either['after']})(?!\w)",
        rf"(?<!\w)(?P<negation>{either['before']})(?![\w-])(?P<negated>{_REST_OF_CLAUSE})",
        rf"(?P<negation>{either['before_unspaced']})(?P<negated> ?{_WORD})",
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
