"""Scorers, and readers of benchmark formats."""
