"""Captions that say what is particular to each of several matches."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from stylekit.core.vocabulary import Word
from stylekit.core.wording import label, piece_phrases, shared_phrases

_USUAL = 0.25  # what more of the matches than this share with the query tells none of them apart


def particulars(query: Sequence[Word], matches: Sequence[Sequence[Word]]) -> list[str]:
    """Return a caption for each match, such as "Black boots too, with camel coat".

    It names one thing that the match shares with the query and few others do, if there is any,
    and then its main garments, before any that many of the matches have. A caption is
    repeated only if no other is left. `query` is empty for a search without a photo.
    """
    shared = [shared_phrases(query, words, most=len(words)) for words in matches]
    sharing = Counter(phrase for phrases in shared for phrase in phrases)
    wearing = Counter(phrase for words in matches for phrase in piece_phrases(words))
    in_query, captions = piece_phrases(query), list[str]()
    for words, common in zip(matches, shared, strict=True):
        # "Coat" alone says little: a red one and a black one have that in common.
        articles = {label(word) for word in words if word.group == "article"}
        worn = piece_phrases(words)
        most = max(1, _USUAL * len(matches))
        echoes = [p for p in common if p in worn and p not in articles and sharing[p] <= most]
        garments = _main_garments(words)
        particular = sorted(
            worn, key=lambda p: (p in in_query, p in articles, p not in garments, wearing[p] > most)
        )
        echoes.sort(key=lambda phrase: (phrase not in garments, sharing[phrase]))
        options = [
            f"{echo} too, with {p}" for echo in echoes for p in particular if p not in in_query
        ]
        options += map(", ".join, combinations(particular, min(2, len(particular))))
        options = [option[:1].upper() + option[1:] for option in options]
        captions.append(next((o for o in options if o not in captions), options[0]))
    return captions


def _main_garments(words: Sequence[Word]) -> list[str]:
    """Describe an outfit's bottom, and its outer layer or else its top."""
    above = "outer" if any(word.region == "outer" for word in words) else "upper"
    return piece_phrases([word for word in words if word.region in (above, "lower")])
