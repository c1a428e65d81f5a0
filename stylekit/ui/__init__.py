"""Pieces that the pages share. The only part of stylekit that imports Streamlit."""
