"""The attribute nets: a photo goes in, and the outfit comes out as masks and words."""
