"""Each module is one suite: its docstring, and `run(options)`, which prints a table."""
