"""Scripts that serve the tests and benchmarks. Run them as modules from the project's root."""
