"""PolyLDA and its sampler. It imports nothing else of ours."""
