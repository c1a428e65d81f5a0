"""From a sentence to the conditions that it states."""
