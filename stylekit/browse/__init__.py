"""Search, mixes, summaries and trends. Arrays in, rankings out."""
