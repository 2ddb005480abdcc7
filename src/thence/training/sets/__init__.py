"""Labelled sets, and what each one can teach."""
