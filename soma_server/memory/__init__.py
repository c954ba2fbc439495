"""Recall without SQL: text analysis, ranking and abstention, shared by every store."""
