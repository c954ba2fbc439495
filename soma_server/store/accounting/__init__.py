"""The tables of money: usage, reservations, budgets, payments and model calls."""
