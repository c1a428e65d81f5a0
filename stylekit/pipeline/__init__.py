"""From photo files to analyses, and from analyses to a published fit."""
