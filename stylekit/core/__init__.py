"""Plain types that every other part shares. Nothing here reads a photo or a store."""
