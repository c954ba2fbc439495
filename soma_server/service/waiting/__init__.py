"""Work that waits: steps, keyed children, suspension, questions and streams of events."""
