"""Measure every word that has labels, by cross-validation, for assets/nets/reliability.toml.

python -m training.reliability

The whole reading counts: a word is missed if its garment is, and wrong if it is said of another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from stylekit.core.analysis import ACCEPTED, Analysis
from stylekit.core.reliability import RELIABILITY_FILE
from stylekit.core.vocabulary import ARMS, BODY, Word, load_vocabulary
from stylekit.vision.card import CARD
from stylekit.vision.garments import TOPS
from training.held_out import held_out_alone, held_out_worn
from training.labelling import TOP_HALF, Photo, allowed, labels_of

FEWEST_TRUE = 5  # garments, for a word to count as measured

Tally = dict[tuple[str, str], Counter[str]]  # by group and word


def judged(photo: Photo, analysis: Analysis | None) -> Iterator[tuple[set[Word], set[str]]]:
    """Yield each set of rival words that the labels speak on, with the answers that they allow."""
    labels, questions = labels_of(photo), load_vocabulary().questions
    if analysis:
        labels[max(TOPS, key=analysis.areas().__getitem__).name.lower()] |= labels[TOP_HALF]
    if "layers no outer" in labels[BODY]:
        yield {w for w in load_vocabulary().words if w[:2] == ("outer", "article")}, set()
    by_place: dict[tuple[tuple[str, ...], str, int | None], set[str]] = defaultdict(set)
    for number, question in enumerate(questions):
        is_allowed = allowed(question, labels)
        if question.garment == BODY or not any(is_allowed):
            continue
        # A dress speaks for both halves, but its label is counted once.
        regions = question.regions if question.garment == ARMS else question.regions[-1:]
        place = regions, question.group, number if regions == ("global",) else None
        by_place[place] |= {a for a, ok in zip(question.answers, is_allowed, strict=True) if ok}
    for (regions, group, asked), answers in by_place.items():
        words = questions[asked].possible_words if asked is not None else load_vocabulary().words
        yield {word for word in words if word.region in regions and word.group == group}, answers


def tally(analyses: Mapping[Photo, Analysis | None]) -> Tally:
    """Count how often each word is said and right, and how often it is true and found."""
    counts: Tally = defaultdict(Counter)
    column = {word: number for number, word in enumerate(load_vocabulary().words)}
    for photo, analysis in analyses.items():
        for rivals, answers in judged(photo, analysis):
            chances: dict[tuple[str, str], float] = defaultdict(float)
            for word in rivals:
                chance = analysis.probabilities[column[word]] if analysis else 0
                chances[word[1:]] = max(chances[word[1:]], float(chance))
            for (group, name), chance in chances.items():
                if chance >= ACCEPTED:
                    counts[group, name].update(said=1, right=int(name in answers))
                if answers == {name}:
                    counts[group, name].update(true=1, found=int(chance >= ACCEPTED))
    return counts


def lines_of(setting: str, counts: Tally) -> Iterator[str]:
    """Yield the TOML tables of one setting."""
    last_group = None
    for (group, name), count in sorted(counts.items()):
        if count["true"] < FEWEST_TRUE:
            continue
        if group != last_group:
            yield f"\n[{setting}.{(last_group := group)}]"
        precision = (count["right"] + 1) / (count["said"] + 2)
        recall = (count["found"] + 1) / (count["true"] + 2)
        yield (
            f'"{name}" = {{ precision = {precision:.2f}, recall = {recall:.2f}, '
            f"true_of = {count['true']} }}"
        )


def main() -> None:
    """Write the file."""
    lines = [
        "# Written by training.reliability. stylekit/core/reliability.py explains the fields.",
        f'nets = "{CARD.version}"',
        *lines_of("worn", tally(held_out_worn())),
        *lines_of("alone", tally(held_out_alone())),
    ]
    RELIABILITY_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
