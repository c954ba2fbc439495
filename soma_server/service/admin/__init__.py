"""What an operator does to the store as a whole."""
