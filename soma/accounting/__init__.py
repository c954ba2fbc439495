"""Budgets, usage, payments and receipts."""
