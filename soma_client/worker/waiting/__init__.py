"""What lets a function delegate, ask, sleep and record steps, and be run again from the top."""
