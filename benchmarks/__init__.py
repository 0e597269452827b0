"""Each module measures one thing: run it from the project's root, as in `python -m benchmarks.reference`."""
