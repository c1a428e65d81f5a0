"""How well pieces go together. Goes-with, outfits, restyling, capsules and advice all ask this."""
