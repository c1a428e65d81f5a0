"""Selections of outfits, their conditions, and the fields that those can name."""
