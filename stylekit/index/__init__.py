"""Nearest neighbours among outfits and pieces, and the reranking of what is found."""
