"""Telling which photos are shots of one product or one burst, and which of them to show."""
