"""Numbers and denials that we can see in a sentence but cannot turn into conditions.

The look cannot honour them either, so a sentence that has one has no full matches.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from stylekit.searching.clauses import DENIALS
from stylekit.searching.lexicon import Meaning, entries, listed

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
    denied: str = ""  # what the look should keep away from


def take_foreign_denials(text: str, names: Collection[str]) -> tuple[str, list[Unclear]]:
    """Return the remaining text and its denials in other languages, such as "ohne Jacke".

    `names` are the words of the table's values and of the styles' names, which deny nothing.
    """
    found: list[Unclear] = []

    def take(match: re.Match[str]) -> str:
        if match["denial"].casefold() in names:
            return match[0]
        typed = match[0].strip()
        notice = f"“{typed}” was not understood. Write it in English, such as “no jacket”."
        found.append(Unclear(typed, notice, match["denied"].strip()))
        return ","

    for pattern in _foreign_denials():
        text = pattern.sub(take, text)
    return text, found


def take_companions(text: str) -> tuple[str, list[Unclear]]:
    """Return the remaining text and such as "to go with jeans", which asks for no jeans."""
    hint = "was left out. To find what goes with a piece, start from a photo of it."
    found = [
        Unclear(typed.strip(), f"“{typed.strip()}” {hint}") for typed in _GOES_WITH.findall(text)
    ]
    return _GOES_WITH.sub(",", text), found


def take_numbers(meanings: Sequence[Meaning]) -> tuple[list[Meaning], list[Unclear]]:
    """Return the remaining meanings, and each stray number or size with the words about it."""
    words = [meaning if isinstance(meaning, str) else "" for meaning in meanings]
    leading = listed("measures") | listed("comparisons") | listed("small_numbers") | set(DENIALS)
    trailing = listed("measures") | listed("units") | listed("counted") | listed("comparisons")
    kept: list[Meaning] = []
    found: list[Unclear] = []
    done = 0
    for at in range(len(words)):
        if at < done or not _is_number(words, at):
            continue
        start, end = at, at + 1
        while start > done and words[start - 1] in leading:
            start -= 1
        while end < len(words) and (
            words[end] in trailing
            or _is_number(words, end)
            or (words[end] in ("to", "or", "and") and _is_number(words, end + 1))
            or (
                words[end] in ("or", "and")
                and set(words[end + 1 : end + 2]) & listed("comparisons")
            )
        ):
            end += 1
        typed = " ".join(words[start:end])
        if start and words[start - 1] in listed("people") and words[start] in listed("comparisons"):
            typed = f"age {typed}"  # alone, "over 50" would be read again as a price
        hint = f" For a price, write “under {typed}”." if re.fullmatch(r"\d\d+", typed) else ""
        found.append(Unclear(typed, f"“{typed}” was not understood.{hint}"))
        kept, done = [*kept, *meanings[done:start]], end
    return [*kept, *meanings[done:]], found


def _is_number(words: Sequence[str], at: int) -> bool:
    if at >= len(words):
        return False
    word, previous = words[at], words[at - 1] if at else ""
    if _ERA.fullmatch(word):
        return previous in ("over", "under")
    if previous in ("size", "sizes") and word in listed("sizes"):
        return True
    if word in listed("small_numbers"):  # not "two-tone" or "one-shoulder"
        return previous in listed("measures") or bool(set(words[at + 1 : at + 2]) & listed("units"))
    return word in listed("large_numbers") or bool(_NUMBER.search(word))


@cache
def _foreign_denials() -> list[re.Pattern[str]]:
    either = {kind: "|".join(words.split()) for kind, words in entries()["denials"].items()}
    patterns = (
        rf"(?P<denied>{_WORD}? ?)(?P<denial>{either['after_unspaced']}){_WORD}",
        rf"(?P<denied>{_WORD} |^)(?P<denial>{either['after']})(?!\w)",
        rf"(?<!\w)(?P<denial>{either['before']})(?![\w-])(?P<denied>{_REST_OF_CLAUSE})",
        rf"(?P<denial>{either['before_unspaced']})(?P<denied> ?{_WORD})",
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
