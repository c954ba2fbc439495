"""The model gateway's transactions: providers, and admitting and charging each call."""
