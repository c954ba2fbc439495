"""Benchmarks beside real peers. `python -m bench --help` lists them."""
