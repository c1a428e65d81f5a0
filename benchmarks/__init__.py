"""Commands that measure Latent Look beside its peers. docs/benchmarks.md has the figures."""
