"""Shipped weights, their manifest and their schemas."""
