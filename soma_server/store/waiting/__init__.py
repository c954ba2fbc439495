"""The tables of work that waits: its steps, children and questions."""
