"""Tests of the recall engine, beneath the service."""
