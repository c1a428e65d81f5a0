"""English for the user: labels of words, phrases for pieces, counts and shared messages."""

from collections.abc import Sequence
from typing import Literal

from stylekit.core.lessons import TAUGHT
from stylekit.core.vocabulary import Word
from stylekit.errors import StylekitError

# What the photos of a collection are called: worn outfits, garments alone, or a mixture of both.
Noun = Literal["outfit", "piece", "photo"]

REGION_TITLES = {
    "outer": "Outer layer",
    "upper": "Top",
    "lower": "Bottom",
    "hosiery": "Hosiery",
    "shoes": "Shoes",
    "global": "Overall",
}

_GENERIC_NOUNS = {"outer": "outer layer", "upper": "top", "lower": "bottom"}
_NECKLINES = {"shirt": "shirt collar", "turtleneck": "turtleneck", "V": "V-neck"}
# Terms of the trade that a client would misread, or not know.
_PLAIN_LABELS = {
    "pullover": "no front opening",
    "open": "worn open",
    "full": "full skirt",
    "straight": "straight cut",
    "pencil": "pencil cut",
    "skinny": "skinny fit",
    "loose": "loose fit",
    "cargo": "cargo pockets",
    "flat drape": "no pleats or ruffles",
    "translucent": "sheer",
    "graphic": "graphic print",
    "leopard": "leopard print",
    "zebra": "zebra print",
    "tribal": "tribal print",
    "straight neck": "straight neckline",
    "asymmetric neck": "asymmetric neckline",
    "sweetheart neck": "sweetheart neckline",
    "off-shoulder neck": "off the shoulder",
    "high-rise": "high waist",
    "low-rise": "low waist",
    "vest": "waistcoat or gilet",
    "tie": "necktie",
}
_ADJECTIVE_GROUPS = ("pattern", "material", "colour")  # the most distinctive first
UNREMARKABLE = ("plain", "cotton")
NO_OUTFIT = "no clothes were found in it"
FITS_NONE = "Hard to place"
SHAKY = (
    "This style is shaky. When styles are found again from slightly different photos, {:.0%} of "
    "it comes back as one style. Once you refine, merge or split it, it is kept."
)
READ_AGAIN = (
    "Rescan it, on Collections or with stylekit index, to have it read again. Its styles, names, "
    "hearts and left-out marks are kept."
)


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as "1 outfit" or "1,200 outfits"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def tally(
    files: int,
    outfits: int,
    shots: int,
    copies: int,
    left_out: int,
    skipped: int,
    lost_folders: int,
    in_cloud: int,
    noun: Noun,
) -> str:
    """Say what became of a collection's files, such as "12 files: 10 outfits, 2 skipped"."""
    waiting = files - outfits - shots - copies - left_out - skipped
    rest = {
        count(shots, "more shot") + " of them": shots,
        count(copies, "copy", "copies") + " of them": copies,
        f"{left_out:,} left out": left_out,
        f"{skipped:,} skipped": skipped,
        f"{waiting:,} not sorted into styles yet": waiting,
    }
    parts = [count(outfits, noun), *(part for part, number in rest.items() if number > 0)]
    line = f"{count(files, 'file')}: {', '.join(parts)}" if len(parts) > 1 else parts[0]
    if lost_folders:
        line += f"; {count(lost_folders, 'folder')} empty or out of reach"
    if in_cloud:
        line += f"; {count(in_cloud, 'file')} only in the cloud"
    return line


def cloud_notices(kept: int, unread: int) -> list[str]:
    """Say how many photos a scan left in the cloud: those read before, and those not read yet."""
    sentences = {
        f"Kept {count(kept, 'photo')} from before, now only in the cloud. "
        "Nothing was downloaded.": kept,
        f"Did not read {count(unread, 'photo')} whose content is only in the cloud. Download "
        "the folder in Finder or File Explorer, and scan again.": unread,
    }
    return [sentence for sentence, photos in sentences.items() if photos]


def slice_count(leads: int, members: int, noun: Noun) -> str:
    """Say how many outfits a slice of a pie leads in, and how many others it shows."""
    if not leads:
        return f"a smaller part of {count(members, noun)}"
    others = f", a smaller part of {members - leads:,} more" if members > leads else ""
    return f"leads in {count(leads, noun)}{others}"


def unstyled_count(outfits: int, noun: Noun) -> str:
    """Return a phrase such as "3 outfits that are hard to place"."""
    return f"{count(outfits, noun)} that {'is' if outfits == 1 else 'are'} hard to place"


def label(word: Word) -> str:
    """Return a word as a client would say it, such as "no front opening" for (front, pullover)."""
    return word.name if word.group == TAUGHT else label_of_term(term(word))


def label_of_term(typed: str) -> str:
    """Return the label of a `term`."""
    return _PLAIN_LABELS.get(typed, typed)


def term(word: Word) -> str:
    """Return a word as conditions name it, such as "long sleeves" for (sleeve, long)."""
    if word.group == "sleeve" and word.name != "sleeveless":
        return f"{word.name} sleeves"
    if word.group == "collar":
        return _NECKLINES.get(word.name, f"{word.name} neck")
    if word.group == "length":
        return f"{word.name} length"
    if word.group == "drape" and word.name == "flat":
        return "flat drape"
    return word.name


def is_called(word: Word, typed: str) -> bool:
    """Tell whether some text is a word's label or its term, in any case."""
    return typed.strip().casefold() in (label(word).casefold(), term(word).casefold())


def piece_phrases(words: Sequence[Word], per_piece: int = 2) -> list[str]:
    """Describe each piece with up to `per_piece` adjectives, such as "camel wool coat"."""
    phrases = []
    for region in REGION_TITLES:
        worn = [word for word in words if word.region == region and region != "global"]
        article = next((label(word) for word in worn if word.group == "article"), None)
        adjectives = [
            label(word)
            for group in _ADJECTIVE_GROUPS
            for word in worn
            if word.group == group and word.name not in UNREMARKABLE
            if (word.name, article) != ("denim", "jeans")
        ]
        if article or adjectives:
            noun = article or _GENERIC_NOUNS.get(region, region)
            phrases.append(" ".join([*reversed(adjectives[:per_piece]), noun]))
    if not phrases and (accessories := [word for word in words if word.group == "accessory"]):
        colours = [word for word in words if word.group == "colour"]  # of a bag or a hat alone
        phrases = [" ".join(map(label, colours + accessories))]
    return list(dict.fromkeys(phrases))


def shared_phrases(query: Sequence[Word], other: Sequence[Word], most: int = 2) -> list[str]:
    """Describe what two outfits have in common, piece by piece, or else anywhere."""
    common = [word for word in query if word in other]
    anywhere = [label(w) for w in common if w.region == "global" and w.name not in UNREMARKABLE]
    worn = [word for word in common if word.region != "global"]
    taught = [word.name for word in common if word.group == TAUGHT]
    return list(dict.fromkeys(taught + (piece_phrases(worn) or anywhere)))[:most]


def folder_unknown(name: str) -> str:
    """Say how to give a collection its folder again."""
    return f"Its folder is not known. Add or index the folder again, under the name {name!r}."


def title_of(word: Word) -> str:
    """Return a word's label with its region, such as "Top: long sleeves"."""
    return f"{'Your word' if word.group == TAUGHT else REGION_TITLES[word.region]}: {label(word)}"


def key_of(word: Word) -> str:
    """Return a word as a condition names it, such as "upper:long sleeves"."""
    return f"{word.region}:{term(word)}"


def parse_word(text: str, vocabulary: Sequence[Word]) -> Word:
    """Return the one word that a text such as "lower:skirt" or "upper:long sleeves" names."""
    region, _, name = (part.strip().casefold() for part in text.partition(":"))
    in_region = [word for word in vocabulary if word.region == region]
    matches = [word for word in in_region if is_called(word, name)]
    matches = matches or [word for word in in_region if word.name.casefold() == name]
    if len(matches) == 1:
        return matches[0]
    meant = " or ".join(f"{region}:{label(word)}" for word in matches)
    hint = f"It could be {meant}." if matches else "Give a region and a word, such as lower:skirt."
    raise StylekitError(f"Cannot tell which word {text!r} is. {hint}")
