"""The topic model and what surrounds it. Arrays in, arrays out."""
